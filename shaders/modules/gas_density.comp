// variants: DIM=2,3 PERIODIC=0,1 WIDE=0,1
// The support, the density and the viscosity's switches of each active particle, by modules/sph/sph_formulas.glsl.h.
#include "modules/gpu/device_layout.glsl.h"
#if WIDE
#define THREADS kWideThreads
#else
#define THREADS kBoxWidth
#endif
#include "modules/gas_prediction.glsl"

struct Neighbour {
  vec3 position;
  float mass;
  vec3 velocity;
};
#define Sums DensitySums
Sums sums;

#include "modules/gas_sums.glsl"

Neighbour own;
float inverse_support;

Neighbour neighbour_at(uint slot, Path path, vec3 position) {
  PairSide side = predicted(particle_at(slot), path, 0.0);
  return Neighbour(position, side.mass, side.velocity);
}

void add_neighbour(Neighbour other) {
  sums = add_density_pair(parameters(), sums, inverse_support, nearest_image(own.position - other.position), own.velocity - other.velocity, other.mass);
}

Sums merged(Sums a, Sums b) {
  return Sums(a.weight + b.weight, a.slope + b.slope, a.mass_weight + b.mass_weight, a.mass_slope + b.mass_slope, a.divergence + b.divergence,
              a.curl + b.curl);
}

// The force pass must find the particle from anywhere within its new support. Other groups are reading the velocity in
// the same texel, which does not change.
void set_reach(uint slot, Path path, float support) {
  imageStore(paths, texel_of(kVelocityPlane, slot), vec4(path.velocity.xyz, support));
  uint bits = floatBitsToUint(support);
  for (int level = 0; level <= top_level() && support > path.velocity.w; ++level) {
    if (atomicMax(boxes[first_box_of(level) + (slot >> (5 * level + 5))].reach_bits, bits) >= bits) break;
  }
}

void record(uint slot, SupportSolver solver) {
  SphParameters p = parameters();
  Path path = path_of(slot);
  GasParticle particle = particle_at(slot);
  float sound_speed = predicted(particle, path, age_of(path)).sound_speed;
  DensityResult found = finish_density(p, solver, sums);
  particle.viscosity = switched_viscosity(p, found, particle.viscosity, particle.divergence, sound_speed, age_of(path));
  particle.compression = compression_of(p, found, sound_speed);
  particle.support = found.support;
  particle.density = found.density;
  particle.correction = found.correction;
  particle.divergence = found.divergence;
  set_density_members(slot, particle);
  set_reach(slot, path, found.support);
}

void main() {
  if (has_no_work(kWideDensities)) return;
  uint slot = own_slot();
  Path path = path_of(slot);
  bool is_due = is_active(path);
  own = neighbour_at(slot, path, position_on(path.start, path.velocity));
  GasParticle particle = particle_at(slot);
  SupportSolver solver = start_support(predicted_support(parameters(), particle.support, particle.divergence, age_of(path)));
  solver.has_converged = !is_due;
  bool is_complete = true;
  for (int tries = 1; is_complete && set_spheres(!solver.has_converged, own.position, solver.support); ++tries) {
    if (!solver.has_converged) sums = Sums(0.0, 0.0, 0.0, 0.0, 0.0, vec3(0));
    inverse_support = 1.0 / solver.support;
    is_complete = sum_neighbours(false);
    if (is_complete && !solver.has_converged) solver = improve_support(parameters(), solver, sums, tries == kMaxSupportTries);
  }
  if (!is_due || !is_owner()) return;
  if (solver.has_converged) {
    record(slot, solver);
  } else {
    leave_to_wide_pass(kWideDensities, slot);
  }
}
