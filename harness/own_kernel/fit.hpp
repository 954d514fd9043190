#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "harness/options/options.hpp"
#include "harness/own_kernel/entry.hpp"

// Whether a kernel's parameters are what the flags say, and if not, which flags would do.
namespace stencils::harness {

constexpr bool is_array(Role role) {
  return role <= Role::out;
}

/// Whether `--args` describes a product. Throws `InvalidArgument` if it describes no workload.
bool describes_product(const std::vector<Role>& roles);

/// The type of the kernel's elements. Throws `InvalidArgument`, with the flags that would fit, if
/// its parameters are not `roles`, or their type is not among `types` (empty for any).
ElementType fit(const std::string& file, const Signature& signature, const std::vector<Role>& roles,
                const std::vector<ElementType>& types);

/// A remark if the parameters' names suggest another order, though their types fit.
std::optional<std::string> doubt_about(const Signature& signature, const std::vector<Role>& roles);

/// How C++ spells an element's type.
std::string cpp_name_of(ElementType type);

/// The largest value of a parameter of this type; 0 if it is not an integer.
std::int64_t largest_of(const std::string& type);

}  // namespace stencils::harness
