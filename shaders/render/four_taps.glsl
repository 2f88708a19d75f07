// The mean of four bilinear taps, `texels` away along each axis. Their square footprints add up to a rounder
// one.
vec4 mean_around(sampler2D image, vec2 uv, float texels) {
  vec2 right = vec2(texels / float(textureSize(image, 0).x), 0);
  vec2 up = vec2(0, texels / float(textureSize(image, 0).y));
  return 0.25 * (textureLod(image, uv + right, 0.0) + textureLod(image, uv - right, 0.0) +
                 textureLod(image, uv + up, 0.0) + textureLod(image, uv - up, 0.0));
}
