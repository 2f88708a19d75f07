// Downsamples one level of the light pyramid to the next coarser one.
#include "render/four_taps.glsl"
#include "render/render_layout.glsl.h"

in vec2 uv;
layout(binding = kSmoothSampler) uniform sampler2D images[3];
layout(location = 0) out vec4 means[3];

void main() {
  means[0] = mean_around(images[0], uv, 1.0);
  means[1] = mean_around(images[1], uv, 1.0);
  means[2] = textureLod(images[2], uv, 0.0);  // only their ratios are used, so a cheaper filter is enough
}
