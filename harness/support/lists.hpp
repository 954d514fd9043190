#pragma once

#include <algorithm>
#include <vector>

namespace stencils::harness {

template <class List, class Value>
bool contains(const List& list, const Value& value) {
  return std::ranges::find(list, value) != std::end(list);
}

template <class Value>
void add_once(std::vector<Value>& list, const Value& value) {
  if (!contains(list, value)) list.push_back(value);
}

/// What the user chose, or the defaults where that is nothing.
template <class Value>
std::vector<Value> chosen_or(const std::vector<Value>& chosen, const std::vector<Value>& defaults) {
  return chosen.empty() ? defaults : chosen;
}

}  // namespace stencils::harness
