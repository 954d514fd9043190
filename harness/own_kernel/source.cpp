#include "harness/own_kernel/source.hpp"

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <sstream>
#include <system_error>

#include "harness/own_kernel/formula.hpp"
#include "harness/support/text.hpp"
#include "stencils/error.hpp"

namespace stencils::harness {
namespace {

constexpr std::size_t kMaxSourceBytes = std::size_t{4} << 20;
constexpr std::size_t kNone = std::string::npos;

/// Where the comment, literal or directive that starts at `at` ends; `at` if none starts there.
std::size_t end_of_inert(const std::string& text, std::size_t at) {
  const auto until = [&](char closer, std::size_t from) {
    while (from < text.size() && text[from] != closer && text[from] != '\n') {
      from += text[from] == '\\' ? 2 : 1;
    }
    return std::min(from + 1, text.size());
  };
  if (text[at] == '#' || text.compare(at, 2, "//") == 0) return until('\n', at);
  if (text.compare(at, 2, "/*") == 0) return std::min(text.find("*/", at + 2), text.size() - 2) + 2;
  const bool separates_digits = text[at] == '\'' && at > 0 && is_word_character(text[at - 1]);
  if (text[at] == '"' || (text[at] == '\'' && !separates_digits)) return until(text[at], at + 1);
  return at;
}

/// The text with spaces for all that is not code.
std::string code_of(const std::string& source) {
  std::string code = source;
  for (std::size_t at = 0; at < source.size();) {
    const std::size_t end = end_of_inert(source, at);
    if (end == at) ++at;
    for (; at < end; ++at) code[at] = ' ';
  }
  return code;
}

/// The bracket that matches the one at `at`, forwards or backwards.
std::size_t partner_of(const std::string& code, std::size_t at, char partner, int step) {
  const char own = code[at];
  for (int depth = 0; at < code.size(); at += step) {
    if (code[at] == own) ++depth;
    if (code[at] == partner && --depth == 0) return at;
  }
  return kNone;
}

std::string last_word(std::string_view text) {
  const auto end = std::ranges::find_if(text.rbegin(), text.rend(), is_word_character);
  return {std::find_if_not(end, text.rend(), is_word_character).base(), end.base()};
}

struct Function {
  std::size_t begin;
  std::size_t end;
  std::string name;
  std::string parameters;
  std::set<std::string> head;
  std::set<std::string> body;
};

/// The definitions outside classes: a block that follows a parenthesis.
std::vector<Function> find_functions(const std::string& code) {
  std::vector<Function> functions;
  for (std::size_t begin = 0, at = 0; (at = code.find_first_of(";{}", begin)) != kNone;
       begin = at + 1) {
    if (code[at] != '{') continue;
    const std::string head = code.substr(begin, at - begin);
    const std::set<std::string> words = words_in(head);
    const std::size_t close = head.find_last_not_of(" \t\n");
    const bool has_parameters = close != kNone && head[close] == ')';
    if (!has_parameters && (words.contains("namespace") || words.contains("extern"))) continue;
    const std::size_t end = partner_of(code, at, '}', 1);
    if (end == kNone) break;
    const std::size_t open = has_parameters ? partner_of(head, close, '(', -1) : kNone;
    if (open != kNone) {
      functions.push_back({begin, end + 1, last_word(head.substr(0, open)),
                           head.substr(open + 1, close - open - 1), words,
                           words_in(code.substr(at, end - at))});
    }
    at = end;
  }
  return functions;
}

/// Where each declaration outside classes begins and ends.
std::vector<std::pair<std::size_t, std::size_t>> find_declarations(const std::string& code) {
  std::vector<std::pair<std::size_t, std::size_t>> declarations;
  for (std::size_t begin = 0, at = 0; (at = code.find_first_of(";{}", at)) != kNone; ++at) {
    begin = code.find_first_not_of(" \t\n", begin);
    const std::string head = code.substr(begin, at - begin);
    const std::set<std::string> words = words_in(head);
    const bool has_parameters = head.find('(') != kNone;
    const bool is_scope =
        code[at] == '}' || (code[at] == '{' && !has_parameters &&
                            (words.contains("namespace") || words.contains("extern")));
    if (code[at] == '{' && !is_scope) {
      at = partner_of(code, at, '}', 1);
      if (at == kNone) break;
      // A class or a list of values goes on to its semicolon.
      if (!has_parameters) continue;
    }
    if (!is_scope) declarations.emplace_back(begin, at + 1);
    begin = at + 1;
  }
  return declarations;
}

/// Blanks a stretch of code, but keeps its lines and the directives inside it.
void blank(std::string& source, std::size_t at, std::size_t stop) {
  while (at < stop) {
    const std::size_t end = std::max(end_of_inert(source, at), at + 1);
    const bool is_directive = source[at] == '#';
    for (; at < end; ++at) source[at] = is_directive || source[at] == '\n' ? source[at] : ' ';
  }
}

}  // namespace

std::string read_source(const std::filesystem::path& path) {
  const auto refuse = [&](const std::string& cause) {
    return InvalidArgument("cannot read '" + path.string() + "': " + cause);
  };
  std::ifstream file(path, std::ios::binary);
  std::string text(kMaxSourceBytes + 1, '\0');
  if (file) file.read(text.data(), std::ssize(text));
  if (!file.is_open() || file.bad()) throw refuse(std::generic_category().message(errno));
  text.resize(file.gcount());
  if (text.size() > kMaxSourceBytes) throw refuse("a kernel's file has at most 4 MiB");
  if (text.find('\0') != kNone) throw refuse("it is not text, or not UTF-8");
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  std::erase(text, '\r');
  return text + "\n";
}

std::vector<KernelDefinition> find_kernels(const std::string& source) {
  std::vector<KernelDefinition> kernels;
  for (const Function& function : find_functions(code_of(source))) {
    if (!function.head.contains("__global__")) continue;
    KernelDefinition kernel = {function.name, function.head.contains("template"), {}};
    for (const std::string& parameter : split(function.parameters, ',')) {
      kernel.parameter_names.push_back(
          last_word(parameter.substr(0, parameter.find_first_of("=["))));
    }
    kernels.push_back(std::move(kernel));
  }
  return kernels;
}

std::string without_host_functions(const std::string& source) {
  const std::string code = code_of(source);
  std::vector<Function> host = find_functions(code);
  // What device code calls stays, however it is marked: its qualifiers may hide in a macro.
  std::set<std::string> called;
  const auto stays = [&](const Function& function) {
    const bool is_device = function.head.contains("__global__") ||
                           function.head.contains("__device__") ||
                           function.head.contains("constexpr") || called.contains(function.name);
    if (is_device) called.insert(function.body.begin(), function.body.end());
    return is_device;
  };
  while (std::erase_if(host, stays) > 0) {
  }
  std::string kept = source;
  for (const Function& function : host) {
    blank(kept, code.find_first_not_of(" \t\n", function.begin), function.end);
  }
  return kept;
}

std::string without_host_declarations(std::string source, const std::set<int>& lines,
                                      const std::set<std::string>& needed) {
  const std::string code = code_of(source);
  const std::set<std::string> device = {"__global__", "__device__", "__constant__", "__shared__",
                                        "static_assert"};
  const auto has_any = [](const std::string& text, const std::set<std::string>& words) {
    return std::ranges::any_of(words_in(text),
                               [&](const auto& word) { return words.contains(word); });
  };
  int line = 1;
  std::size_t counted = 0;
  const auto line_at = [&](std::size_t at) {
    for (; counted < at; ++counted) line += source[counted] == '\n' ? 1 : 0;
    return line;
  };
  for (const auto& [begin, end] : find_declarations(code)) {
    const auto next = lines.lower_bound(line_at(begin));
    if (next == lines.end() || *next > line_at(end)) continue;
    const std::string text = code.substr(begin, end - begin);
    const std::string head = text.substr(0, text.find_first_of("({"));
    if (!has_any(text, device) && !has_any(head, needed)) blank(source, begin, end);
  }
  return source;
}

std::string without_macro(std::string source, const std::string& name) {
  for (std::size_t at = 0; at < source.size();) {
    const std::size_t end = std::max(end_of_inert(source, at), at + 1);
    if (source[at] == '#') {
      std::istringstream words(source.substr(at + 1, end - at - 1));
      std::string directive;
      std::string macro;
      words >> directive >> macro;
      if (directive == "define" && macro == name) {
        // The value alone, since a comment after it may run on over other lines.
        const std::size_t stop = std::min(end, source.find("/*", at));
        for (std::size_t i = at; i < stop; ++i) source[i] = source[i] == '\n' ? '\n' : ' ';
      }
    }
    at = end;
  }
  return source;
}

}  // namespace stencils::harness
