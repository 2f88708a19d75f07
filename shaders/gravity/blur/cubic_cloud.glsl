// A particle's cloud (Hockney and Eastwood 1981) is a cubic B-spline on four nodes along each axis, from node `cell`
// on. At t cells from a node:   B(t) = 2/3 - t^2 + t^3 / 2 for t < 1, and (2 - t)^3 / 6 for t < 2.
struct Cloud {
  ivec3 cell;
  vec4 along_x;
  vec4 along_y;
  vec4 along_z;
};

const int CLOUD_DEPTH = DIM == 3 ? 4 : 1;

vec4 spline_weights(float right) {
  vec2 t = vec2(right, 1.0 - right);
  vec2 inner = t * t * (0.5 * t - 1.0) + 2.0 / 3.0;
  vec2 outer = t * t * t / 6.0;
  return vec4(outer.y, inner, outer.x);
}

// A particle's cloud within its brick, on the level with this inverse cell size. Scaling by a power of two is exact, so
// this agrees with the sort at any depth.
Cloud cloud_in_brick(vec3 position, int brick_level, float inverse_cell) {
  precise vec3 in_bricks = position * (inverse_cell / float(CELLS));
  precise vec3 coordinate = (brick_level == 0 ? in_bricks + 0.5 : in_bricks - floor(in_bricks)) * float(CELLS);
  ivec3 cell = clamp(ivec3(coordinate), 0, CELLS - 1);
  vec3 right = coordinate - vec3(cell);
#if DIM == 3
  return Cloud(cell, spline_weights(right.x), spline_weights(right.y), spline_weights(right.z));
#else
  return Cloud(ivec3(cell.xy, 0), spline_weights(right.x), spline_weights(right.y), vec4(1));
#endif
}
