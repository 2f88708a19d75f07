// Masses go to two grids by cloud-in-cell, half a cell apart along each axis. Their mean has no odd aliases
// (Sefusatti et al. 2016), and is divided by the cloud-in-cell window, the product of sinc^2(k h / 2).

#include <bit>
#include <numeric>

#include "analysis/linear_theory.h"
#include "numerics/fourier.h"
#include "platform/big_vector.h"
#include "sombrero/engine/cosmic_structure.h"

namespace sombrero {
namespace {

/// The second grid is the imaginary part. The weights add up to 1.
FourierCube interlaced_masses(const Particles& particles, double box, double total, int grid) {
  FourierCube masses(grid);
#pragma omp parallel for
  for (int part = 0; part < 2; ++part) {
    for (std::size_t i = 0; i < particles.size(); ++i) {
      const Vec3 in_cells = glm::fract(particles.position[i] / box) * static_cast<double>(grid) + 0.5 * part;
      const Vec3 low = glm::floor(in_cells);
      for (int corner = 0; corner < 8; ++corner) {
        const Vec3 node = low + Vec3(corner & 1, (corner >> 1) & 1, corner >> 2);
        const Vec3 weight = 1.0 - glm::abs(in_cells - node);
        reinterpret_cast<float*>(&masses[masses.index_of(node)])[part] +=
            static_cast<float>(weight.x * weight.y * weight.z * particles.mass[i] / total);
      }
    }
  }
  return masses;
}

struct Shell {
  double power = 0;
  std::int64_t waves = 0;
};

/// Indexed by the squared wavenumber, in units of the fundamental mode.
std::vector<Shell> shells_of(const FourierCube& waves, int grid) {
  const int reach = (grid - 1) / 2;
  // Along one axis: the phase shift of half a cell, and the inverse of the squared cloud-in-cell window.
  std::vector<std::complex<double>> phases;
  std::vector<double> gains;
  for (int n = -reach; n <= reach; ++n) {
    const double angle = kPi * n / grid;
    phases.push_back(std::polar(1.0, angle));
    gains.push_back(n == 0 ? 1 : square(square(angle / std::sin(angle))));
  }
  std::vector<Shell> shells(reach * reach + 1);
  for (int z = 0; z <= reach; ++z) {
    for (int y = z == 0 ? 0 : -reach; y <= reach; ++y) {
      for (int x = z == 0 && y == 0 ? 1 : -reach; x <= reach; ++x) {
        const int size2 = x * x + y * y + z * z;
        if (size2 >= std::ssize(shells)) continue;
        const std::complex<double> own = waves[waves.index_of({x, y, z})];
        const std::complex<double> opposite = std::conj(waves[waves.index_of({-x, -y, -z})]);
        const std::complex<double> phase = phases[reach + x] * phases[reach + y] * phases[reach + z];
        shells[size2].power +=
            std::norm(own + opposite + (own - opposite) * phase * std::complex(0.0, -1.0)) / 16 *
            gains[reach + x] * gains[reach + y] * gains[reach + z];
        ++shells[size2].waves;
      }
    }
  }
  return shells;
}

std::vector<Shell> measure_shells(const Particles& particles, double box, double total, int grid) {
  constexpr double kGiB = 1 << 30;
  constexpr double kMostShare = 0.6;  // of the memory, since the particles need some too
  const double needed = std::pow(grid, 3) * sizeof(FourierCube::Complex);
  const double available = kMostShare * static_cast<double>(usable_memory());
  if (needed > available)
    throw InputError(
        "a mesh of {} nodes a side needs {:.1f} GiB of memory, and {:.1f} GiB can be spared; use a mesh of "
        "at most {:.0f}",
        grid, needed / kGiB, available / kGiB, std::floor(grid * std::cbrt(available / needed)));
  try {
    FourierCube waves = interlaced_masses(particles, box, total, grid);
    waves.to_fourier_space();
    return shells_of(waves, grid);
  } catch (const std::bad_alloc&) {
    throw InputError(
        "a mesh of {} nodes a side needs {:.1f} GiB of memory, which is more than is free; use a smaller "
        "mesh",
        grid, needed / kGiB);
  }
}

}  // namespace

PowerSpectrum power_spectrum(const Scene& scene, const Snapshot& snapshot, int grid) {
  require_cubic_box(scene, "a power spectrum needs");
  const Particles& particles = snapshot.particles;
  const double total = std::accumulate(particles.mass.begin(), particles.mass.end(), 0.0);
  if (!(total > 0)) throw InputError("a power spectrum needs particles with mass");
  if (grid == 0)
    grid = static_cast<int>(
        std::clamp(std::bit_ceil(static_cast<unsigned>(1.5 * std::cbrt(particles.size()))), 8U, 256U));
  if (grid < 4 || grid > 2048)
    throw InputError("a power spectrum's mesh has from 4 to 2048 nodes a side, not {}", grid);
  const std::vector<Shell> shells = measure_shells(particles, scene.periodic, total, grid);

  const double volume = std::pow(scene.periodic, 3), fundamental = 2 * kPi / scene.periodic;
  const std::optional<LinearTheory> theory = LinearTheory::of(scene, snapshot);
  PowerSpectrum spectrum;
  for (const double mass : particles.mass) spectrum.shot_noise += volume * square(mass / total);
  // Light stars and tracers resolve no more of the mass, so the count is the effective one.
  spectrum.nyquist = fundamental * std::cbrt(volume / spectrum.shot_noise) / 2;
  // Bins are one fundamental mode wide at first, and then 10% of their wavenumber.
  double edge = 0.5;
  for (std::size_t size2 = 1; size2 < shells.size(); ++size2) {
    if (shells[size2].waves == 0) continue;
    const double size = std::sqrt(size2), count = static_cast<double>(shells[size2].waves);
    if (size > edge) {
      edge += std::max(1.0, edge / 10);
      spectrum.bands.emplace_back();
    }
    PowerSpectrum::Band& band = spectrum.bands.back();
    band.wavenumber += count * fundamental * size;
    band.power += volume * shells[size2].power;
    band.linear += theory ? count * theory->power(fundamental * size) : NAN;
    band.waves += shells[size2].waves;
  }
  for (PowerSpectrum::Band& band : spectrum.bands) {
    for (double* sum : {&band.wavenumber, &band.power, &band.linear}) *sum /= static_cast<double>(band.waves);
  }
  return spectrum;
}

}  // namespace sombrero
