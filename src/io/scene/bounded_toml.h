#pragma once

#include <toml++/toml.h>

#include <string_view>

namespace sombrero::io {

/// Calls toml::parse(), after checking that no dotted key has too many parts, which is a toml::parse_error
/// too. toml++ limits the nesting of brackets, but not of keys, and it recurses once for each part of a key.
/// A limit on the text's size would not do: a key of 100 kB overflows the stack, and a scene of many bodies
/// is larger.
toml::table parse_bounded_toml(std::string_view text);

}  // namespace sombrero::io
