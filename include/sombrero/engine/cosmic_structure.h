#pragma once

// How the matter in a periodic 3D box is clumped. All is in the scene's units, comoving, with no factor of h.
// Each function throws InputError for any other space.

#include "sombrero/core/scene.h"
#include "sombrero/core/snapshot.h"

namespace sombrero {

struct PowerSpectrum {
  struct Band {
    double wavenumber = 0;  // the mean of its waves'
    double power = 0;       // with the shot noise still in it
    double linear = 0;      // by linear theory, over the same waves; NaN unless the scene has a spectrum
    std::int64_t waves = 0;
  };
  std::vector<Band> bands;
  double shot_noise = 0;  // that particles at random places would have; a lattice has none
  double nyquist = 0;     // the wavenumber of the particles' mean spacing, weighted by mass
};

/// `grid` nodes a side resolve half as many waves; 0 takes about two for each particle, up to 256.
PowerSpectrum power_spectrum(const Scene& scene, const Snapshot& snapshot, int grid = 0);

struct FoundHalo {
  double mass = 0;             // with its stars and gas
  std::int64_t particles = 0;  // that were linked, which are those of dark matter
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
  std::vector<FoundHalo> halos;       // the heaviest first
  std::vector<std::int32_t> halo_of;  // each particle's place in that list, or -1
};

/// By friends-of-friends among the dark matter, each resolution level at its own linking length. Stars and
/// gas join the halo of the dark matter beside them. Massless particles are left out.
HaloCatalogue find_halos(const Scene& scene, const Particles& particles, const HaloSearch& search = {});

struct MassBin {
  double mass = 0;  // its middle
  std::int64_t halos = 0;
  double density = 0;  // dn / d ln M
  /// By Watson et al. (2013), for the usual linking length; NaN unless the scene has a spectrum.
  double expected = 0;
};

/// In bins of a quarter of a decade, with masses corrected for few particles as in Warren et al. (2006).
std::vector<MassBin> mass_function(const Scene& scene, const Snapshot& snapshot,
                                   const std::vector<FoundHalo>& halos);

}  // namespace sombrero
