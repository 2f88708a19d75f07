#pragma once

// Each measurement is described once. Its command, its Python method and its plots derive from that.

#include "analysis/measurements/observation.h"
#include "analysis/measurements/result.h"
#include "sombrero/core/settings.h"

namespace sombrero::analysis {

/// A keyword in Python, and with hyphens for its underscores an option of the command.
struct Option {
  enum class Type { integer, real, rising_list };

  std::string_view name;
  std::string_view help;
  Type type = Type::real;
  Range range = {};
  double default_value = 0;  // may lie outside the range, to mean that the measurement chooses
  Quantity quantity = Quantity::none;
};

/// The options that were given.
class Arguments {
 public:
  /// Throws InputError, which names the option as `label`, unless `text` suits it. A list has commas.
  void parse(const Option& option, const std::string& label, std::string_view text);
  void set(const Option& option, std::vector<double> values) { values_[option.name] = std::move(values); }

  /// Empty if it was not given.
  [[nodiscard]] std::vector<double> list(const Option& option) const;
  template <class Number = double>
  [[nodiscard]] Number number(const Option& option) const {
    return static_cast<Number>(values_.contains(option.name) ? list(option)[0] : option.default_value);
  }

 private:
  std::map<std::string_view, std::vector<double>> values_;
};

/// One line of a plot.
struct Curve {
  std::string name;
  std::vector<glm::dvec2> points;
  std::optional<Component> component = {};  // which gives it its colour
  std::optional<std::size_t> colour = {};   // or else this index in the palette
  bool is_theory = false;
};

/// Draws a curve for each column that has the name `y.column`, and for each element of a vector.
struct Plot {
  struct Axis {
    std::string column, label;  // the unit is added to the label
    bool logarithmic = false;
  };
  /// A column or a scalar, and its name in the legend.
  struct Named {
    std::string column = {}, label = {};
  };

  std::string name;  // for files and scripts
  std::string title;
  std::string table;  // empty for the scalars, which are plotted against time
  Axis x, y;
  std::string legend = {};                 // of the curve that belongs to no component
  std::optional<std::size_t> colour = {};  // its index in the palette
  Named theory = {};                       // a column to draw dashed, beside the measured points
  Named level = {};                        // a scalar to draw as a horizontal rule, if the result has it
  bool in_h_units = false;                 // Mpc/h and Msun/h, in a cosmological run with physical units
  void (*trim)(std::vector<Curve>&, const Result&) = nullptr;  // removes what would mislead
  std::string section = {};  // the window's heading that it folds under; empty if it is always open
  float lines = 12;          // its height there, in lines of text
  bool is_scatter = false;   // its points are not joined
  bool (*suits_window)(const Scene&) = [](const Scene&) { return true; };  // if its measurement does
};

/// What a measurement needs.
enum class Subject {
  particles,
  galaxy,      // the particles of kGalaxyOption. On a GPU, the window gives it only a sample of them
  simulation,  // forces, or totals that the run has kept
};

struct Measurement {
  std::string name;  // of the Python method
  std::string command;
  std::string help;
  Subject subject = Subject::particles;
  std::vector<Option> options = {};
  /// Why it cannot be made in this scene, if it cannot.
  std::optional<std::string> (*refusal)(const Scene&) = [](const Scene&) {
    return std::optional<std::string>();
  };
  Result (*compute)(Observation&, const Arguments&) = nullptr;
  std::vector<Plot> plots = {};
  /// Whether the window offers its plots, if it is not refused.
  bool (*suits_window)(const Scene&) = [](const Scene&) { return true; };
  Arguments in_window = {};  // the options that the window gives, unless the subject is a galaxy
};

// The table's rows. Each function is in the file that computes the measurement.
Measurement power_spectrum_measurement();
Measurement halos_measurement();
Measurement star_formation_measurement();
Measurement orbits_measurement();
Measurement rotation_curve_measurement();
Measurement profiles_measurement();
Measurement structure_measurement();
Measurement diagnostics_measurement();
Measurement hosts_measurement();
Measurement binaries_measurement();
Measurement elements_measurement();
Measurement cluster_measurement();

/// The table of them all, in the order of the window's plots.
const std::vector<Measurement>& measurements();
/// By its name or its command. Null if there is none.
const Measurement* find_measurement(std::string_view name);

/// Computes it for a user. Throws InputError if it is refused, or its galaxy has no particles.
Result measure(const Measurement& measurement, Observation& now, const Arguments& arguments = {});

/// `name` with this character for its underscores.
inline std::string with_separator(std::string_view name, char separator) {
  std::string text(name);
  std::ranges::replace(text, '_', separator);
  return text;
}

// What the measurements of one galaxy share.

inline constexpr Option kGalaxyOption{
    "galaxy", "Its number in the column galaxy; 0, the first, by default", Option::Type::integer, {0, 65535}};
inline constexpr Option kRadiiOption{.name = "radii",
                                     .help = "A rising list; by default 21, out to five half-mass radii",
                                     .type = Option::Type::rising_list,
                                     .range = {.min = 0},
                                     .quantity = Quantity::length};

inline const GalaxyStructure& galaxy_of(Observation& now, const Arguments& arguments) {
  return now.galaxy(arguments.number<std::size_t>(kGalaxyOption));
}
/// Throws InputError unless that galaxy has particles.
void require_galaxy(const Scene& scene, const ParticleView& particles, std::size_t galaxy);
/// Those of kRadiiOption, or else its default.
std::vector<double> radii_of(Observation& now, const Arguments& arguments);
inline bool has_static_space(const Scene& scene) { return !scene.cosmology.expands(); }

/// For a scatter plot. Keeps an even sample of each curve's points, which is as many as the eye can use.
void thin_points(std::vector<Curve>& curves, const Result& result);

}  // namespace sombrero::analysis
