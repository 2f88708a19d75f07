#pragma once

// Helpers for the files that describe settings.

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "sombrero/core/settings.h"

namespace sombrero {

inline constexpr Range kPositive{.min = 0, .excludes_min = true};
inline constexpr Range kNotNegative{.min = 0};
inline constexpr Range kAngle{-360, 360};

template <class Enum>
Choice choice(Enum& value, std::span<const std::string_view> names) {
  return {names, [&value] { return static_cast<std::size_t>(value); },
          [&value](std::size_t index) { value = static_cast<Enum>(index); }};
}

/// Adds settings under one key prefix, all with one effect.
struct Section {
  /// The last word of a key, and its label. Where that word is plain enough, it is also the label.
  struct Name {
    Name(std::string_view word, std::string_view plain) : key(word), label(plain) {}
    Name(std::string_view word) : Name(word, word) {
      std::ranges::replace_if(
          label, [](char letter) { return letter == '_' || letter == '-'; }, ' ');
      label[0] = static_cast<char>(std::toupper(label[0]));
    }
    Name(const char* word) : Name(std::string_view(word)) {}

    std::string_view key;
    std::string label;
  };

  std::vector<Setting>& list;
  std::string prefix;
  Effect effect;
  std::string_view table_label = {};
  bool applies = true;

  void operator()(Name name, decltype(Setting::value) value, std::string_view help,
                  Quantity quantity = Quantity::none, Range range = {}) const {
    list.push_back({prefix + std::string(name.key), std::move(value), help, quantity, range, effect,
                    std::move(name.label), table_label, applies});
  }
  [[nodiscard]] Section inside(std::string_view name, std::string_view label = {}) const {
    return {list, fmt::format("{}{}.", prefix, name), effect, label, applies};
  }
  /// For settings that have an effect only under this condition.
  [[nodiscard]] Section when(bool condition) const {
    return {list, prefix, effect, table_label, applies && condition};
  }
};

void describe_dynamics(const Section& add, Scene& scene);
void describe_potential(const Section& add, AnalyticPotential& potential);
void describe_file_part(const Section& add, FilePart& part);
void describe_age(const Section& add, Scene& scene);
void describe_sky_place(const Section& add, SkyPoint& place);
void describe_stream(const Section& add, Stream& stream);
void describe_cosmology(const Section& add, Cosmology& cosmology);
void describe_sun(const Section& add, Sun& sun);
void describe_catalogue(const Section& add, CatalogueGaps& gaps);
void describe_view(const Section& add, View& view);

}  // namespace sombrero
