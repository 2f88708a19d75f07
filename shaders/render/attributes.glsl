// A particle as a vertex, with the members of its Style.
#include "render/render_layout.glsl.h"

layout(location = kBodyAttribute) in vec4 body;
layout(location = kTintAttribute) in vec4 tint;
layout(location = kLightAttribute) in float light;
layout(location = kTraitsAttribute) in vec4 traits;
layout(location = kQuantityAttribute) in vec3 quantity;  // the velocity, or the shaded quantity of shade.glsl

bool is_left_out() { return int(255.0 * tint.a + 0.5) == kLeftOut; }
bool is_true_star() { return int(255.0 * tint.a + 0.5) == kTrueStar; }
