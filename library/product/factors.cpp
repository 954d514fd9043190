#include "library/product/factors.hpp"

#include <cstddef>
#include <string>

#include "stencils/error.hpp"

namespace stencils {
namespace {

using std::to_string;

// Far beyond any device's memory, and few enough blocks for one grid.
constexpr std::size_t kMaxElements = std::size_t{1} << 39;

[[noreturn]] void refuse(const std::string& cause) {
  throw InvalidArgument("product: " + cause);
}

template <class T>
std::uintptr_t address(std::span<const T> array) {
  return reinterpret_cast<std::uintptr_t>(array.data());
}

/// What is wrong with an array's pointer, or null.
template <class T>
const char* pointer_fault(std::span<const T> array) {
  if (array.empty()) return nullptr;
  if (array.data() == nullptr) return " is a null pointer";
  return address(array) % sizeof(T) == 0 ? nullptr : " is not aligned to its elements of 4 bytes";
}

}  // namespace

template <class T>
void validate_product(std::initializer_list<std::span<const T>> operands, std::span<const T> out) {
  if (out.size() > kMaxElements) {
    refuse("the output has " + to_string(out.size()) + " elements; the limit is 2^39");
  }
  if (const char* fault = pointer_fault(out)) refuse(std::string("the output") + fault);
  char letter = 'a';
  for (const std::span<const T> operand : operands) {
    const auto name = [letter] { return std::string("operand ") + letter; };
    if (operand.size() != out.size()) {
      refuse("the lengths differ: " + name() + " has " + to_string(operand.size()) +
             " elements, the output " + to_string(out.size()));
    }
    if (const char* fault = pointer_fault(operand)) refuse(name() + fault);
    const std::uintptr_t from = address(operand);
    const std::uintptr_t to = address(out);
    const std::uintptr_t distance = from < to ? to - from : from - to;
    if (distance != 0 && distance < out.size_bytes()) {
      refuse("the output and " + name() + " overlap in part; they must be one array or apart");
    }
    ++letter;
  }
}

template void validate_product(std::initializer_list<std::span<const std::int32_t>>,
                               std::span<const std::int32_t>);
template void validate_product(std::initializer_list<std::span<const float>>,
                               std::span<const float>);

}  // namespace stencils
