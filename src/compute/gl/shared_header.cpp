#include "compute/gl/shared_header.h"

#include <cctype>
#include <sstream>

#include "sombrero/core/errors.h"

namespace sombrero::gl {
namespace {

/// Replaces each span from `opening` to `closing` by the result of `rewrite` on the text between them.
template <class Rewrite>
void rewrite_between(std::string& text, std::string_view opening, std::string_view closing,
                     const Rewrite& rewrite) {
  for (std::size_t begin = 0; (begin = text.find(opening, begin)) != std::string::npos;) {
    const std::size_t inside = begin + opening.size();
    const std::size_t end = text.find(closing, inside);
    if (end == std::string::npos) throw Failure("a shared header has '{}' without '{}'", opening, closing);
    const std::string rewritten = rewrite(text.substr(inside, end - inside));
    text.replace(begin, end + closing.size() - begin, rewritten);
    begin += rewritten.size();
  }
}

void replace_between(std::string& text, std::string_view opening, std::string_view closing,
                     const char* with) {
  rewrite_between(text, opening, closing, [&](const std::string&) { return with; });
}

void drop_qualifiers(std::string& text) {
  for (std::size_t end = 0; (end = text.find("::")) != std::string::npos;) {
    std::size_t begin = end;
    while (begin > 0 && (std::isalnum(text[begin - 1]) != 0 || text[begin - 1] == '_')) --begin;
    text.erase(begin, end + 2 - begin);
  }
}

/// GLSL has no references, so `const T& name` becomes `const T name`.
void drop_references(std::string& text) {
  for (std::size_t at = 1; (at = text.find("& ", at)) != std::string::npos; ++at) {
    if (std::isalnum(text[at - 1]) != 0) text.erase(at, 1);
  }
}

}  // namespace

std::string HeaderTranslator::macro_for(const std::string& definition) {
  std::istringstream words(definition);
  std::string name, equals, value, rest;
  if (words >> name >> equals >> value) {
    const bool is_literal = value.find_first_not_of("0123456789") == std::string::npos;
    if (words >> rest || !(is_literal || integers_.contains(value)))
      throw Failure("{} in a shared header must be a plain number or an earlier constant", name);
    next_ = is_literal ? std::stoi(value) : integers_[value];
  }
  if (name.empty()) return {};  // after an enum's trailing comma
  integers_[name] = next_;
  return fmt::format("#define {} {}\n", name, next_++);
}

std::string HeaderTranslator::macros_for_enum(const std::string& declaration) {
  next_ = 0;
  std::string macros;
  std::istringstream list(declaration.substr(declaration.find('{') + 1));
  for (std::string enumerator; std::getline(list, enumerator, ',');) macros += macro_for(enumerator);
  return macros;
}

std::string HeaderTranslator::as_glsl(std::string header) {
  for (const char* line : {"}  // namespace", "//", "namespace ", "#pragma ", "#include <"})
    replace_between(header, line, "\n", "\n");
  replace_between(header, "std::array<std::uint8_t, 4>", "", "uint");
  replace_between(header, "std::uint32_t", "", "uint");
  for (const char* word : {"inline ", "static "}) replace_between(header, word, "", "");
  rewrite_between(header, "std::array<", ">", [](const std::string& arguments) {
    const std::size_t comma = arguments.find(',');
    return fmt::format("{}[{}]", arguments.substr(0, comma), arguments.substr(comma + 1));
  });
  drop_qualifiers(header);
  drop_references(header);
  rewrite_between(header, "constexpr int ", ";", [&](const std::string& one) { return macro_for(one); });
  rewrite_between(header, "enum ", "};", [&](const std::string& all) { return macros_for_enum(all); });
  replace_between(header, "constexpr", "", "const");
  return header;
}

}  // namespace sombrero::gl
