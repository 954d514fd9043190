#pragma once

#include <gtest/gtest.h>

#include <string>
#include <string_view>

#include "stencils/error.hpp"

// The tests do without GoogleMock, which distributions package apart from GoogleTest.
namespace stencils {

/// The message with which `call` is refused, or "accepted".
template <class Call>
std::string refusal_of(Call call) {
  try {
    call();
  } catch (const InvalidArgument& error) {
    return error.what();
  }
  return "accepted";
}

inline testing::AssertionResult mentions(std::string_view message, std::string_view part) {
  if (message.find(part) != std::string_view::npos) return testing::AssertionSuccess();
  return testing::AssertionFailure() << '"' << message << "\" lacks \"" << part << '"';
}

}  // namespace stencils
