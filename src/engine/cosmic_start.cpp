#include "engine/cosmic_start.h"

#include <numeric>

#include "io/comoving.h"
#include "io/table/spectrum_table.h"
#include "scene/combinations.h"
#include "scene/expansion.h"

namespace sombrero {
namespace {

double mass_over_expected(const Scene& scene, const Particles& particles) {
  return std::accumulate(particles.mass.begin(), particles.mass.end(), 0.0) / mass_of_universe(scene);
}

void fit_hubble_constant(Scene& scene, const Snapshot& start) {
  Cosmology& cosmology = scene.cosmology;
  const bool has_units = scene.units != UnitSystem::n_body;
  if (has_units ? cosmology.hubble : cosmology.hubble_rate) return;
  // A cut-out has no mean density from which to infer the constant.
  const bool is_open = scene.periodic == 0;
  if (!has_units && start.stated_units && (cosmology.hubble || is_open)) {
    const bool is_over_h = start.extras && start.extras->is_over_unknown_h;
    cosmology.hubble_rate = io::hubble_rate_in(*start.stated_units, is_over_h ? 1 : cosmology.h());
    return;
  }
  if (is_open) {
    // Without units, codes make the critical density 1.
    (has_units ? cosmology.hubble : cosmology.hubble_rate) =
        has_units ? cosmology.h() : std::sqrt(8 * kPi * scene.gravity() / 3);
    return;
  }
  const double rate = hubble_rate_of(scene) * std::sqrt(mass_over_expected(scene, start.particles));
  if (has_units ? !(rate >= 1e-3 && rate <= 10) : !std::isnormal(rate))
    throw InputError("the particles' mass implies no usable Hubble constant in this box; set cosmology.{}",
                     has_units ? "hubble" : "hubble_rate");
  (has_units ? cosmology.hubble : cosmology.hubble_rate) = has_units ? 10 * rate : rate;
}

bool is_comoving(const Snapshot& start) { return start.extras && start.extras->is_comoving; }

bool needs_conversion(const Scene& scene, const Snapshot& start) {
  return is_comoving(start) && (scene.cosmology.from_file || scene.cosmology.expands());
}

/// Names a value that neither the scene nor a cosmological snapshot's header gives, and how to set it. Empty
/// if nothing is missing.
std::string_view missing_header_value(const Scene& scene, const Snapshot& start) {
  if (scene.periodic == 0 && start.extras->box.x == 0)
    return "box; give periodic its side, or name a cut-out as a [[file]] in a scene";
  const bool has_density = scene.cosmology.expands() || carried_value(start, "Omega0").value_or(0) > 0;
  return scene.periodic > 0 && !has_density ? "Omega0; set cosmology.omega_matter" : "";
}

}  // namespace

void require_usable_space(const Scene& scene, const Snapshot& start) {
  if (!start.extras) return;
  Vec3 box = start.extras->box;
  if (scene.dimensions == 2) box.z = box.x;
  if (scene.periodic > 0 && scene.periodic == largest_coordinate(box) &&
      largest_coordinate(box / scene.periodic - 1.0) > 1e-6) {
    const auto side = [](double length) { return length > 0 ? fmt::format("{:g}", length) : "open"; };
    throw InputError(
        "its periodic box is {} by {} by {}, and only a cube is supported; --periodic 0 opens it",
        side(box.x), side(box.y), side(start.extras->box.z));
  }
  if (!start.extras->partial_units.empty() && !scene.gravitational_constant &&
      scene.units == UnitSystem::n_body) {
    throw InputError(
        "its units do not fix G ({}); give each in the header or in --columns, as in mass_msun,x_pc,vx_kms, "
        "or "
        "set G",
        start.extras->partial_units);
  }
}

bool has_own_cosmology(const Source& source) { return source.particles && is_comoving(*source.particles); }

void adopt_cosmology(Source& source) try {
  Scene& scene = source.scene;
  if (source.particles) require_usable_space(scene, *source.particles);
  if (!has_own_cosmology(source)) {
    if (!scene.cosmology.from_file || scene.cosmology.expands()) return;
    throw InputError(
        "it is no cosmological snapshot, which cosmology.from_file needs; set cosmology.omega_matter and "
        "cosmology.redshift instead");
  }
  if (!needs_conversion(scene, *source.particles) || !missing_header_value(scene, *source.particles).empty())
    return;
  if (source.particles.use_count() > 1) source.particles = std::make_shared<Snapshot>(*source.particles);
  source.notes.push_back(fmt::format("{}: {}; --set cosmology.from_file=false keeps it as it is stored",
                                     source.name, remove_a_and_h_factors(scene, *source.particles)));
} catch (const InputError& error) {
  throw InputError("{}: {}", source.name, error.what());
}

std::string remove_a_and_h_factors(Scene& scene, Snapshot& start) {
  Cosmology& cosmology = scene.cosmology;
  const bool is_cut_out = scene.periodic == 0 && !cosmology.expands();
  // For a cut-out this sets only the time and the Hubble flow, which is small beside a galaxy's internal
  // motions.
  constexpr double kDefaultOmegaMatter = 0.3;
  if (is_cut_out && !(carried_value(start, "Omega0").value_or(0) > 0))
    cosmology.omega_matter = kDefaultOmegaMatter;
  const bool has_gadget_scalings = start.extras->scalings.velocity.a == kGadgetScalings.velocity.a;
  io::apply_header_cosmology(scene, start);
  fit_hubble_constant(scene, start);
  io::convert_birth_times(scene, start, has_gadget_scalings);
  relabel_time(start, Expansion(scene).at_scale(start.scale_factor).time);
  cosmology.from_file = false;
  if (!is_cut_out) {
    return fmt::format(
        "it expands from redshift {:.4g}, with omega_matter = {:g} and omega_lambda = {:g}. Its box is {:g} "
        "with no factor of h, and its velocities are made peculiar",
        cosmology.redshift.value_or(0), cosmology.omega_matter, cosmology.lambda(), scene.periodic);
  }
  make_physical(scene, start);
  return "in open space it is made physical, with no factor of a or h, and its velocities include the Hubble "
         "flow";
}

void make_physical(Scene& scene, Snapshot& start) {
  const Cosmology& cosmology = scene.cosmology;
  const double a = start.scale_factor;
  const double curvature = 1 - cosmology.omega_matter - cosmology.lambda();
  const double rate =
      hubble_rate_of(scene) *
      std::sqrt(std::max(0.0, (cosmology.omega_matter / a + curvature) / square(a) + cosmology.lambda()));
  Particles& particles = start.particles;
  io::StoredFactors{.length = a}.apply(particles);
  const Vec3 centre = totals_of(particles).centre_of_mass;
  for (std::size_t i = 0; i < particles.size(); ++i)
    particles.velocity[i] += rate * (particles.position[i] - centre);
  scene.cosmology = {};
  scene.periodic = start.scale_factor = 0;
}

void resolve_cosmology(Scene& scene, Snapshot& start) {
  require_usable_space(scene, start);
  if (needs_conversion(scene, start)) {
    if (const std::string_view missing = missing_header_value(scene, start); !missing.empty()) {
      throw InputError(
          "this cosmological snapshot cannot expand, as its header gives no {}. With cosmology.from_file = "
          "false it runs as it is stored",
          missing);
    }
    remove_a_and_h_factors(scene, start);
    require_compatible(scene, !start.halos.empty());
  }
  const Cosmology& cosmology = scene.cosmology;
  if (!cosmology.expands()) return;
  if (start.scale_factor == 0 && !cosmology.redshift)
    throw InputError("these particles state no redshift; set cosmology.redshift");
  if (start.scale_factor == 0) start.scale_factor = 1 / (1 + *cosmology.redshift);
  fit_hubble_constant(scene, start);
  const Expansion expansion(scene);
  std::ignore = expansion.at_scale(1);  // throws if the universe never reaches a = 1
  try {
    if (std::abs(expansion.at_time(start.time).scale_factor / start.scale_factor - 1) < 1e-10) return;
  } catch (const Failure&) {
    // The snapshot's time is not a possible age of this universe, so it is replaced below.
  }
  const double age = expansion.at_scale(start.scale_factor).time;
  if (start.particles.optional_columns.contains("birth_time")) {
    for (double& birth : start.particles.optional_columns["birth_time"]) birth += age - start.time;
  }
  relabel_time(start, age);
}

double age_at_redshift(const Scene& scene, double redshift) {
  if (!scene.cosmology.expands())
    throw InputError("space does not expand here, so it has no redshift; set cosmology.omega_matter");
  return Expansion(scene).at_scale(1 / (1 + redshift)).time;
}

std::optional<std::string> density_warning(const Scene& scene, const Particles& particles) {
  const double ratio = mass_over_expected(scene, particles);
  if (std::abs(ratio - 1) < 0.01) return std::nullopt;
  return fmt::format(
      "the particles have {:.4g} times the mass that cosmology.omega_matter = {:g} gives the box, so "
      "structure will grow too {}; check it, cosmology.{}, periodic and the masses",
      ratio, scene.cosmology.omega_matter, ratio > 1 ? "fast" : "slowly",
      scene.units == UnitSystem::n_body ? "hubble_rate" : "hubble");
}

void require_plausible_density(const Scene& scene, const Snapshot& start) {
  // A box may lack its baryons, but no more than that. Massless particles were made so on purpose.
  constexpr double kMaxRatio = 1.5;
  if (!scene.cosmology.expands() || !start.extras || start.solver || scene.gravitational_constant ||
      std::ranges::count(start.particles.mass, 0.0) > 0)
    return;
  const double ratio = mass_over_expected(scene, start.particles);
  if (ratio < kMaxRatio && ratio > 1 / kMaxRatio) return;
  throw InputError(
      "{}. Either it is not the whole box, or its units are others; set G = {:g} to run it as it is",
      density_warning(scene, start.particles).value_or(""), scene.gravity());
}

models::LinearSpectrum linear_spectrum_of(const Scene& scene) {
  const Cosmology& cosmology = scene.cosmology;
  try {
    if (cosmology.spectrum.empty()) return {cosmology, {}};
    io::SpectrumTable table = io::read_spectrum(cosmology.spectrum, cosmology.h());
    if (table.redshift != 0 && cosmology.expands()) {
      const double growth = Expansion(scene).growth_from(1 / (1 + table.redshift));
      for (glm::dvec2& row : table.rows) row.y *= square(growth);
    }
    return {cosmology, table.rows};
  } catch (const InputError& error) {
    throw InputError("{}{}", cosmology.spectrum.empty() ? "" : "cosmology.spectrum: ", error.what());
  }
}

}  // namespace sombrero
