#include "variants/libraries.hpp"

#include <utility>

namespace stencils::variants {
namespace {

std::map<std::string, std::string (*)()>& libraries() {
  static std::map<std::string, std::string (*)()> version_of;
  return version_of;
}

}  // namespace

LibraryRegistration::LibraryRegistration(std::string name, std::string (*version)()) {
  libraries().emplace(std::move(name), version);
}

std::map<std::string, std::string> library_versions() {
  std::map<std::string, std::string> versions;
  for (const auto& [name, version] : libraries()) versions.emplace(name, version());
  return versions;
}

std::string version_text(int major_part, int minor_part, int patch_part) {
  using std::to_string;
  return to_string(major_part) + "." + to_string(minor_part) + "." + to_string(patch_part);
}

}  // namespace stencils::variants
