#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>

#include "stencils/problem.hpp"
#include "variants/variant.hpp"

namespace stencils::harness {

using variants::BlockShape;
using variants::Launch;
using variants::Processor;

enum class Cache : std::uint8_t { cold, warm };
enum class Status : std::uint8_t { ok, wrong, failed, skipped };
enum class Format : std::uint8_t { console, json, csv };
enum class TimeUnit : std::uint8_t { ns, us, ms, s };

/// The names of an enumeration's values, in its order, as flags and records spell them.
template <class Enum>
inline constexpr auto kNames = nullptr;
template <>
inline constexpr auto kNames<ElementType> = std::array{"u8", "u16", "i32", "f32"};
template <>
inline constexpr auto kNames<Border> =
    std::array{"valid", "replicate", "reflect", "mirror", "wrap", "zero"};
template <>
inline constexpr auto kNames<Rounding> = std::array{"truncate", "nearest"};
template <>
inline constexpr auto kNames<Processor> = std::array{"gpu", "cpu"};
template <>
inline constexpr auto kNames<Cache> = std::array{"cold", "warm"};
template <>
inline constexpr auto kNames<Status> = std::array{"ok", "wrong", "failed", "skipped"};
template <>
inline constexpr auto kNames<Format> = std::array{"console", "json", "csv"};
template <>
inline constexpr auto kNames<TimeUnit> = std::array{"ns", "us", "ms", "s"};

template <class Enum>
std::string name_of(Enum value) {
  return kNames<Enum>.at(static_cast<std::size_t>(value));
}

}  // namespace stencils::harness
