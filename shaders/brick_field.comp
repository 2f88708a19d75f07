// variants: DIM=2,3
// One group a refined brick: blurs the mass around it twice, takes the gradient, adds the parent's field,
// keeps the sum for refined children, and lets its own particles read it.
#include "threads.glsl"
#include "particles.glsl"
#include "bricks.glsl"
#include "brick_tiles.glsl"

const int THREADS = int(GROUP_SIZE);
const int NARROW_RADIUS = 4;
const int WIDE_RADIUS = 6;
const int BLURRED = SIDE + 4;  // the gradient reaches two nodes past the tile
const int SOURCE = BLURRED + 2 * WIDE_RADIUS;
const int BLURRED_NODES = BLURRED * BLURRED * (DIM == 3 ? BLURRED : 1);

// A thread keeps OWNED blurred nodes in registers, STRIDE apart: in 3D, a column along z.
const int STRIDE = DIM == 3 ? BLURRED * BLURRED : THREADS;
const int OWNED = (BLURRED_NODES + STRIDE - 1) / STRIDE;

// Shared memory is small, so it is used twice: for one plane of the source and its rows blurred along x;
// then for the summed blurs and the four components of the field.
const int NARROW_ROWS = SOURCE * SOURCE;
const int WIDE_ROWS = NARROW_ROWS + SOURCE * BLURRED;
const int FIELD = BLURRED_NODES;
shared float work[DIM == 3 ? FIELD + 4 * NODES : WIDE_ROWS + SOURCE * BLURRED];
shared int neighbours[SLOTS];

uniform float narrow_taps[WIDE_RADIUS + 2];  // from the centre outwards, ending in zero
uniform float wide_taps[WIDE_RADIUS + 2];
uniform vec2 slope_taps;
uniform vec3 weights;  // narrow, wide, and narrow for particles that read here
uniform float self_potential;
uniform float potential_offset;

// Tiles overlap by two nodes, so up to two of them along each axis hold a share.
float source_at(ivec3 node) {
  ivec3 from_left = node + (CELLS - WIDE_RADIUS - 2);
  if (DIM == 2) from_left.z = 0;
  ivec3 tile = min(from_left / CELLS, 2);
  ivec3 last = ivec3(lessThan(from_left - tile * CELLS, ivec3(2))) * min(tile, 1);
  float sum = 0.0;
  for (int z = 0; z <= last.z; ++z) {
    for (int y = 0; y <= last.y; ++y) {
      for (int x = 0; x <= last.x; ++x) {
        ivec3 holder = tile - ivec3(x, y, z);
        int brick = neighbours[index_of(holder, 3)];
        if (brick != NO_BRICK) sum += masses[brick * NODES + index_of(from_left - holder * CELLS, SIDE)];
      }
    }
  }
  return sum;
}

void blur_plane_along_x(int me, int z) {
  for (int i = me; i < SOURCE * SOURCE; i += THREADS) work[i] = source_at(ivec3(i % SOURCE, i / SOURCE, z));
  SYNC_GROUP;
  for (int i = me; i < SOURCE * BLURRED; i += THREADS) {
    int centre = i / BLURRED * SOURCE + i % BLURRED + WIDE_RADIUS;
    vec2 sum = work[centre] * vec2(narrow_taps[0], wide_taps[0]);
    for (int k = 1; k <= WIDE_RADIUS; ++k) sum += (work[centre - k] + work[centre + k]) * vec2(narrow_taps[k], wide_taps[k]);
    work[NARROW_ROWS + i] = sum.x;
    work[WIDE_ROWS + i] = sum.y;
  }
  SYNC_GROUP;
}

vec2 blur_along_y(int node) {
  int centre = min(node, BLURRED * BLURRED - 1) + WIDE_RADIUS * BLURRED;
  vec2 sum = vec2(0);
  for (int k = -NARROW_RADIUS; k <= NARROW_RADIUS; ++k) sum.x += narrow_taps[abs(k)] * work[NARROW_ROWS + centre + k * BLURRED];
  for (int k = -WIDE_RADIUS; k <= WIDE_RADIUS; ++k) sum.y += wide_taps[abs(k)] * work[WIDE_ROWS + centre + k * BLURRED];
  return sum;
}

// The parent's field is the same function on this brick's nodes.
vec4 inherited(uint b, ivec3 node) {
  if (level == 0) return fields[index_of(node, SIDE)];
  int parent = bricks[bricks[b].parent].field * NODES;
  ivec3 first = node / 2 + octant_bits(bricks[b].octant) * (CELLS / 2);
  vec3 second = 0.25 + 0.5 * vec3(node & 1);
  if (DIM == 2) second.z = 0.0;
  vec4 sum = vec4(0);
  for (int o = 0; o < OCTANTS; ++o) {
    vec3 weight = mix(1.0 - second, second, vec3(octant_bits(o)));
    sum += weight.x * weight.y * weight.z * fields[parent + index_of(first + octant_bits(o), SIDE)];
  }
  return sum;
}

float slope(int centre, int stride) {
  return slope_taps.x * (work[centre + stride] - work[centre - stride]) +
         slope_taps.y * (work[centre + 2 * stride] - work[centre - 2 * stride]);
}

vec4 field_at(uint b, int index) {
  ivec3 node = node_at(index, SIDE);
  int centre = index_of(node + ivec3(2, 2, DIM == 3 ? 2 : 0), BLURRED);
  vec4 own = vec4(slope(centre, 1), slope(centre, BLURRED), 0, -work[centre]);
#if DIM == 3
  own.z = slope(centre, BLURRED * BLURRED);
#endif
  return own + inherited(b, node);
}

void share_blurs(int me, vec2 blurs[OWNED], vec2 blur_weights) {
  SYNC_GROUP;
  for (int k = 0; k < OWNED; ++k) {
    if (me < STRIDE && me + k * STRIDE < BLURRED_NODES) work[me + k * STRIDE] = dot(blurs[k], blur_weights);
  }
  SYNC_GROUP;
}

void read_field(uint particle) {
  vec4 body = bodies[particle];
  Cloud cloud = cloud_in_brick(body.xyz);
  vec4 sum = vec4(0, 0, 0, potential_offset - body.w * self_potential);
  FOR_CLOUD(x, y, z) {
    int at = FIELD + index_of(cloud.cell + ivec3(x, y, z), SIDE);
    sum += CLOUD_WEIGHT(cloud, x, y, z) * vec4(work[at], work[at + NODES], work[at + 2 * NODES], work[at + 3 * NODES]);
  }
  forces[particle] = sum;
}

void main() {
  uint b = levels[level].begin + group_index();
  if (b >= levels[level].end || bricks[b].refined == 0u) return;
  int me = int(gl_LocalInvocationIndex);
  if (me < SLOTS) neighbours[me] = bricks[b].neighbour[me];
  SYNC_GROUP;

  vec2 blurs[OWNED];  // narrow, wide
#if DIM == 3
  for (int k = 0; k < OWNED; ++k) blurs[k] = vec2(0);
  for (int z = 0; z < SOURCE; ++z) {
    blur_plane_along_x(me, z);
    vec2 plane = blur_along_y(me);
    for (int k = 0; k < OWNED; ++k) {
      int apart = min(abs(z - WIDE_RADIUS - k), WIDE_RADIUS + 1);
      blurs[k] += plane * vec2(narrow_taps[apart], wide_taps[apart]);
    }
  }
#else
  blur_plane_along_x(me, 0);
  for (int k = 0; k < OWNED; ++k) blurs[k] = blur_along_y(me + k * STRIDE);
#endif

  int kept = bricks[b].field;
  if (kept != NO_BRICK && !is_deepest()) {
    share_blurs(me, blurs, weights.xy);
    for (int i = me; i < NODES; i += THREADS) fields[kept * NODES + i] = field_at(b, i);
  }

  uint readers = is_deepest() ? bricks[b].total : bricks[b].readers;
  if (readers == 0u) return;
  share_blurs(me, blurs, weights.zy);
  for (int i = me; i < NODES; i += THREADS) {
    vec4 value = field_at(b, i);
    for (int k = 0; k < 4; ++k) work[FIELD + k * NODES + i] = value[k];
  }
  SYNC_GROUP;
  for (uint k = uint(me); k < readers; k += GROUP_SIZE) read_field(order[bricks[b].begin + k]);
}
