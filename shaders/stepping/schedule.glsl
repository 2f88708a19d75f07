// The block schedule on the device (Hayli 1967; McMillan 1986). A particle at level k takes 2^k equal steps in an interval.
#include "compute/active_set.glsl"
#include "stepping/leapfrog_layout.glsl.h"

layout(std430, binding = kScheduleBuffer) restrict buffer Levels { Schedule schedule; };
uniform float weights[kWeightTerms];  // in Newton's form, on equally spaced times from 0 to 1

const uint TICKS = 1u << kDeepestLevel;
const int RANK_BITS = 27;  // a ticket holds a row's level, and below it the row's rank among those that join that level

float fraction_of(uint tick) { return float(tick) * (1.0 / float(TICKS)); }

// The tick at which a step of this level next ends.
uint next_end(uint tick, int level) { return (tick | ((TICKS >> level) - 1u)) + 1u; }

// The weight of gravity in an expanding universe, as ExpansionFactors::weight_at().
float weight_at(float time) {
  float weight = 0.0;
  for (int k = kWeightTerms - 1; k >= 0; --k) weight = weights[k] + (time - float(k) / float(kWeightTerms - 1)) * weight;
  return weight;
}
