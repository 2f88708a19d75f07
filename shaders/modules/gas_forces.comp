// variants: DIM=2,3 PERIODIC=0,1 WIDE=0,1
// The acceleration, the heating and the wanted step of each active particle, by modules/sph/sph_formulas.glsl.h. It then
// limits the steps of its neighbours (Saitoh and Makino 2009).
#include "modules/gpu/device_layout.glsl.h"
#if WIDE
#define THREADS kWideThreads
#else
#define THREADS kBoxWidth
#endif
#include "modules/gas_prediction.glsl"

struct Neighbour {
  vec3 position;
  PairSide side;
};
struct Sums {
  ForceSums forces;
  float longest_step;  // that a neighbour wants
};
Sums sums;

#include "modules/gas_sums.glsl"

layout(binding = kResultsImage, rgba32f) uniform restrict writeonly imageBuffer results;

shared float allowed_steps[kBoxWidth];  // for each sphere's neighbours
Neighbour own;

Neighbour neighbour_at(uint slot, Path path, vec3 position) {
  return Neighbour(position, predicted(particle_at(slot), path, is_active(path) ? 0.0 : age_of(path)));
}

void add_neighbour(Neighbour other) {
  sums.forces = add_force_pair(parameters(), sums.forces, own.side, other.side, nearest_image(own.position - other.position));
  sums.longest_step = max(sums.longest_step, other.side.wanted_step);
}

Sums merged(Sums first, Sums second) {
  ForceSums a = first.forces, b = second.forces;
  return Sums(ForceSums(a.acceleration + b.acceleration, a.heating + b.heating, a.viscous_virial + b.viscous_virial, a.curvature + b.curvature,
                        max(a.signal_speed, b.signal_speed), max(a.max_viscosity, b.max_viscosity), min(a.shortest_step, b.shortest_step)),
              max(first.longest_step, second.longest_step));
}

void limit_step(uint slot) {
  Path path = path_of(slot);
  if (!is_gas(path)) return;
  Neighbour other = neighbour_at(slot, path, position_on(path.start, path.velocity));
  float limit = other.side.wanted_step;
  for (uint near = spheres_near(other.position, 1.0 / other.side.inverse_support); near != 0u; near &= near - 1u)
    limit = min(limit, allowed_steps[findLSB(near)]);
  if (!(limit < other.side.wanted_step)) return;
  imageAtomicMin(words, texel_of(kLimitPlane, slot), floatBitsToUint(limit));
  queue_for_refit(0, slot / WIDTH);
}

void limit_neighbours() {
  begin_walk(true);
  for (uint slot; next_slot(slot);) {
    if (slot != NO_SLOT) limit_step(slot);
  }
}

void main() {
  if (has_no_work(kWideForces)) return;
  uint slot = own_slot();
  Path path = path_of(slot);
  bool is_due = is_active(path);
  own = neighbour_at(slot, path, position_on(path.start, path.velocity));
  sums = Sums(ForceSums(vec3(0), 0.0, 0.0, 0.0, 0.0, 0.0, kLongestStep), 0.0);
  set_spheres(is_due, own.position, 1.0 / own.side.inverse_support);
  bool is_complete = sum_neighbours(true);
  if (is_due && !is_complete) leave_to_wide_pass(kWideForces, slot);

  SphParameters p = parameters();
  GasParticle particle = particle_at(slot);
  ForceSums found = finish_forces(p, sums.forces);
  float wanted_step = wanted_step_of(p, found, particle.support, particle.divergence);
  bool has_result = is_due && is_complete;
  if (has_result && is_owner()) {
    float conduction = switched_conduction(p, found, particle.conduction, particle.support, own.side.energy, age_of(path_of(slot)));
    imageStore(results, texel_of(kForcePlane, slot), vec4(found.acceleration, wanted_step));
    imageStore(results, texel_of(kHeatingPlane, slot), vec4(found.heating, conduction, found.viscous_virial, 0));
    allowed_steps[gl_LocalInvocationIndex] = kStepRatio * wanted_step;
  }
  if (set_spheres(has_result && sums.longest_step > kStepRatio * wanted_step, own.position, particle.support)) limit_neighbours();
}
