// A particle as a vertex; render/appearance.h has its Style.
layout(location = 0) in vec4 body;
layout(location = 1) in vec4 tint;      // linear colour; alpha is how far it stands out as a point
layout(location = 2) in float light;    // its part of all the light, or of all the dust
layout(location = 3) in float paint;    // how well paint covers it
layout(location = 4) in vec3 quantity;  // see shade.glsl
