#pragma once

#include <map>
#include <string>

namespace stencils::variants {

/// The version of each library that a variant in this build uses, by name. It needs no GPU.
std::map<std::string, std::string> library_versions();

/// A variant's file defines one of these at namespace scope for a library that it uses.
struct LibraryRegistration {
  LibraryRegistration(std::string name, std::string (*version)());
};

/// "major.minor.patch"
std::string version_text(int major_part, int minor_part, int patch_part);

}  // namespace stencils::variants
