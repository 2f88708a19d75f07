#pragma once

// Converts settings to and from text, and validates them. Errors are InputError, and name the key.

#include "sombrero/core/settings.h"

namespace sombrero {

/// An unknown key is an error that suggests the nearest one. "galaxy.x" means "galaxy.1.x".
const Setting& find_setting(const std::vector<Setting>& settings, std::string_view key);

/// Takes a number, a word, "auto", true or false, or "x,y,z" with or without brackets.
void assign(const Setting& setting, std::string_view text);
/// A key that names the next potential or file after the scene's last one adds that entry.
void assign(Scene& scene, std::string_view key, std::string_view text);

/// The text that assign() reads back exactly.
std::string text_of(const Setting& setting);

/// What the setting accepts, such as "a number from 0.5 to 3".
std::string describe_values(const Setting& setting);
std::string unit_label(Quantity quantity, UnitSystem system);

/// Checks every setting's range, for scenes filled in by a program.
void validate(const Scene& scene);

/// Whether two scenes differ in a setting that has this effect.
bool differs(const Scene& a, const Scene& b, Effect effect);

/// A finite number with nothing after it, whatever the locale.
std::optional<double> parse_number(std::string_view text);
std::string_view trim(std::string_view text);
/// Changes only ASCII letters, whatever the locale.
std::string lower_case(std::string_view text);
std::string_view nearest_word(std::string_view word, std::span<const std::string_view> candidates);

}  // namespace sombrero
