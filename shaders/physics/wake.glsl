// How a module's shaders tell the leapfrog to shorten steps that are under way. This uses one storage block.
#include "compute/active_set.glsl"

layout(std430, binding = kWakeBuffer) restrict buffer Wakes {
  uvec4 woken;  // these two are a WakeHeader
  uint diverged;
  uint wake_words[];
};

// Shortens an inactive particle's step to at most `longest`, which is positive. Any number of threads may call this for
// the same row, and the shortest request holds. It is ignored for an active particle.
void wake(uint row, float longest) {
  if (gravity_of(row).w == clock.now) return;
  if (atomicMin(wake_words[row], floatBitsToUint(longest)) != kNoRow) return;
  uint k;
  APPEND(woken, k);
  wake_words[clock.rows + k] = row;
}

// Makes the step fail, as one does whose state is no longer finite.
void report_divergence() { diverged = 1u; }
