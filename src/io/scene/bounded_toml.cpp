#include "io/scene/bounded_toml.h"

#include <fmt/format.h>

#include <algorithm>
#include <string>

#include "platform/text.h"

namespace sombrero::io {
namespace {

constexpr int kMostKeyParts = 32;

/// The offset after the string that starts at `at`, or the text's size if the string is not closed.
std::size_t end_of_toml_string(std::string_view text, std::size_t at) {
  const char quote = text[at];
  const bool is_multiline = text.substr(at, 3) == std::string(3, quote);
  const std::string closing(is_multiline ? 3 : 1, quote);
  for (at += closing.size(); at < text.size(); ++at) {
    if (text[at] == '\\' && quote == '"') {
      ++at;
    } else if (text[at] == quote && text.substr(at).starts_with(closing)) {
      // Three quotes may follow one or two that belong to the string.
      return is_multiline ? std::min(text.find_first_not_of(quote, at), text.size()) : at + 1;
    }
  }
  return text.size();
}

/// The message quotes the start of the line that holds the offset `at`.
[[noreturn]] void refuse_deep_key(std::string_view text, std::size_t at) {
  constexpr std::size_t kShown = 40;
  const std::size_t start = text.rfind('\n', at) + 1;
  const std::string_view name = text.substr(start, text.find_first_of("=\n", start) - start);
  const std::string message = fmt::format("'{}{}' nests more than {} deep, which is the limit",
                                          cut_short(name, std::min(kShown, name.find_last_not_of(" \t") + 1)),
                                          name.size() > kShown ? "..." : "", kMostKeyParts);
  const auto line = static_cast<toml::source_index>(1 + std::ranges::count(text.substr(0, at), '\n'));
  throw toml::parse_error(message.c_str(), toml::source_position{line, 1});
}

}  // namespace

// Dots in strings and comments do not count, so any text that was given as a setting can be read back.
toml::table parse_bounded_toml(std::string_view text) {
  int dots = 0;  // since the end of the last key or value
  for (std::size_t at = 0; at < text.size();) {
    const char c = text[at];
    if (c == '=' || c == ',' || c == '\n') dots = 0;
    if (c == '.' && ++dots == kMostKeyParts) refuse_deep_key(text, at);
    at = c == '#' ? text.find('\n', at) : c == '"' || c == '\'' ? end_of_toml_string(text, at) : at + 1;
  }
  return toml::parse(text);
}

}  // namespace sombrero::io
