#include "harness/own_kernel/entry.hpp"

#include <cxxabi.h>
#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <memory>

#include "harness/own_kernel/device_code.hpp"
#include "harness/own_kernel/source.hpp"
#include "harness/support/text.hpp"
#include "stencils/error.hpp"

namespace stencils::harness {
namespace {

constexpr std::size_t kNone = std::string::npos;
constexpr std::string_view kEntryMark = ".entry ";

std::string demangled(const std::string& symbol) {
  const std::unique_ptr<char, decltype(&std::free)> text(
      symbol.starts_with("_Z") ? abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr)
                               : nullptr,
      std::free);
  return text ? text.get() : symbol;
}

/// The name and parameters in "void blur<float>(float const*, int)"; a plain name has none.
Signature parse_declaration(const std::string& text) {
  Signature signature;
  std::size_t end = text.size() - 1;
  std::size_t at = end;
  for (int depth = 0; text.ends_with(')') && at != kNone; --at) {
    depth += text[at] == ')' || text[at] == '>' ? 1 : 0;
    depth -= text[at] == '(' || text[at] == '<' ? 1 : 0;
    if (depth > 1 || (depth == 1 && text[at] != ',')) continue;
    const std::size_t start = text.find_first_not_of(' ', at + 1);
    if (start < end) {
      signature.parameters.insert(signature.parameters.begin(), text.substr(start, end - start));
    }
    end = at;
    if (depth == 0) break;
  }
  signature.name = text.ends_with(')') ? text.substr(0, at) : text;
  if (signature.name.starts_with("void ")) signature.name.erase(0, 5);
  return signature;
}

/// "blur" for "filters::blur<float>".
std::string bare_name(const std::string& name) {
  return split(name.substr(0, name.find('<')), ':').back();
}

std::vector<std::string> symbols_in(const std::string& ptx) {
  std::vector<std::string> symbols;
  for (std::size_t at = 0; (at = ptx.find(kEntryMark, at)) != kNone;) {
    at += kEntryMark.size();
    symbols.push_back(ptx.substr(at, ptx.find('(', at) - at));
  }
  return symbols;
}

/// What the kernel's own code, and any function that was not inlined, reads and declares.
void read_ptx(std::string ptx, const std::string& symbol, Signature& signature) {
  for (const std::string& other : symbols_in(ptx)) {
    if (other == symbol) continue;
    const std::size_t start = ptx.find(std::string(kEntryMark) + other + "(");
    if (start != kNone) ptx.erase(start, ptx.find("\n}", start) - start);
  }
  const auto has = [&](const char* text) { return ptx.find(text) != kNone; };
  if (has("%ctaid.y")) signature.grid_dimensions = 2;
  if (has("%ctaid.z")) signature.grid_dimensions = 3;
  signature.reads_thread_y = has("%tid.y");
  signature.reads_thread_z = has("%tid.z");
  signature.uses_shared_memory = has(".shared");
  // Declared for the whole file, so it is this kernel's only if its name comes up again.
  for (const std::string& line : split(ptx, '\n')) {
    if (!line.starts_with(".extern .shared")) continue;
    const std::string name = split(line.substr(0, line.find('[')), ' ').back();
    signature.has_dynamic_shared_memory |= has((", " + name + ";").c_str());
  }
}

Compiled or_throw(const Compilation& compilation, Compiled compiled) {
  if (compiled.succeeded) return compiled;
  throw InvalidArgument(compilation.path.string() + " does not compile:\n" + compiled.log);
}

/// The kernel to ask the compiler for, when it has emitted none by itself.
std::string unemitted_kernel(const Compilation& compilation, const std::string& element) {
  const std::vector<KernelDefinition> kernels = find_kernels(compilation.source);
  const std::string file = compilation.path.string();
  if (kernels.empty()) throw InvalidArgument(file + " has no __global__ function");
  const KernelDefinition& first = kernels.front();
  if (kernels.size() == 1 && !first.is_template) return first.name;
  throw InvalidArgument(fmt::format(
      "{}: say which kernel or which instance of a template to run, as in --entry '{}{}'", file,
      first.name, first.is_template ? "<" + (element.empty() ? "float" : element) + ">" : ""));
}

/// The symbol among those emitted that fits; empty if none has the name.
std::string choose_symbol(const Compilation& compilation, const std::string& ptx,
                          const std::string& name, const std::string& element) {
  const auto signature_of = [](const std::string& symbol) {
    return parse_declaration(demangled(symbol));
  };
  std::vector<std::string> symbols = symbols_in(ptx);
  std::erase_if(symbols, [&](const std::string& symbol) {
    const std::string own = signature_of(symbol).name;
    // CUB brings an empty kernel of its own.
    return name.empty() ? bare_name(own) == "EmptyKernel" : own != name && bare_name(own) != name;
  });
  if (symbols.size() <= 1) return symbols.empty() ? "" : symbols.front();
  std::vector<std::string> texts;
  std::vector<std::string> fitting;
  const std::string first = signature_of(symbols.front()).name;
  bool are_overloads = true;
  for (const std::string& symbol : symbols) {
    const Signature signature = signature_of(symbol);
    texts.push_back(signature.name == symbol ? symbol : signature.text());
    are_overloads = are_overloads && bare_name(signature.name) == bare_name(first);
    if (!signature.parameters.empty() && pointee_of(signature.parameters.front()) == element) {
      fitting.push_back(symbol);
    }
  }
  if (are_overloads && fitting.size() == 1) return fitting.front();
  throw InvalidArgument(fmt::format("{} has {} kernels, {}; choose one, as in --entry {}{}",
                                    compilation.path.string(), symbols.size(), join(texts, " and "),
                                    shell_quoted(first), are_overloads ? ", with one --type" : ""));
}

/// The symbol of an `extern "C"` kernel says nothing, so its type is put into that of another.
std::vector<std::string> parameters_of_unmangled(Compilation compilation, const std::string& name) {
  compilation.source += "template <class Pointer> __global__ void stencils_twin() {}\n";
  // "void stencils_twin<void (*)(float*, int)>()"
  const std::string twin = demangled(
      or_throw(compilation, compile(compilation, "stencils_twin<decltype(&" + name + ")>")).symbol);
  return parse_declaration(twin.substr(0, twin.rfind('>'))).parameters;
}

}  // namespace

std::string Signature::text() const {
  return name + "(" + join(parameters, ", ") + ")";
}

std::string pointee_of(const std::string& type) {
  const std::size_t star = type.rfind('*');
  if (star == kNone) return "";
  std::vector<std::string> words = split(type.substr(0, star), ' ');
  std::erase_if(words,
                [](const std::string& word) { return word == "const" || word == "volatile"; });
  return join(words, " ");
}

Entry compile_entry(Compilation compilation, const std::string& name, const std::string& element) {
  for (const std::string& macro : compilation.macros) {
    compilation.source = without_macro(compilation.source, macro.substr(0, macro.find('=')));
  }
  Compiled compiled = or_throw(compilation, compile_device_code(compilation));
  compiled.symbol = choose_symbol(compilation, compiled.ptx, name, element);
  if (compiled.symbol.empty()) {
    const std::string wanted = name.empty() ? unemitted_kernel(compilation, element) : name;
    const std::string warnings = compiled.log;
    compiled = compile(compilation, wanted);
    if (compiled.succeeded) compiled.log = warnings;
    if (!compiled.succeeded) {
      std::vector<std::string> names;
      for (const KernelDefinition& kernel : find_kernels(compilation.source)) {
        names.push_back(kernel.name + (kernel.is_template ? "<...>" : ""));
      }
      throw InvalidArgument(fmt::format("--entry {} does not compile; the kernels of {} are {}\n{}",
                                        shell_quoted(wanted), compilation.path.string(),
                                        join(names, ", "), compiled.log));
    }
  }
  Signature signature = parse_declaration(demangled(compiled.symbol));
  if (signature.name == compiled.symbol) {
    signature.parameters = parameters_of_unmangled(compilation, signature.name);
  }
  read_ptx(compiled.ptx, compiled.symbol, signature);
  for (const KernelDefinition& kernel : find_kernels(compilation.source)) {
    if (kernel.name == bare_name(signature.name) &&
        kernel.parameter_names.size() == signature.parameters.size()) {
      signature.parameter_names = kernel.parameter_names;
    }
  }
  return {std::move(compiled), std::move(signature)};
}

}  // namespace stencils::harness
