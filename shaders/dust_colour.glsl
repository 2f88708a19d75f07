// Dust takes more blue than red.
vec3 transmitted(float optical_depth) { return exp(-optical_depth * vec3(0.78, 1.0, 1.3)); }
