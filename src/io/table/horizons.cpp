#include "io/table/horizons.h"

#include <charconv>

#include "io/particle_checks.h"
#include "io/table/table_cells.h"
#include "io/table/unit_names.h"
#include "sombrero/core/errors.h"
#include "sombrero/core/setting_text.h"

namespace sombrero::io {
namespace {

constexpr std::string_view kFirstRowMark = "$$SOE";
constexpr double kAuInKm = 1.495978707e8, kDayInSeconds = 86400;
constexpr double kSolarGm = 1.32712440041e11;  // km^3 / s^2

std::string_view text_after(std::string_view text, std::string_view mark) {
  const std::size_t at = text.find(mark);
  return at == std::string_view::npos ? "" : text.substr(at + mark.size());
}

std::string_view first_line_of(std::string_view text) { return text.substr(0, text.find('\n')); }

/// NaN if the text does not start with a number.
double leading_number(std::string_view text) {
  text = trim(text);
  double number = NAN;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

/// What follows the colon in a line such as "Output units    : AU-D".
std::string_view heading_value(std::string_view heading, std::string_view key) {
  const std::string_view value = text_after(first_line_of(text_after(heading, key)), ":");
  return trim(value.substr(0, value.find('{')));
}

/// From "GM, km^3/s^2 = 398600.4", "GM (km^3/s^2) = 42828.4" or an asteroid's "GM= 62.6". Else 0.
double stated_gm(std::string_view heading) {
  for (std::string_view rest = text_after(heading, "GM"); !rest.empty(); rest = text_after(rest, "GM")) {
    const std::string_view line = first_line_of(rest), label = line.substr(0, line.find('='));
    const double value = leading_number(text_after(line, "="));
    const bool is_gm = trim(label).empty() || label.find("km^3") != std::string_view::npos;
    if (is_gm && label.find("sigma") == std::string_view::npos && value > 0) return value;
  }
  return 0;
}

/// The six numbers of the first row, or NaN for those that it lacks.
std::array<double, 6> first_state(std::string_view heading, std::string_view rows) {
  constexpr std::array<std::string_view, 6> kNames = {"X", "Y", "Z", "VX", "VY", "VZ"};
  const std::size_t header = heading.rfind("JD");
  const std::vector<std::string_view> names =
      cells_of(first_line_of(heading.substr(std::min(header, heading.size()))), ',');
  const std::vector<std::string_view> cells = cells_of(first_line_of(rows), ',');
  std::array<double, 6> state{};
  for (std::size_t k = 0; k < state.size(); ++k) {
    const auto index = static_cast<std::size_t>(std::ranges::find(names, kNames[k]) - names.begin());
    // The text form has " X = 1.0 Y =-2.0" and " VX= 3.0".
    state[k] = leading_number(index < std::min(names.size(), cells.size())
                                  ? cells[index]
                                  : text_after(rows, fmt::format(" {:<2}=", kNames[k])));
  }
  return state;
}

}  // namespace

bool is_horizons(const InputFile& file) {
  return file.read(0, 1 << 15).find(kFirstRowMark) != std::string::npos;
}

ParticleFile read_horizons(const InputFile& file) {
  const auto fail = [&](std::string_view cause) { throw InputError("{}: {}", file.name(), cause); };
  std::string text = plain_text(file.read(0, file.size()), file.name());
  // Horizons' web interface returns the same text as a JSON string.
  for (std::size_t at = 0; (at = text.find("\\n", at)) != std::string::npos;) text.replace(at, 2, " \n");

  ParticleFile result{.scene = {.units = UnitSystem::n_body}};
  result.scene.gravitational_constant = kSolarGm * square(kDayInSeconds) / std::pow(kAuInKm, 3);
  result.snapshot.stated_units = {1e5 * kAuInKm, kSolarMassInGrams, 1e5 * kAuInKm / kDayInSeconds};
  Particles& particles = result.snapshot.particles;
  double date = 0;
  std::string frame;
  for (std::string_view rest = text; rest.find(kFirstRowMark) != std::string_view::npos;
       rest = text_after(text_after(rest, kFirstRowMark), "$$EOE")) {
    const std::string_view heading = rest.substr(0, rest.find(kFirstRowMark));
    std::string_view rows = trim(text_after(rest, kFirstRowMark));
    rows = rows.substr(0, rows.find("$$EOE"));
    const std::string body_frame = fmt::format("{} {}", heading_value(heading, "Center body name"),
                                               heading_value(heading, "Reference frame"));
    if (particles.size() == 0) std::tie(date, frame) = std::pair(leading_number(rows), body_frame);
    const std::array<double, 6> state = first_state(heading, rows);
    const std::string_view units = heading_value(heading, "Output units");
    if (!std::ranges::all_of(state, [](double value) { return is_usable(value); }) ||
        !(units.starts_with("AU-D") || units.starts_with("KM-")))
      fail("this Horizons table has no positions and velocities in AU or km; ask it for a vector table");
    if (leading_number(rows) != date || body_frame != frame)
      fail("its Horizons tables differ in their first date, their centre or their reference frame");
    const double length = units.starts_with("KM") ? 1 / kAuInKm : 1;
    const double speed = length * (units.starts_with("KM-S") ? kDayInSeconds : 1);
    particles.add(stated_gm(heading) / kSolarGm, length * Vec3(state[0], state[1], state[2]),
                  speed * Vec3(state[3], state[4], state[5]));
  }
  check_count(particles.size(), file.name());
  check_values(particles, {0, particles.size()}, file.name());
  result.notes.push_back(fmt::format(
      "{}: Horizons' bodies are read at the Julian day {}, in AU, days and solar masses. {} of the {} state "
      "their GM, and any others are massless. Only these bodies attract, so list the Sun too",
      file.name(), date, std::ranges::count_if(particles.mass, [](double mass) { return mass > 0; }),
      particles.size()));
  return result;
}

}  // namespace sombrero::io
