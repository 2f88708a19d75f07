// One level down the light's pyramid. Four bilinear taps make the (1, 3, 3, 1) filter on both axes.
in vec2 uv;
layout(binding = 0) uniform sampler2D first;
layout(binding = 1) uniform sampler2D second;
layout(location = 0) out vec4 first_mean;
layout(location = 1) out vec4 second_mean;

vec4 mean_of(sampler2D image) {
  vec2 reach = 0.75 / vec2(textureSize(image, 0));
  return 0.25 * (textureLod(image, uv + reach, 0.0) + textureLod(image, uv - reach, 0.0) +
                 textureLod(image, uv + vec2(reach.x, -reach.y), 0.0) + textureLod(image, uv - vec2(reach.x, -reach.y), 0.0));
}

void main() {
  first_mean = mean_of(first);
  second_mean = mean_of(second);
}
