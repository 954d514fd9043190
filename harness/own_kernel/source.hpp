#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

// A rough reading of a user's source. It only serves hints and a second try at compiling: what the
// kernel is and takes is the compiler's word.
namespace stencils::harness {

/// The text, less any byte-order mark and carriage returns. Throws `InvalidArgument`.
std::string read_source(const std::filesystem::path& path);

struct KernelDefinition {
  std::string name;
  bool is_template = false;
  /// Empty strings for those with no name.
  std::vector<std::string> parameter_names;
};

std::vector<KernelDefinition> find_kernels(const std::string& source);

/// The source with `main` and other host functions blanked out, line for line. NVRTC refuses them.
std::string without_host_functions(const std::string& source);

/// Blanks the declarations that touch `lines`, but for device code and those of a `needed` name.
std::string without_host_declarations(std::string source, const std::set<int>& lines,
                                      const std::set<std::string>& needed);

/// Blanks the file's own `#define` of a macro that takes no arguments.
std::string without_macro(std::string source, const std::string& name);

}  // namespace stencils::harness
