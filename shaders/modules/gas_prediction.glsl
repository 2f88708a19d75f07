// A gas particle during its step. The gas array keeps the energy with which the step began, and the opening kick is
// applied as it is read, so a woken particle has nothing to take back.
#include "compute/active_set.glsl"
#include "modules/gas_tree.glsl"
#include "modules/sph/sph_formulas.glsl.h"

uniform int dimensions;
uniform int is_isothermal;
uniform int conducts;
uniform float gamma;
uniform float courant;
uniform float min_support;
uniform float max_support;
uniform float jeans_factor;

SphParameters parameters() {
#ifdef DIM
  const int dimensions = DIM;
#endif
  return SphParameters(dimensions, PERIODIC, is_isothermal, conducts, gamma, courant, min_support, max_support, jeans_factor,
                       clock.flow_rate, clock.flow_change);
}

struct Path {
  vec4 start, velocity, gravity;  // as in PathPlane
};

Path path_of(uint slot) { return Path(path_at(kStartPlane, slot), path_at(kVelocityPlane, slot), path_at(kGravityPlane, slot)); }
bool is_gas(Path path) { return path.velocity.w > 0.0; }
bool is_active(Path path) { return is_gas(path) && path.gravity.w == clock.now; }
float age_of(Path path) { return time_since(path.start.w); }
float half_step_of(Path path) { return 0.5 * clock.duration * (path.gravity.w - path.start.w); }
float kicked_energy(GasParticle particle, Path path) { return heated(particle.energy, particle.heating, half_step_of(path)); }

// `density_age` is the time since the particle's support and density were found.
PairSide predicted(GasParticle particle, Path path, float density_age) {
  SphParameters p = parameters();
  float since_kick = age_of(path) - half_step_of(path);
  vec3 velocity = predicted_velocity(path.velocity.xyz, clock.weight * path.gravity.xyz + particle.acceleration, since_kick);
  float energy = heated(kicked_energy(particle, path), particle.heating, since_kick);
  float support = predicted_support(p, particle.support, particle.divergence, density_age);
  float density = predicted_density(particle.density, particle.divergence, density_age);
  float p_over_rho = pressure_over_density(p, energy, density, support);
  return PairSide(velocity, particle.mass, 1.0 / support, p_over_rho / density, density, sound_speed_of(p, p_over_rho), energy,
                  particle.correction, particle.viscosity, particle.compression, particle.conduction, particle.wanted_step);
}
