#include "sombrero/core/setting_text.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <numeric>

#include "platform/text.h"
#include "sombrero/core/errors.h"

namespace sombrero {
namespace {

template <class... Visitors>
struct Overloaded : Visitors... {
  using Visitors::operator()...;
};
template <class... Visitors>
Overloaded(Visitors...) -> Overloaded<Visitors...>;

char lower_letter(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 0; j < b.size(); ++j) {
      const std::size_t replaced = diagonal + (lower_letter(letter) == lower_letter(b[j]) ? 0 : 1);
      diagonal = std::exchange(row[j + 1], std::min({replaced, row[j] + 1, row[j + 1] + 1}));
    }
  }
  return row.back();
}

std::string describe_range(const Range& range) {
  if (range.max < Range().max) return fmt::format(" from {:g} to {:g}", range.min, range.max);
  if (range.min == Range().min) return "";
  return fmt::format(range.excludes_min ? fmt::runtime(" above {:g}") : fmt::runtime(" of {:g} or more"),
                     range.min);
}

std::string abridged(std::string_view text) {
  constexpr std::size_t kShown = 100;
  return fmt::format("{}{}", cut_short(text, kShown), text.size() > kShown ? "..." : "");
}

[[noreturn]] void reject(const Setting& setting, std::string_view text) {
  throw InputError("{} must be {}, not '{}'", setting.key, describe_values(setting), abridged(text));
}

double number_in_range(const Setting& setting, std::string_view text) {
  const std::optional<double> number = parse_number(text);
  const Range& range = setting.range;
  if (!number || *number < range.min || *number > range.max || (range.excludes_min && *number == range.min)) {
    reject(setting, text);
  }
  return *number;
}

bool parse_flag(const Setting& setting, std::string_view text) {
  if (text != "true" && text != "false") reject(setting, text);
  return text == "true";
}

Vec3 parse_vector(const Setting& setting, std::string_view text) {
  std::string_view rest = text;
  if (rest.starts_with('[') && rest.ends_with(']')) rest = rest.substr(1, rest.size() - 2);
  Vec3 vector(0);
  int axis = 0;
  for (std::size_t comma = 0; comma != std::string_view::npos; rest.remove_prefix(comma + 1)) {
    comma = rest.find(',');
    const std::optional<double> number = parse_number(rest.substr(0, comma));
    if (!number || axis == 3) reject(setting, text);
    vector[axis++] = *number;
  }
  if (axis < 2) reject(setting, text);
  return vector;
}

std::string full_key(std::string_view key) {
  std::string full(key == "softenings.black_hole" ? "softenings.black-hole" : key);
  for (const std::string_view list : {"galaxy.", "body.", "potential.", "file."}) {
    if (key.starts_with(list) && key.find_first_of("0123456789") != list.size())
      full.insert(list.size(), "1.");
  }
  return full;
}

}  // namespace

std::string_view trim(std::string_view text) {
  constexpr std::string_view kBlanks = " \t\r\n";
  const std::size_t first = text.find_first_not_of(kBlanks);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(kBlanks) - first + 1);
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  std::ranges::transform(lower, lower.begin(), lower_letter);
  return lower;
}

std::optional<double> parse_number(std::string_view text) {
  text = trim(text);
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  double number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(number)) return std::nullopt;
  return number;
}

std::string_view nearest_word(std::string_view word, std::span<const std::string_view> candidates) {
  word = word.substr(0, 100);
  return *std::ranges::min_element(candidates, {},
                                   [&](std::string_view other) { return edit_distance(word, other); });
}

const Setting& find_setting(const std::vector<Setting>& settings, std::string_view key) {
  const std::string full = full_key(key);
  std::vector<std::string_view> keys;
  for (const Setting& setting : settings) {
    if (setting.key == full) return setting;
    keys.emplace_back(setting.key);
  }
  // A key in the wrong table keeps its own name, which an edit distance would miss.
  const std::string_view name = key.substr(key.rfind('.') + 1);
  const std::string_view nearest = nearest_word(full, keys);
  const bool misplaced = edit_distance(full, nearest) > 2 && std::ranges::find(keys, name) != keys.end();
  throw InputError("unknown key '{}'; the nearest is '{}'", abridged(key), misplaced ? name : nearest);
}

void assign(const Setting& setting, std::string_view text) {
  const std::string_view word = trim(text);
  std::visit(Overloaded{[&](double* value) { *value = number_in_range(setting, word); },
                        [&](std::optional<double>* value) {
                          *value =
                              word == "auto" ? std::nullopt : std::optional(number_in_range(setting, word));
                        },
                        [&](std::int64_t* value) {
                          const double number = number_in_range(setting, word);
                          if (number != std::floor(number)) reject(setting, word);
                          *value = static_cast<std::int64_t>(number);
                        },
                        [&](bool* value) { *value = parse_flag(setting, word); },
                        [&](std::optional<bool>* value) {
                          *value = word == "auto" ? std::nullopt : std::optional(parse_flag(setting, word));
                        },
                        [&](Vec3* value) { *value = parse_vector(setting, word); },
                        [&](std::string* value) { *value = text; },
                        [&](const Choice& choice) {
                          const auto found = std::ranges::find(choice.names, lower_case(word));
                          if (found == choice.names.end()) reject(setting, word);
                          choice.set(found - choice.names.begin());
                        }},
             setting.value);
}

void assign(Scene& scene, std::string_view key, std::string_view text) {
  const std::string full = full_key(key);
  const auto names_next = [&](std::string_view name, const auto& list) {
    return full.starts_with(fmt::format("{}.{}.", name, list.size() + 1));
  };
  const bool adds_potential = names_next("potential", scene.potentials);
  if (!adds_potential && !names_next("file", scene.files))
    return assign(find_setting(settings_of(scene), key), text);
  Scene grown = scene;
  if (adds_potential) {
    grown.potentials.emplace_back();
  } else {
    grown.files.emplace_back();
  }
  assign(find_setting(settings_of(grown), key), text);
  scene = std::move(grown);
}

std::string text_of(const Setting& setting) {
  return std::visit(
      Overloaded{
          [](auto* value) { return fmt::format("{}", *value); },
          []<class T>(std::optional<T>* value) { return *value ? fmt::format("{}", **value) : "auto"; },
          [](Vec3* value) { return fmt::format("[{}, {}, {}]", value->x, value->y, value->z); },
          [](const Choice& choice) { return std::string(choice.names[choice.get()]); }},
      setting.value);
}

std::string describe_values(const Setting& setting) {
  const std::string range = describe_range(setting.range);
  return std::visit(
      Overloaded{
          [&](double*) { return "a number" + range; },
          [&](std::optional<double>*) { return "auto or a number" + range; },
          [&](std::int64_t*) { return "a whole number" + range; },
          [](bool*) { return std::string("true or false"); },
          [](std::optional<bool>*) { return std::string("auto, true or false"); },
          [](Vec3*) { return std::string("[x, y, z]"); }, [](std::string*) { return std::string("text"); },
          [](const Choice& choice) { return fmt::format("one of {}", fmt::join(choice.names, ", ")); }},
      setting.value);
}

std::string unit_label(Quantity quantity, UnitSystem system) {
  const Units units = units_of(system);
  if (quantity == Quantity::angle) return "degrees";
  if (units.length.empty()) return "";
  switch (quantity) {
    case Quantity::length:
      return std::string(units.length);
    case Quantity::mass:
      return std::string(units.mass);
    case Quantity::speed:
      return std::string(units.velocity);
    case Quantity::time:
      return std::string(units.time);
    case Quantity::rate:
      return fmt::format("per {}", units.time);
    case Quantity::angular_speed:
      return fmt::format("{}/{}", units.velocity, units.length);
    case Quantity::acceleration:
      return fmt::format("({})^2/{}", units.velocity, units.length);
    default:
      return "";
  }
}

void validate(const Scene& scene) {
  Scene copy = scene;
  for (const Setting& setting : settings_of(copy)) assign(setting, text_of(setting));
}

bool differs(const Scene& a, const Scene& b, Effect effect) {
  const auto values = [effect](Scene scene) {
    std::vector<std::string> texts;
    for (const Setting& setting : settings_of(scene)) {
      if (setting.effect == effect) texts.push_back(text_of(setting));
    }
    return texts;
  };
  return values(a) != values(b);
}

}  // namespace sombrero
