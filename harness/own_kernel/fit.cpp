#include "harness/own_kernel/fit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <limits>
#include <map>

#include "harness/support/lists.hpp"
#include "harness/support/text.hpp"

namespace stencils::harness {
namespace {

using Roles = std::vector<Role>;

std::string text_of(const Roles& roles) {
  std::vector<std::string> names(roles.size());
  std::ranges::transform(roles, names.begin(), name_of<Role>);
  return join(names, ",");
}

std::optional<ElementType> element_type_of(const std::string& parameter) {
  const std::string pointee = pointee_of(parameter);
  // Products that wrap have the same bits with a sign as without.
  if (pointee == "unsigned int") return ElementType::i32;
  for (const auto type : {ElementType::u8, ElementType::u16, ElementType::i32, ElementType::f32}) {
    if (pointee == cpp_name_of(type)) return type;
  }
  return std::nullopt;
}

bool is_read_only(const std::string& parameter) {
  return parameter.find(" const") < parameter.find('*');
}

/// Whether a parameter's name is listed. An entry that ends in * also matches as a part of a name.
bool is_named(const Signature& signature, std::size_t index, const char* list) {
  std::string name = signature.parameter_names[index];
  std::ranges::transform(name, name.begin(),
                         [](unsigned char letter) { return std::tolower(letter); });
  return std::ranges::any_of(split(list, ' '), [&](const std::string& entry) {
    return entry.ends_with('*') ? name.find(entry.substr(0, entry.size() - 1)) != std::string::npos
                                : name == entry;
  });
}

/// What a parameter's name commonly means.
std::optional<Role> role_of_name(const Signature& signature, std::size_t index) {
  if (signature.parameter_names.empty()) return std::nullopt;
  const auto is_any = [&](const char* list) { return is_named(signature, index, list); };
  if (!pointee_of(signature.parameters[index]).empty()) {
    return is_any("out* dst* dest* res*") ? std::optional(Role::out) : std::nullopt;
  }
  if (is_any("r rad* blur_size")) return Role::radius;
  if (is_any("w nx width* col*")) return Role::width;
  if (is_any("h ny height* row*")) return Role::height;
  if (is_any("count* total* len* num* elem*")) return Role::count;
  if (is_any("n size side dim")) return Role::n;
  return std::nullopt;
}

/// The parameter that is the output: one named so, or else the last that can be written.
std::size_t output_of(const Signature& signature) {
  std::size_t output = signature.parameters.size();
  for (std::size_t i = 0; i < signature.parameters.size(); ++i) {
    const std::string& type = signature.parameters[i];
    if (pointee_of(type).empty() || is_read_only(type)) continue;
    output = i;
    if (role_of_name(signature, i) == Role::out) break;
  }
  return output;
}

/// The likeliest `--args`; empty if none fits.
Roles guess_roles(const Signature& signature) {
  const auto& types = signature.parameters;
  const auto arrays =
      std::ranges::count_if(types, [](const auto& type) { return !pointee_of(type).empty(); });
  const std::size_t output = output_of(signature);
  if (arrays < 2 || arrays > 4 || output == types.size()) return {};
  const bool is_product = arrays > 2;
  const bool is_flat = is_product && signature.grid_dimensions == 1;

  std::vector<std::optional<Role>> named(types.size());
  for (std::size_t i = 0; i < types.size(); ++i) {
    std::optional<Role> role = role_of_name(signature, i);
    if (role == Role::n && is_flat) role = Role::count;
    if (largest_of(types[i]) > 0 && !contains(named, role)) named[i] = role;
  }
  Roles inputs = is_product ? Roles{Role::a, Role::b, Role::c} : Roles{Role::in};
  Roles numbers = {Role::width, Role::height, Role::radius};
  if (is_product) numbers.pop_back();
  if (std::ssize(types) - arrays == 1) numbers = {is_flat ? Role::count : Role::n};
  if (contains(named, Role::n) && !is_product) numbers = {Role::radius};
  std::erase_if(numbers, [&](Role role) { return contains(named, role); });

  Roles roles;
  for (std::size_t i = 0; i < types.size(); ++i) {
    const std::optional<Role> known = i == output ? Role::out : named[i];
    const bool is_pointer = !pointee_of(types[i]).empty();
    Roles& spare = is_pointer ? inputs : numbers;
    if (!known && (spare.empty() || (!is_pointer && largest_of(types[i]) == 0))) return {};
    roles.push_back(known ? *known : spare.front());
    if (!known) spare.erase(spare.begin());
  }
  return roles;
}

/// Why the parameters are not these roles, if they are not.
std::optional<std::string> misfit_of(const Signature& signature, const Roles& roles) {
  const auto& types = signature.parameters;
  if (types.size() != roles.size()) {
    return fmt::format("it has {}, not {}", count_text(std::ssize(types), "parameter"),
                       roles.size());
  }
  for (std::size_t i = 0; i < roles.size(); ++i) {
    if (is_array(roles[i]) ? pointee_of(types[i]).empty() : largest_of(types[i]) == 0) {
      return fmt::format("{} is not {}", name_of(roles[i]),
                         is_array(roles[i]) ? "a pointer" : "an integer");
    }
    if (roles[i] == Role::out && is_read_only(types[i])) return "out is const";
  }
  return std::nullopt;
}

/// The one type that all its pointers point to, if they do and the workload has it.
std::optional<ElementType> common_type_of(const Signature& signature, bool is_product) {
  std::vector<std::optional<ElementType>> types;
  for (const std::string& parameter : signature.parameters) {
    if (!pointee_of(parameter).empty()) add_once(types, element_type_of(parameter));
  }
  if (types.size() != 1) return std::nullopt;
  const bool fits = types[0] == ElementType::f32 || (types[0] == ElementType::i32) == is_product;
  return fits ? types[0] : std::nullopt;
}

}  // namespace

std::string cpp_name_of(ElementType type) {
  constexpr std::array kCppNames = {"unsigned char", "unsigned short", "int", "float"};
  return kCppNames.at(static_cast<std::size_t>(type));
}

std::int64_t largest_of(const std::string& type) {
  constexpr std::int64_t kLong = std::numeric_limits<std::int64_t>::max();
  static const std::map<std::string, std::int64_t> limits = {
      {"short", 0x7fff},    {"unsigned short", 0xffff},
      {"int", 0x7fffffff},  {"unsigned int", 0xffffffff},
      {"long", kLong},      {"unsigned long", kLong},
      {"long long", kLong}, {"unsigned long long", kLong}};
  return limits.contains(type) ? limits.at(type) : 0;
}

bool describes_product(const Roles& roles) {
  const auto has = [&](Role role) { return contains(roles, role); };
  const bool is_blur = has(Role::in) && !has(Role::a) && !has(Role::b) && !has(Role::c);
  const bool is_product = has(Role::a) && has(Role::b) && !has(Role::in) && !has(Role::radius);
  if (has(Role::out) && (is_blur || is_product)) return is_product;
  throw InvalidArgument("--args " + text_of(roles) +
                        " is neither a blur's, which has in and out, nor a product's, which has a, "
                        "b, out and no radius; the result is always out, as in --args a,b,out,n");
}

ElementType fit(const std::string& file, const Signature& signature, const Roles& roles,
                const std::vector<ElementType>& types) {
  const auto misfit = misfit_of(signature, roles);
  const Roles fitting = misfit ? guess_roles(signature) : roles;
  const bool is_product = contains(fitting, Role::a);
  const std::optional<ElementType> type = common_type_of(signature, is_product);
  if (!misfit && type && (types.empty() || contains(types, *type))) return *type;

  std::string message = file + ": " + signature.text() + " does not fit ";
  message += misfit ? "--args " + text_of(roles) + ": " + *misfit : "--type";
  if (fitting.empty()) {
    message += "; a kernel takes its inputs, one output and integers for the size and the radius";
  } else if (!type) {
    message += "; all arrays are of one type: ";
    message += is_product ? "int or float for a product"
                          : "unsigned char, unsigned short or float for a blur";
  } else {
    message += fmt::format("; try --args {} --type {}", text_of(fitting), name_of(*type));
  }
  throw InvalidArgument(message);
}

std::optional<std::string> doubt_about(const Signature& signature, const Roles& roles) {
  const Roles guess = guess_roles(signature);
  for (std::size_t i = 0; i < guess.size(); ++i) {
    // Only a name is reason to doubt: the rest of a guess is by position.
    if (guess[i] == roles[i] || is_array(guess[i]) != is_array(roles[i]) ||
        !role_of_name(signature, i))
      continue;
    if (guess[i] == Role::n && roles[i] == Role::count) continue;
    return fmt::format("its parameter '{}' gets {}; did you mean --args {}?",
                       signature.parameter_names[i], name_of(roles[i]), text_of(guess));
  }
  for (std::size_t i = 0; i < signature.parameter_names.size(); ++i) {
    if (roles[i] != Role::radius || !is_named(signature, i, "chan* pitch* stride* size* diam*") ||
        role_of_name(signature, i) == Role::radius)
      continue;
    return fmt::format(
        "its parameter '{}' gets radius; if it means something else, make it a macro and pass "
        "--define",
        signature.parameter_names[i]);
  }
  return std::nullopt;
}

}  // namespace stencils::harness
