// Hashes an index to four independent pseudo-random numbers in (0, 1).
vec4 hash4(uint index) {
  uvec4 bits = (4u * index + uvec4(1, 2, 3, 4)) * 0x9E3779B1u;
  bits = (bits ^ (bits >> 15)) * 0x85EBCA77u;
  bits = (bits ^ (bits >> 13)) * 0xC2B2AE3Du;
  return (vec4((bits ^ (bits >> 16)) >> 9) + 0.5) / 8388608.0;
}
