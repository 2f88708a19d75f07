#pragma once

// Interprets the units and the box that a snapshot's header states, in any format. Call these functions after
// the particles are read. They note what they assume, under the file's `name`.

#include "sombrero/io/particle_file.h"

namespace sombrero::io {

inline constexpr CgsUnits kGadgetUnits = {3.085678e21, 1.989e43, 1e5};
inline constexpr double kGadgetGravity = units_of(UnitSystem::gadget).gravitational_constant;

double gravity_in(const CgsUnits& units);

/// "1000 kpc, 1e+10 solar masses and 1 km/s".
std::string describe_units(const CgsUnits& units);

/// Sets the scene's units and G. Unless G is given, it follows from the units. Throws InputError if G is out
/// of range.
void set_units(const CgsUnits& units, std::optional<double> gravity, std::string_view name,
               ParticleFile& file);

/// The header's values that fix the mean density. Each is zero if the header lacks it.
struct MeanDensity {
  double omega_matter = 0;
  double hubble = 0;  // h
  Vec3 box{0};
  bool is_cosmological = false;
};

/// Infers the units of a file that states none. Chooses the common units in which the particles have the
/// header's mean density, or else GADGET's, with a warning if those cannot fit a cosmological box. Returns
/// true if the density shows that the values have no factors of h.
bool assume_units(const MeanDensity& header, std::string_view name, ParticleFile& file);

struct StatedBox {
  Vec3 sides{0};
  std::optional<bool> is_periodic = {};  // set only if the file states it
  bool is_centred = false;               // on the origin, which is otherwise the box's corner
};

/// Makes the scene periodic if the file says so or the particles fill the box. Otherwise the boundaries are
/// open, and a cut-out that the box's edge has split is joined. For a periodic box that is not a cube, the
/// scene gets the longest side, and the run refuses to start unless the user changes it.
void interpret_box(const StatedBox& box, std::string_view name, ParticleFile& file);

/// Codes that are compiled for 2D write three coordinates, and often do not say so. Gas that lies and moves
/// in one plane has no density in 3D, so the scene becomes 2D.
void detect_planar_gas(std::string_view name, ParticleFile& file);

/// GADGET-2 and GIZMO state only one side of a box that was compiled to be longer along some axes. Infers the
/// true sides from gas that fills such a box from its corner, and then treats the scene as interpret_box()
/// does.
void detect_elongated_box(ParticleFile& file);

/// An index of 1 makes the gas isothermal. Throws InputError if it is out of range.
void set_adiabatic_index(double gamma, std::string_view name, ParticleFile& file);

/// Some formats mark black holes in a way that other particles may share. The marked particles are black
/// holes only if there are at most this many, or they are at most 1% of all particles.
inline constexpr std::size_t kFewBlackHoles = 100;
inline bool may_be_black_holes(std::size_t count, std::size_t of_all) {
  return count <= std::max(kFewBlackHoles, of_all / 100);
}

/// ChaNGa, Gasoline and PKDGRAV state half the radius of a cubic spline kernel. The Plummer length with the
/// same central potential is smaller by this factor.
inline constexpr double kSplineOverPlummer = 1.4;

/// Sets each particle's Plummer softening length. A length is NaN or 0 where the file states none.
void set_softenings(std::vector<double> lengths, std::string_view name, ParticleFile& file);

}  // namespace sombrero::io
