// variants: STAGE=CLEAR,GATHER,SCATTER
// The steps before and after one SofteningPass (gravity/blur/softening_passes.h). CLEAR zeroes the forces, GATHER
// copies the pass's bodies in its own unit of mass, and SCATTER adds the pass's results to the targets' forces.
#include "compute/threads.glsl"
#include "compute/particles.glsl"
#include "gravity/blur/gpu/pass_layout.glsl.h"

layout(binding = kPassRowsImage, r32ui) uniform restrict readonly uimageBuffer rows;
layout(binding = kPassRecordsImage, rgba32f) uniform restrict imageBuffer records;
uniform uint first_source;
uniform float scale;

void main() {
  uint k = thread_index();
  if (k >= count) return;
#if STAGE == CLEAR
  set_force(k, vec4(0));
#elif STAGE == GATHER
  vec4 body = body_at(imageLoad(rows, int(k)).x);
  imageStore(records, int(k), vec4(body.xyz, k < first_source ? 0.0 : body.w * scale));
#else
  uint row = imageLoad(rows, int(k)).x;
  set_force(row, force_at(row) + scale * imageLoad(records, int(k)));
#endif
}
