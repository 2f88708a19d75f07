// Lagrangian perturbation theory to second order (Scoccimarro 1998). A particle from the site q is at
//   x = q - D grad(phi) + E grad(chi),   laplacian(phi) = delta,
//   laplacian(chi) = the sum over i < j of phi_ii phi_jj - phi_ij^2,
// for the growing modes D and E = -3 D^2 / 7 or so.

#include "models/universe.h"

#include "numerics/fourier.h"
#include "particles/columns.h"
#include "scene/combinations.h"
#include "scene/expansion.h"
#include "scene/gas_scale.h"
#include "scene/magnitudes.h"
#include "sombrero/core/random.h"
#include "sombrero/core/setting_text.h"

namespace sombrero::models {
namespace {

using Complex = FourierCube::Complex;

constexpr double kDefaultRedshift = 63;

void require_universe_alone(const Scene& scene) {
  const char* const key = scene.cosmology.spectrum.empty() ? "cosmology.sigma8" : "cosmology.spectrum";
  if (!scene.cosmology.expands())
    throw InputError("{} fills an expanding box; set cosmology.omega_matter above 0", key);
  if (scene.units == UnitSystem::n_body)
    throw InputError("{} is in megaparsecs; set units to galactic or gadget", key);
  if (!scene.galaxies.empty() || !scene.bodies.empty() || !scene.files.empty() || scene.cloud.mass > 0)
    throw InputError("{} fills the box by itself; take out the galaxies, bodies, files and cloud", key);
  if (scene.gas.flows() && scene.cosmology.omega_baryon >= scene.cosmology.omega_matter)
    throw InputError("cosmology.omega_baryon must be below cosmology.omega_matter, of which it is a part");
}

/// The Fourier modes of the density on one lattice, in a box of side 1.
class DensityModes {
 public:
  /// `power` is indexed by the squared integer wavenumber. The sites are `offset` spacings from the box's
  /// corner.
  DensityModes(const Scene& scene, int side, const std::vector<double>& power, double offset)
      : side_(side), density_(side) {
#pragma omp parallel for
    for (std::size_t i = 0; i < density_.size(); ++i) {
      const glm::ivec3 wave = density_.wave_vector_at(i);
      const auto size2 = static_cast<std::size_t>(glm::dot(Vec3(wave), Vec3(wave)));
      if (size2 == 0 || size2 >= power.size()) continue;
      // Each mode has its own random stream, independent of the lattice's size, which it shares with its
      // conjugate.
      constexpr std::int64_t kKeyStride = 1 << 20;
      const std::int64_t key = (wave.z * kKeyStride + wave.y) * kKeyStride + wave.x;
      Random random(scene.seed, std::abs(key));
      const double phase =
          2 * kPi * ((key > 0 ? 1 : -1) * random.uniform() + offset * (wave.x + wave.y + wave.z) / side);
      const double relative_power = scene.cosmology.fixed_amplitudes ? 1 : -std::log(random.uniform());
      density_[i] = Complex(std::polar(std::sqrt(relative_power * power[size2]), phase));
    }
  }

  /// Replaces the first-order source term by the second-order one.
  void take_second_order() {
    const auto hessian_pair = [&](int i, int j, int k, int l) {
      return at_sites([=](const Vec3& wave) { return std::complex(wave[i] * wave[j], wave[k] * wave[l]); });
    };
    FourierCube source = hessian_pair(0, 0, 1, 1);
    const auto accumulate = [&](const FourierCube& pair, auto&& combine) {
      const auto scale = 1 / static_cast<float>(source.size());
#pragma omp parallel for
      for (std::size_t i = 0; i < source.size(); ++i) source[i] = combine(source[i], pair[i], scale);
    };
    accumulate(hessian_pair(2, 2, 0, 1), [](Complex xx_yy, Complex zz_xy, float scale) {
      return scale * (xx_yy.real() * xx_yy.imag() + (xx_yy.real() + xx_yy.imag()) * zz_xy.real() -
                      square(zz_xy.imag()));
    });
    accumulate(hessian_pair(0, 2, 1, 2),
               [](Complex sum, Complex xz_yz, float scale) { return sum - scale * std::norm(xz_yz); });
    source.to_fourier_space();
    density_ = std::move(source);
  }

  /// Calls add(site, axis, value) with minus the gradient of the source's potential.
  template <class Add>
  void displace(Add&& add) const {
    for (const int axis : {0, 2}) {
      const FourierCube pair = at_sites([=](const Vec3& wave) {
        return std::complex(0.0, 1 / (2 * kPi)) * std::complex(wave[axis], axis == 0 ? wave.y : 0);
      });
#pragma omp parallel for
      for (std::size_t i = 0; i < pair.size(); ++i) {
        add(i, axis, pair[i].real());
        if (axis == 0) add(i, 1, pair[i].imag());
      }
    }
  }

 private:
  /// The inverse transform of each mode times factor(k) / k^2. Two real fields are packed into one complex
  /// one.
  template <class Factor>
  [[nodiscard]] FourierCube at_sites(Factor&& factor) const {
    FourierCube field(side_);
#pragma omp parallel for
    for (std::size_t i = 1; i < field.size(); ++i) {
      const Vec3 wave = field.wave_vector_at(i);
      if (2 * largest_coordinate(wave) < side_)
        field[i] = density_[i] * Complex(factor(wave) / glm::dot(wave, wave));
    }
    field.to_real_space();
    return field;
  }

  int side_;
  FourierCube density_;
};

/// The power of each mode at the starting time, up to the lattice's Nyquist wavenumber.
std::vector<double> powers_in_box(const Scene& scene, const LinearSpectrum& spectrum, int side,
                                  double growth) {
  const double box = scene.periodic / megaparsec_over_h(scene), fundamental = 2 * kPi / box;
  if (const glm::dvec2 range = spectrum.range(); range.x > fundamental || range.y < fundamental * side / 2)
    throw InputError(
        "the spectrum spans wavenumbers from {:.3g} to {:.3g} h/Mpc, and this box needs {:.3g} to {:.3g}; "
        "change periodic or particles",
        range.x, range.y, fundamental, fundamental * side / 2);
  std::vector<double> power((side * side + 3) / 4);
  for (std::size_t size2 = 1; size2 < power.size(); ++size2)
    power[size2] = spectrum(fundamental * std::sqrt(size2)) / std::pow(box, 3) / square(growth);
  return power;
}

}  // namespace

Snapshot generate_universe(const Scene& scene, const std::function<LinearSpectrum()>& spectrum,
                           Progress& progress) {
  validate(scene);
  require_usable_magnitudes(scene);
  require_universe_alone(scene);
  require_compatible(scene, false);
  const double gas_fraction =
      scene.gas.flows() ? scene.cosmology.omega_baryon / scene.cosmology.omega_matter : 0;
  const int lattices = gas_fraction > 0 ? 2 : 1;
  const int side =
      std::max(1, static_cast<int>(std::cbrt((static_cast<double>(scene.particles) + 0.5) / lattices)));
  const std::size_t sites = static_cast<std::size_t>(side) * side * side;
  require_memory_for(lattices * sites);

  const Expansion expansion(scene);
  Snapshot start{.scale_factor = 1 / (1 + scene.cosmology.redshift.value_or(kDefaultRedshift))};
  const Expansion::Epoch epoch = expansion.at_scale(start.scale_factor);
  start.time = epoch.time;
  const std::vector<double> power =
      powers_in_box(scene, spectrum(), side, expansion.growth_from(start.scale_factor));
  Particles& particles = start.particles;
  particles.resize(lattices * sites);
  for (int lattice = 0; lattice < lattices; ++lattice) {
    const bool is_gas = lattice == 1;
    // Gas lies midway between the dark matter's sites, and each pair's centre of mass stays on the unshifted
    // lattice.
    const double offset = 0.5 + (is_gas ? 1 - gas_fraction : -gas_fraction) / 2;
    const std::size_t first = lattice * sites;
    for (std::size_t i = 0; i < sites; ++i) {
      particles.mass[first + i] =
          mass_of_universe(scene) * (is_gas ? gas_fraction : 1 - gas_fraction) / static_cast<double>(sites);
      particles.component[first + i] = is_gas ? Component::gas : Component::halo;
      particles.position[first + i] =
          (Vec3(i % side, i / side % side, i / side / side) + offset) * (scene.periodic / side);
    }
    DensityModes modes(scene, side, power, offset);
    for (const int order : {0, 1}) {
      progress.report((lattice + order / 3.0) / lattices);
      if (order == 1) modes.take_second_order();
      const double length = scene.periodic * (order == 0 ? 1 : -epoch.growth[1] / square(epoch.growth[0]));
      modes.displace([&](std::size_t site, int axis, double value) {
        particles.position[first + site][axis] += length * value;
        particles.velocity[first + site][axis] += epoch.speed[order] * length * value;
      });
    }
  }
  if (lattices == 2)
    std::fill_n(&make_optional_column(particles, "u")[sites], sites,
                default_thermal_energy(scene).value_or(0));
  for (Vec3& x : particles.position) x -= scene.periodic * glm::floor(x / scene.periodic);
  require_usable_start(scene, start);
  return start;
}

}  // namespace sombrero::models
