#pragma once

// Measures of clustering in a periodic 3D box. All values are in the scene's units, comoving, with no factor
// of h. Each function throws InputError for any other geometry, but halos can also be found in open space.

#include "sombrero/core/scene.h"
#include "sombrero/core/snapshot.h"

namespace sombrero {

struct PowerSpectrum {
  struct Band {
    double wavenumber = 0;  // the mean over the bin's modes
    double power = 0;       // including the shot noise
    double linear = 0;      // linear theory over the same modes; NaN unless the scene has a spectrum
    std::int64_t waves = 0;
  };
  std::vector<Band> bands;
  double shot_noise = 0;  // of particles at random (Poisson) positions; a lattice has none
  double nyquist = 0;     // the wavenumber of the particles' mean spacing, weighted by mass
};

/// A mesh of `grid` nodes per side resolves half as many modes. 0 takes about two nodes per particle spacing,
/// up to 256.
PowerSpectrum power_spectrum(const Scene& scene, const Snapshot& snapshot, int grid = 0);

struct FoundHalo {
  double mass = 0;             // with its stars and gas
  std::int64_t particles = 0;  // the linked particles, which are the dark matter
  Vec3 position{0};            // its centre of mass
  Vec3 velocity{0};
  double radius = 0;      // the root-mean-square distance from that centre
  double dispersion = 0;  // of the velocity along one axis
};

struct HaloSearch {
  double linking_length = 0.2;  // in mean spacings
  std::int64_t least_particles = 20;
};

struct HaloCatalogue {
  std::vector<FoundHalo> halos;       // the most massive first
  std::vector<std::int32_t> halo_of;  // each particle's index in that list, or -1
};

/// A friends-of-friends search of the dark matter, with a separate linking length for each resolution level.
/// Stars and gas join the halo of the dark matter near them. Massless particles are left out.
/// In open space the mean spacing is that of the universe's mean density, and a group that holds several
/// separate galaxies is divided between them.
HaloCatalogue find_halos(const Scene& scene, const Particles& particles, const HaloSearch& search = {});

/// The sphere about a halo's densest point whose mean density is 200 times the critical density.
struct VirialSphere {
  Vec3 centre{0};
  double mass = NAN;    // M200, with stars, gas and any rigid halo; 0 if the halo is nowhere that dense
  double radius = NAN;  // R200
  double concentration = NAN;  // of the NFW profile whose dark matter has the same mean radius
};

/// At the snapshot's time, and comoving if space expands. In a box that does not expand it is the mean
/// density. NaN for open space in n-body units, unless the file stated physical ones.
double critical_density(const Scene& scene, const Snapshot& snapshot);

/// One for each halo. If `critical` is NaN, only the centres are found.
std::vector<VirialSphere> virial_spheres(const Scene& scene, const Snapshot& snapshot,
                                         const HaloCatalogue& catalogue, double critical);

struct MassBin {
  double mass = 0;  // the bin's centre
  std::int64_t halos = 0;
  double density = 0;  // dn / d ln M
  /// The fit of Watson et al. (2013), for the default linking length. NaN unless the scene has a spectrum.
  double expected = 0;
};

/// In bins of a quarter of a decade, with masses corrected for few particles as in Warren et al. (2006).
std::vector<MassBin> mass_function(const Scene& scene, const Snapshot& snapshot,
                                   const std::vector<FoundHalo>& halos);

}  // namespace sombrero
