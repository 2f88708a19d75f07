#include "io/file_conventions.h"

#include <algorithm>
#include <numbers>
#include <numeric>

#include "io/particle_checks.h"
#include "numerics/bounds.h"
#include "particles/columns.h"
#include "particles/file_extras.h"
#include "scene/particle_softening.h"
#include "sombrero/core/errors.h"

namespace sombrero::io {
namespace {

/// The number of neighbours in an SPH kernel. Fewer particles do not show the shape of the space they fill.
constexpr std::ptrdiff_t kMinGasParticles = 32;

Vec3 in_gadget_units(const CgsUnits& units) {
  return {units.length / kGadgetUnits.length, units.mass / kGadgetUnits.mass,
          units.velocity / kGadgetUnits.velocity};
}

/// The critical density 3 H^2 / 8 pi G for h = 1. It holds for any h when lengths and masses are in units of
/// 1/h.
double critical_density_in(const CgsUnits& units) {
  const Vec3 ratio = in_gadget_units(units);
  return 3 * square(0.1 * ratio.x / ratio.z) / (8 * std::numbers::pi * gravity_in(units));
}

/// How the particles lie along one axis of the box.
struct AxisCoverage {
  double extent = 0;  // in box sides, after joining any split pieces
  /// If the box's edge splits the particles in two, a coordinate in the gap between the pieces.
  std::optional<double> gap = {};
};

AxisCoverage coverage_of(const std::vector<Vec3>& positions, int axis, double corner, double side) {
  // The ends of the two pieces, one on each side of the box's middle.
  std::array<double, 2> low = {HUGE_VAL, HUGE_VAL};
  std::array<double, 2> high = {-HUGE_VAL, -HUGE_VAL};
  for (const Vec3& x : positions) {
    const double fraction = (x[axis] - corner) / side;
    const std::size_t piece = fraction < 0.5 ? 0 : 1;
    low[piece] = std::min(low[piece], fraction);
    high[piece] = std::max(high[piece], fraction);
  }
  const AxisCoverage as_stored{std::max(high[0], high[1]) - std::min(low[0], low[1])};
  constexpr double kOverhang = 1e-3;  // codes do not wrap the particles at every step
  if (low[0] > high[0] || low[1] > high[1] || low[0] < -kOverhang || high[1] > 1 + kOverhang)
    return as_stored;
  const double joined = 1 - (low[1] - high[0]);
  const double across_edge = 1 - as_stored.extent;
  // Two galaxies on either side of an open box also leave its middle empty, but they do not meet at its edge.
  const bool is_split = joined < 0.05 || (joined < 0.5 && across_edge < 0.1 * joined);
  return is_split ? AxisCoverage{joined, corner + side / 2} : as_stored;
}

/// The smaller piece moves, so that most particles keep their coordinates. Returns how many moved.
std::size_t join_pieces(std::vector<Vec3>& positions, int axis, double gap, double side) {
  const auto is_low = [&](const Vec3& x) { return x[axis] < gap; };
  const auto low = static_cast<std::size_t>(std::ranges::count_if(positions, is_low));
  const bool low_moves = 2 * low < positions.size();
  for (Vec3& x : positions) {
    if (is_low(x) == low_moves) x[axis] += low_moves ? side : -side;
  }
  return low_moves ? low : positions.size() - low;
}

bool is_box(const Vec3& sides) { return is_usable(sides) && sides.x > 0 && sides.y > 0 && sides.z > 0; }

using BoxCoverage = std::array<AxisCoverage, 3>;

BoxCoverage coverage_of(const std::vector<Vec3>& positions, const StatedBox& box) {
  BoxCoverage coverage;
  for (int axis = 0; axis < 3; ++axis)
    coverage[axis] = coverage_of(positions, axis, box.is_centred ? -box.sides[axis] / 2 : 0, box.sides[axis]);
  return coverage;
}

/// Files of isolated galaxies and cut-outs also state a box, but their particles do not span it.
bool fills_box(const BoxCoverage& coverage) {
  const double extent = std::max({coverage[0].extent, coverage[1].extent, coverage[2].extent});
  return extent > 0.85 && extent < 1.15;
}

}  // namespace

double gravity_in(const CgsUnits& units) {
  const Vec3 ratio = in_gadget_units(units);
  return kGadgetGravity * ratio.y / ratio.x / square(ratio.z);
}

std::string describe_units(const CgsUnits& units) {
  const Vec3 ratio = in_gadget_units(units);
  return fmt::format("{:.4g} kpc, {:.4g} solar masses and {:.4g} km/s", ratio.x, 1e10 * ratio.y, ratio.z);
}

void set_units(const CgsUnits& units, std::optional<double> gravity, std::string_view name,
               ParticleFile& file) {
  file.scene.gravitational_constant = gravity;
  file.scene.units = UnitSystem::gadget;
  if (largest_coordinate(in_gadget_units(units) - 1.0) < 1e-3)
    return;  // codes differ in the fourth digit of the solar mass

  const double value = gravity.value_or(gravity_in(units));
  if (!(value > 0 && is_usable(value)))
    throw InputError("{}: its units are {}, in which G would be {:g}", name, describe_units(units), value);
  file.scene.units = UnitSystem::n_body;
  file.scene.gravitational_constant = value;
  file.snapshot.stated_units = units;
}

bool assume_units(const MeanDensity& header, std::string_view name, ParticleFile& file) {
  const Particles& particles = file.snapshot.particles;
  const bool has_density = header.omega_matter > 0 && is_box(header.box);
  const bool is_filled = has_density && fills_box(coverage_of(particles.position, {header.box}));
  const double mass = std::accumulate(particles.mass.begin(), particles.mass.end(), 0.0);
  const double critical =
      has_density ? mass / header.box.x / header.box.y / header.box.z / header.omega_matter : 0;
  // A file may hold the dark matter alone. Without expansion, Omega0 may be left over from another run.
  const auto has_mean_density = [&](double density_ratio) {
    return is_filled && (header.is_cosmological ? density_ratio > 0.75 && density_ratio < 1.1
                                                : std::abs(density_ratio - 1) < 0.01);
  };
  for (const double length : {1.0, 1e3, 1e-3}) {
    for (const double unit_mass : {1.0, 1e-10}) {
      const CgsUnits units{length * kGadgetUnits.length, unit_mass * kGadgetUnits.mass,
                           kGadgetUnits.velocity};
      const double density_ratio = critical / critical_density_in(units);
      const bool is_h_free =
          header.hubble > 0.4 && header.hubble < 1 && has_mean_density(density_ratio / square(header.hubble));
      if (!has_mean_density(density_ratio) && !is_h_free) continue;
      set_units(units, std::nullopt, name, file);
      file.notes.push_back(fmt::format(
          "{}: it states no units. Its box, mass and Omega0 agree in {}, so those are assumed, with G = {:g}",
          name, describe_units(units), file.scene.gravity()));
      return !has_mean_density(density_ratio);
    }
  }
  if (header.box == Vec3(1) && has_mean_density(critical)) {
    file.scene.units = UnitSystem::n_body;
    file.notes.push_back(
        fmt::format("{}: it states no units. Its box and critical density are 1, so G = 1 is assumed", name));
    return false;
  }

  set_units(kGadgetUnits, std::nullopt, name, file);
  file.notes.push_back(
      fmt::format("{}: it states no units, so GADGET's are assumed: {}, with G = {:g}; --G sets another",
                  name, describe_units(kGadgetUnits), kGadgetGravity));
  const double density_ratio = critical / critical_density_in(kGadgetUnits);
  if (has_density && header.is_cosmological && (is_filled || density_ratio > 1.1)) {
    file.warnings.push_back(fmt::format(
        "{}: in the assumed units, its particles have {:.3g} times the mass that Omega0 = {:g} "
        "gives its box. Either it is not the whole box or G is wrong; for lengths in Mpc, use --G {:g}",
        name, density_ratio, header.omega_matter, kGadgetGravity / 1e3));
  }
  return false;
}

void interpret_box(const StatedBox& stated, std::string_view name, ParticleFile& file) {
  StatedBox box = stated;
  if (file.scene.dimensions == 2) box.sides.z = box.sides.x;
  if (!is_usable(box.sides) || (box.sides.x <= 0 && box.is_periodic != true)) return;
  const auto note = [&](const std::string& text) { file.notes.push_back(fmt::format("{}: {}", name, text)); };
  const double side = largest_coordinate(box.sides);
  if (side == 0) return;
  if (box.is_periodic == false) return note("it states that its box is not periodic, so space is open");

  std::vector<Vec3>& positions = file.snapshot.particles.position;
  const BoxCoverage coverage = is_box(box.sides) ? coverage_of(positions, box) : BoxCoverage();
  const bool is_cube = box.sides == Vec3(side);
  if (box.is_periodic.value_or(fills_box(coverage))) {
    file.scene.periodic = side;
    if (is_cube) note(fmt::format("its box of side {:g} is taken as periodic; --periodic 0 opens it", side));
    return;
  }
  note(fmt::format("the particles do not fill its box, so space is taken as open{}",
                   is_cube ? fmt::format("; --periodic {} wraps it", side) : ""));
  for (int axis = 0; axis < 3; ++axis) {
    const std::optional<double> gap = coverage[axis].gap;
    if (!gap || fills_box(coverage)) continue;
    note(fmt::format(
        "the box's edge cuts through the particles, so {} are moved by its side along {} to join the rest",
        join_pieces(positions, axis, *gap, box.sides[axis]), "xyz"[axis]));
  }
}

void detect_planar_gas(std::string_view name, ParticleFile& file) {
  const Particles& particles = file.snapshot.particles;
  if (file.scene.dimensions == 2 ||
      std::ranges::count(particles.component, Component::gas) < kMinGasParticles)
    return;
  for (std::size_t i = 0; i < particles.size(); ++i) {
    if (particles.position[i].z != particles.position[0].z || particles.velocity[i].z != 0) return;
  }
  file.scene.dimensions = 2;
  file.notes.push_back(fmt::format("{}: its gas lies in one plane, so it is taken as 2D", name));
}

void detect_elongated_box(ParticleFile& file) {
  const Particles& particles = file.snapshot.particles;
  const Vec3 stated = file.snapshot.extras ? file.snapshot.extras->box : Vec3(0);
  const std::ptrdiff_t gas = std::ranges::count(particles.component, Component::gas);
  if (!is_box(stated) || stated != Vec3(stated.x) || gas < kMinGasParticles || gas < std::ssize(particles))
    return;
  const auto [low, high] = bounds_of(particles.position);
  Vec3 sides = stated;
  bool matches_an_axis = false;
  for (int axis = 0; axis < file.scene.axes(); ++axis) {
    if (low[axis] < 0 || low[axis] > 0.2 * high[axis]) return;
    const double side = low[axis] + high[axis];  // a lattice leaves the same gap at both ends
    const bool matches = side > 0.7 * stated.x && side < 1.15 * stated.x;
    matches_an_axis = matches_an_axis || matches;
    if (!matches) sides[axis] = side;
  }
  if (!matches_an_axis || sides == stated) return;
  own_extras(file.snapshot).box = sides;
  file.scene.periodic = largest_coordinate(sides);
  std::erase_if(file.notes,
                [](const std::string& note) { return note.find("--periodic") != std::string::npos; });
}

void set_adiabatic_index(double gamma, std::string_view name, ParticleFile& file) {
  constexpr double kMinGamma = 1.001, kMaxGamma = 3;  // the range of gas.gamma
  if (std::ranges::count(file.snapshot.particles.component, Component::gas) == 0) return;
  if (!(gamma >= 1 && gamma <= kMaxGamma))
    throw InputError("{}: its adiabatic index is {:g}, and only those from 1 to {:g} are supported", name,
                     gamma, kMaxGamma);
  Gas& gas = file.scene.gas;
  if (gamma < kMinGamma) gas.model = GasModel::isothermal;
  // Files round 5/3.
  if (std::abs(gamma - gas.gamma) > 1e-3) gas.gamma = std::max(gamma, kMinGamma);
}

void set_softenings(std::vector<double> lengths, std::string_view name, ParticleFile& file) {
  double shortest = HUGE_VAL, longest = 0;
  bool is_complete = true;
  for (double& length : lengths) {
    if (length > 1 / kLargestValue && is_usable(length)) {
      shortest = std::min(shortest, length);
      longest = std::max(longest, length);
    } else {
      length = NAN;
      is_complete = false;
    }
  }
  if (longest == 0) return;
  file.notes.push_back(
      fmt::format("{}: its own softening is taken, a Plummer length of {:.4g}{}; --softening changes it",
                  name, shortest, shortest == longest ? "" : fmt::format(" to {:.4g}", longest)));
  // A softening column is converted with the other lengths when the factors of a and h are removed.
  const bool is_comoving = file.snapshot.extras && file.snapshot.extras->is_comoving;
  if (is_complete && shortest == longest && !is_comoving) {
    file.scene.softening = longest;
  } else {
    make_optional_column(file.snapshot.particles, kSofteningColumn) = std::move(lengths);
  }
}

}  // namespace sombrero::io
