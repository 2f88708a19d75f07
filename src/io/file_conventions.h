#pragma once

// What a snapshot's header says about its units and its box, in any format. Call these once the particles are
// read. They note what they assume, under the file's `name`.

#include "sombrero/io/particle_file.h"

namespace sombrero::io {

inline constexpr CgsUnits kGadgetUnits = {3.085678e21, 1.989e43, 1e5};
inline constexpr double kGadgetGravity = units_of(UnitSystem::gadget).gravitational_constant;

double gravity_in(const CgsUnits& units);

/// "1000 kpc, 1e+10 solar masses and 1 km/s".
std::string in_words(const CgsUnits& units);

/// Sets the scene's units and G, which follows from the units unless it is given. Throws InputError if it is
/// out of range.
void set_units(const CgsUnits& units, std::optional<double> gravity, std::string_view name,
               ParticleFile& file);

/// Zero where the header gives no value.
struct MeanDensity {
  double omega_matter = 0;
  double hubble = 0;  // h
  Vec3 box{0};
  bool is_cosmological = false;
};

/// For a file that states no units. Takes the usual ones in which the particles have the header's density,
/// else GADGET's. Warns if a cosmological box cannot be in those. Returns whether that density shows the
/// numbers to have no factors of h.
bool assume_units(const MeanDensity& header, std::string_view name, ParticleFile& file);

struct StatedBox {
  Vec3 sides{0};
  std::optional<bool> is_periodic = {};  // where the file says so outright
  bool is_centred = false;               // on the origin, which is otherwise its corner
};

/// Makes the scene periodic if the file says so or the particles fill the box. Otherwise space is open, and a
/// cut-out that the box's edge has torn is made whole. A periodic box that is no cube gives the scene its
/// longest side, and is refused at the start unless that has been changed.
void interpret_box(const StatedBox& box, std::string_view name, ParticleFile& file);

/// Codes that are compiled for 2D write three coordinates, and often do not say so. Gas that lies and moves
/// in one plane has no density in 3D, so the scene becomes 2D.
void notice_planar_gas(std::string_view name, ParticleFile& file);

/// GADGET-2 and GIZMO state one side of a box that was compiled to be longer along some axes. Gas that fills
/// such a box from its corner shows the true sides, and the scene is then treated as by interpret_box().
void notice_long_box(ParticleFile& file);

/// An index of 1 makes the gas isothermal. Throws InputError if it is out of range.
void set_adiabatic_index(double gamma, std::string_view name, ParticleFile& file);

/// Where a format marks black holes in a way that other particles may share, only this many, or 1% of the
/// particles, count as black holes.
inline constexpr std::size_t kFewBlackHoles = 100;
inline bool may_be_black_holes(std::size_t count, std::size_t of_all) {
  return count <= std::max(kFewBlackHoles, of_all / 100);
}

/// ChaNGa, Gasoline and PKDGRAV give half the radius of a cubic spline, whose central potential is that of a
/// Plummer sphere this many times smaller.
inline constexpr double kSplineOverPlummer = 1.4;

/// Takes each particle's Plummer length, which is NaN or 0 where the file states none.
void set_softenings(std::vector<double> lengths, std::string_view name, ParticleFile& file);

}  // namespace sombrero::io
