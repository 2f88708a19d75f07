#include "scene/combinations.h"

#include "scene/analytic_field.h"
#include "scene/encounter_settings.h"
#include "scene/individual_stars.h"
#include "scene/module_declaration.h"
#include "scene/sprayed_streams.h"
#include "scene/test_particles.h"
#include "sombrero/core/errors.h"
#include "sombrero/core/setting_text.h"

namespace sombrero {
namespace {

/// Returns a check that throws if its condition holds. `message` takes what is refused, and the remedy.
auto refusal(std::string_view message) {
  return [message](bool holds, std::string_view what, std::string_view fix) {
    if (holds) throw InputError(fmt::runtime(message), what, fix);
  };
}

void check_encounters(const Scene& scene, bool has_rigid_halos) {
  const std::string message =
      fmt::format("the integrator {} cannot run {{}}; {{}}, or use leapfrog", name_of(scene.integrator));
  const auto refuse_if = refusal(message);
  refuse_if(scene.device == Device::gpu, "on the GPU", "set device to cpu");
  refuse_if(scene.method == Method::blur_classic || scene.method == Method::central,
            fmt::format("with the method {}", name_of(scene.method)), "set method to direct");
  refuse_if(scene.periodic > 0, "in a periodic box", "set periodic to 0");
  refuse_if(scene.power != 2, "with another power than Newton's", "set power to 2");
  refuse_if(scene.drag > 0, "with drag", "set drag to 0");
  if (scene.integrator == Integrator::hermite) {
    refuse_if(has_rigid_halos, "with a rigid halo or a host that recoils", "set integrator to hybrid");
    return;
  }
  refuse_if(scene.stepping == Stepping::fixed, "with stepping = fixed", "set stepping to individual");
  refuse_if(scene.method == Method::blur && (!scene.close_pairs || scene.refinement == 0),
            "with a blur that leaves out close pairs", "set close_pairs to true and refinement to 1");
}

/// Relativity, collisions and primordial binaries need an integrator that follows close encounters.
void check_real_bodies(const Scene& scene) {
  if (scene.relativity == true && !speed_of_light_in(scene))
    throw InputError(
        "relativity needs the speed of light, which n-body units do not have; give speed_of_light");
  if (scene.integrator == Integrator::automatic ||
      (scene.follows_encounters() && scene.stepping != Stepping::fixed))
    return;
  const auto refuse_if = [&](bool is_asked, std::string_view key, std::string_view off) {
    if (!is_asked) return;
    throw InputError(
        "{0} cannot be followed by the integrator {1}{2}{3}; use hermite or hybrid with individual steps, or "
        "set {0} to {4}",
        key, name_of(scene.integrator), scene.follows_encounters() ? " with fixed steps" : "",
        scene.device == Device::gpu ? " on the GPU" : "", off);
  };
  const bool has_radii = std::ranges::any_of(scene.bodies, [](const Body& body) { return body.radius > 0; });
  refuse_if(scene.relativity == true, "relativity", "false");
  refuse_if(scene.collisions.value_or(has_radii), "collisions", "false");
  for (std::size_t i = 0; i < scene.galaxies.size(); ++i)
    refuse_if(has_primordial_binaries(scene.galaxies[i]), fmt::format("galaxy.{}.stars.binaries", i + 1),
              "0");
}

/// One step of an orbit must fit into a shader's registers, and the loop iterations that an invocation may
/// take.
bool is_too_detailed_for_a_shader(const Scene& scene) {
  constexpr std::size_t kMostPotentials = 66;
  return scene.potentials.size() > kMostPotentials ||
         std::ranges::count(scene.potentials, PotentialKind::multipole, &AnalyticPotential::kind) > 0;
}

void check_rkn8(const Scene& scene, bool has_free_hosts) {
  const auto refuse_if = refusal("the integrator rkn8 cannot run {}; {}, or use leapfrog");
  refuse_if(scene.method == Method::blur_classic || scene.method == Method::central,
            fmt::format("with the method {}", name_of(scene.method)), "set method to direct");
  refuse_if(scene.periodic > 0, "in a periodic box", "set periodic to 0");
  refuse_if(scene.drag > 0, "with drag", "set drag to 0");
  refuse_if(scene.external != nullptr, "with an external field", "put a [[potential]] in its place");
  if (scene.device != Device::gpu) return;
  refuse_if(has_free_hosts, "on the GPU with a rigid halo or a host that recoils", "set device to cpu");
  refuse_if(is_too_detailed_for_a_shader(scene), "on the GPU with a multipole, or with so many potentials",
            "set device to cpu");
  refuse_if(step_tolerance_of(scene, Device::gpu) < kFloat32OrbitTolerance,
            fmt::format("on the GPU, which has only float32, with a step_tolerance under {:g}",
                        kFloat32OrbitTolerance),
            "set device to cpu");
}

void check_external_field(const Scene& scene) {
  const auto refuse_if = refusal("an external field cannot be used {}; {}");
  refuse_if(scene.device == Device::gpu, "on the GPU", "set device to cpu");
  refuse_if(scene.periodic > 0, "in a periodic box", "set periodic to 0");
  refuse_if(scene.integrator == Integrator::hermite, "with the integrator hermite",
            "use leapfrog, or a [[potential]] in its place");
  refuse_if(scene.friction == true, "with friction, which needs the host's density",
            "use a [[potential]] in its place");
}

void check_expansion(const Scene& scene, bool has_rigid_halos) {
  const auto refuse_if = refusal("space cannot expand {}, as cosmology.omega_matter asks; {}");
  refuse_if(scene.periodic == 0, "without a periodic box", "give periodic a side");
  refuse_if(scene.dimensions != 3, "in 2D", "set dimensions to 3");
  refuse_if(!scene.uses_leapfrog(), fmt::format("with the integrator {}", name_of(scene.integrator)),
            "use leapfrog");
  refuse_if(scene.method == Method::blur_classic || scene.method == Method::central,
            fmt::format("with the method {}", name_of(scene.method)), "use direct, tree or blur");
  refuse_if(scene.power != 2, "with another power than Newton's", "set power to 2");
  refuse_if(scene.gravity() == 0, "with G = 0", "set G to auto");
  refuse_if(scene.drag > 0, "with drag", "set drag to 0");
  refuse_if(scene.field != Vec3(0), "with a uniform field", "set field to 0,0,0");
  refuse_if(scene.friction == true, "with friction", "set friction to false");
  refuse_if(!scene.potentials.empty(), "with a [[potential]]", "take that out");
  refuse_if(scene.age > 0, "from an age before today", "set age to 0, and give cosmology.redshift");
  refuse_if(scene.start_time.has_value(), "from a start_time, since its time is the universe's age",
            "give cosmology.redshift");
  refuse_if(scene.external != nullptr, "with an external field", "take that out");
  refuse_if(has_rigid_halos, "with a rigid halo", "set galaxy.halo.mode to live");
  refuse_if(scene.gas.flows() && scene.gas.model != GasModel::adiabatic,
            fmt::format("with gas.model = {}", kGasModelNames[static_cast<std::size_t>(scene.gas.model)]),
            "use adiabatic");
  if (scene.cosmology.omega_matter < 1e-3)
    throw InputError("cosmology.omega_matter must be 0, or at least 0.001");
  if (scene.cosmology.hubble_rate && scene.units != UnitSystem::n_body)
    throw InputError("cosmology.hubble_rate is for n-body units; set it to auto, and give cosmology.hubble");
}

}  // namespace

Device allowed_device(const Scene& scene, bool has_free_hosts) {
  // Unsoftened bodies need individual steps in float64, and so do orbits at a fine tolerance.
  const bool needs_float64 = scene.integrator == Integrator::rkn8
                                 ? step_tolerance_of(scene, Device::cpu) < kFloat32OrbitTolerance ||
                                       has_free_hosts || is_too_detailed_for_a_shader(scene)
                                 : scene.stepping == Stepping::individual && scene.softening == 0;
  const bool prefers_cpu = scene.device == Device::automatic && needs_float64;
  const bool needs_cpu = scene.follows_encounters() || scene.external || will_lose_mass(scene) ||
                         has_spray(scene) || std::ranges::any_of(scene.galaxies, has_primordial_binaries);
  return prefers_cpu || needs_cpu ? Device::cpu : scene.device;
}

bool allows_integrator(const Scene& scene, Integrator integrator, bool has_rigid_halos) {
  try {
    Scene trial = scene;
    trial.integrator = integrator;
    require_compatible(trial, has_rigid_halos);
    return true;
  } catch (const InputError&) {
    return false;
  }
}

void require_compatible(const Scene& scene, bool has_rigid_halos) {
  if (scene.cosmology.expands()) check_expansion(scene, has_rigid_halos);
  for (std::size_t i = 0; i < scene.potentials.size(); ++i)
    check_potential(scene.potentials[i], fmt::format("potential.{}", i + 1), scene);
  if (scene.follows_encounters()) check_encounters(scene, has_rigid_halos);
  check_real_bodies(scene);
  if (scene.integrator == Integrator::rkn8) check_rkn8(scene, has_rigid_halos);
  for (const ModuleDeclaration& module : module_declarations()) {
    if (module.check != nullptr && module.is_on(scene)) module.check(scene);
  }
  if (scene.external) check_external_field(scene);
}

}  // namespace sombrero
