#include "render/render_layout.glsl.h"

in vec2 uv;
layout(binding = kQuadSampler) uniform sampler2D image;
layout(location = 0) out vec4 colour;

void main() { colour = texture(image, uv); }
