#include "io/file_conventions.h"

#include <algorithm>
#include <numbers>
#include <numeric>

#include "io/particle_checks.h"
#include "sombrero/core/errors.h"

namespace sombrero::io {
namespace {

Vec3 in_gadget_units(const CgsUnits& units) {
  return {units.length / kGadgetUnits.length, units.mass / kGadgetUnits.mass,
          units.velocity / kGadgetUnits.velocity};
}

/// 3 H^2 / 8 pi G for h = 1, which is also its value for any h when lengths and masses are over h.
double critical_density_in(const CgsUnits& units) {
  const Vec3 ratio = in_gadget_units(units);
  return 3 * square(0.1 * ratio.x / ratio.z) / (8 * std::numbers::pi * gravity_in(units));
}

/// How the particles lie along one axis of the box.
struct AxisCover {
  double extent = 0;  // in box sides, once they are joined
  /// If they are torn, a place in the empty stretch between the two pieces.
  std::optional<double> tear = {};
};

AxisCover cover_of(const std::vector<Vec3>& positions, int axis, double corner, double side) {
  // The two pieces' ends, taking the box's middle to part them.
  std::array<double, 2> low = {HUGE_VAL, HUGE_VAL};
  std::array<double, 2> high = {-HUGE_VAL, -HUGE_VAL};
  for (const Vec3& x : positions) {
    const double place = (x[axis] - corner) / side;
    const std::size_t piece = place < 0.5 ? 0 : 1;
    low[piece] = std::min(low[piece], place);
    high[piece] = std::max(high[piece], place);
  }
  const AxisCover as_stored{std::max(high[0], high[1]) - std::min(low[0], low[1])};
  constexpr double kOverhang = 1e-3;  // codes wrap particles only now and then
  if (low[0] > high[0] || low[1] > high[1] || low[0] < -kOverhang || high[1] > 1 + kOverhang)
    return as_stored;
  const double joined = 1 - (low[1] - high[0]);
  const double across_edge = 1 - as_stored.extent;
  // Two galaxies on either side of an open box also leave its middle empty, but they do not meet at its edge.
  const bool is_torn = joined < 0.05 || (joined < 0.5 && across_edge < 0.1 * joined);
  return is_torn ? AxisCover{joined, corner + side / 2} : as_stored;
}

/// The smaller piece moves, so that most particles keep their coordinates. Returns how many moved.
std::size_t join_pieces(std::vector<Vec3>& positions, int axis, double tear, double side) {
  const auto is_low = [&](const Vec3& x) { return x[axis] < tear; };
  const auto low = static_cast<std::size_t>(std::ranges::count_if(positions, is_low));
  const bool low_moves = 2 * low < positions.size();
  for (Vec3& x : positions) {
    if (is_low(x) == low_moves) x[axis] += low_moves ? side : -side;
  }
  return low_moves ? low : positions.size() - low;
}

bool is_box(const Vec3& sides) { return is_usable(sides) && sides.x > 0 && sides.y > 0 && sides.z > 0; }

using BoxCover = std::array<AxisCover, 3>;

BoxCover cover_of(const std::vector<Vec3>& positions, const StatedBox& box) {
  BoxCover cover;
  for (int axis = 0; axis < 3; ++axis)
    cover[axis] = cover_of(positions, axis, box.is_centred ? -box.sides[axis] / 2 : 0, box.sides[axis]);
  return cover;
}

/// Isolated galaxies and cut-outs state a box too, but do not reach across it.
bool fills_box(const BoxCover& cover) {
  const double extent = std::max({cover[0].extent, cover[1].extent, cover[2].extent});
  return extent > 0.85 && extent < 1.15;
}

}  // namespace

double gravity_in(const CgsUnits& units) {
  const Vec3 ratio = in_gadget_units(units);
  return kGadgetGravity * ratio.y / ratio.x / square(ratio.z);
}

std::string in_words(const CgsUnits& units) {
  const Vec3 ratio = in_gadget_units(units);
  return fmt::format("{:.4g} kpc, {:.4g} solar masses and {:.4g} km/s", ratio.x, 1e10 * ratio.y, ratio.z);
}

void set_units(const CgsUnits& units, std::optional<double> gravity, std::string_view name,
               ParticleFile& file) {
  file.scene.gravitational_constant = gravity;
  file.scene.units = UnitSystem::gadget;
  if (largest_coordinate(in_gadget_units(units) - 1.0) < 1e-3)
    return;  // codes differ in the Sun's fourth digit

  const double value = gravity.value_or(gravity_in(units));
  if (!(value > 0 && is_usable(value)))
    throw InputError("{}: its units are {}, in which G would be {:g}", name, in_words(units), value);
  file.scene.units = UnitSystem::n_body;
  file.scene.gravitational_constant = value;
  file.snapshot.stated_units = units;
}

void assume_units(const MeanDensity& header, std::string_view name, ParticleFile& file) {
  const Particles& particles = file.snapshot.particles;
  const bool has_density = header.omega_matter > 0 && is_box(header.box);
  const bool is_filled = has_density && fills_box(cover_of(particles.position, {header.box}));
  const double mass = std::accumulate(particles.mass.begin(), particles.mass.end(), 0.0);
  const double critical =
      has_density ? mass / header.box.x / header.box.y / header.box.z / header.omega_matter : 0;
  // A file may hold the dark matter alone. Without expansion, Omega0 may be left over from another run.
  const auto is_whole = [&](double share) {
    return is_filled && (header.is_cosmological ? share > 0.75 && share < 1.1 : std::abs(share - 1) < 0.01);
  };
  for (const double length : {1.0, 1e3, 1e-3}) {
    for (const double unit_mass : {1.0, 1e-10}) {
      const CgsUnits units{length * kGadgetUnits.length, unit_mass * kGadgetUnits.mass,
                           kGadgetUnits.velocity};
      const double share = critical / critical_density_in(units);
      const bool is_h_free =
          header.hubble > 0.4 && header.hubble < 1 && is_whole(share / square(header.hubble));
      if (!is_whole(share) && !is_h_free) continue;
      set_units(units, std::nullopt, name, file);
      file.notes.push_back(fmt::format(
          "{}: it states no units. Its box, mass and Omega0 agree in {}, so those are assumed, with G = {:g}",
          name, in_words(units), file.scene.gravity()));
      return;
    }
  }
  if (header.box == Vec3(1) && is_whole(critical)) {
    file.scene.units = UnitSystem::n_body;
    file.notes.push_back(
        fmt::format("{}: it states no units. Its box and critical density are 1, so G = 1 is assumed", name));
    return;
  }

  set_units(kGadgetUnits, std::nullopt, name, file);
  file.notes.push_back(
      fmt::format("{}: it states no units, so GADGET's are assumed: {}, with G = {:g}; --G sets another",
                  name, in_words(kGadgetUnits), kGadgetGravity));
  const double share = critical / critical_density_in(kGadgetUnits);
  if (has_density && header.is_cosmological && (is_filled || share > 1.1)) {
    file.warnings.push_back(fmt::format(
        "{}: in the assumed units, its particles have {:.3g} times the mass that Omega0 = {:g} "
        "gives its box. Either it is not the whole box or G is wrong; for lengths in Mpc, use --G {:g}",
        name, share, header.omega_matter, kGadgetGravity / 1e3));
  }
}

void interpret_box(const StatedBox& box, std::string_view name, ParticleFile& file) {
  if (!is_usable(box.sides) || box.sides.x <= 0) return;
  const auto note = [&](const std::string& text) { file.notes.push_back(fmt::format("{}: {}", name, text)); };
  const double side = box.sides.x;
  if (box.is_periodic == false) return note("it states that its box is not periodic, so space is open");

  std::vector<Vec3>& positions = file.snapshot.particles.position;
  const BoxCover cover = is_box(box.sides) ? cover_of(positions, box) : BoxCover();
  const bool is_cube = box.sides == Vec3(side);
  if (is_cube && box.is_periodic.value_or(fills_box(cover))) {
    file.scene.periodic = side;
    return note(fmt::format("its box of side {:g} is taken as periodic; --periodic 0 opens it", side));
  }
  if (is_cube) {
    note(fmt::format("the particles do not fill its box, so space is taken as open; --periodic {} wraps it",
                     side));
  } else if (box.is_periodic) {
    file.warnings.push_back(
        fmt::format("{}: its periodic box is {:g} by {:g} by {:g}, and only a cube can be periodic here, so "
                    "space is open",
                    name, side, box.sides.y, box.sides.z));
  } else {
    note("its box is not a cube, so space is taken as open");
  }
  for (int axis = 0; axis < 3; ++axis) {
    const std::optional<double> tear = cover[axis].tear;
    if (!tear || fills_box(cover)) continue;
    note(fmt::format(
        "the box's edge cuts through the particles, so {} are moved by its side along {} to join the rest",
        join_pieces(positions, axis, *tear, box.sides[axis]), "xyz"[axis]));
  }
}

}  // namespace sombrero::io
