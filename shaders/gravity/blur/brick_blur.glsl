// One level's two separable blurs of the mass around a brick, and their gradient, in a group's shared memory.
// With * the convolution along every axis in turn, and the taps and weights of gravity/blur/pyramid.h:
//   depth = narrow (kNarrowTaps * mass) + wide (kWideTaps * mass),   Phi = -depth,
//   a_i = sum over k = 1, 2 of kGradientTaps[k - 1] (depth_(i+k) - depth_(i-k)) / cell, along each axis.
// These are two terms of the force law's sum of Gaussians (Beylkin and Monzon 2005).

const int BLURRED = SIDE + 2 * kGradientRadius;  // the gradient's stencil extends past the tile
const int SOURCE = BLURRED + 2 * kWideRadius;

// A thread keeps OWNED blurred nodes in registers: in 3D a column along z, and in 2D every THREADS'th.
const int OWNED = DIM == 3 ? BLURRED : (BLURRED * BLURRED + THREADS - 1) / THREADS;

// Shared memory holds the field's components, followed by the weighted blurs whose gradient it is. Until the blurs are
// known, their space holds one source plane and its rows blurred along x. In 2D the field's space is reused too.
const int DEPTHS = (DIM + 1) * NODES;
const int PLANE = DIM == 3 ? DEPTHS : 0;
// With MIXED softenings the two blurs have different sources. In 3D each has a plane, and in 2D they take turns.
const int WIDE_PLANE = MIXED == 1 && DIM == 3 ? PLANE + SOURCE * SOURCE : PLANE;
const int NARROW_ROWS = WIDE_PLANE + SOURCE * SOURCE;
const int WIDE_ROWS = NARROW_ROWS + SOURCE * BLURRED;
shared float work[DIM == 3 ? DEPTHS + SIDE * BLURRED * BLURRED : WIDE_ROWS + SOURCE * BLURRED];
shared int tiles[SLOTS];  // where the neighbours' masses start, or NO_BRICK
shared uint excess[DIM == 3 ? 125 : 25];  // BlurredBrick::excess, as the bits of floats

uniform vec2 gradient_taps;
// The taps of the narrow and wide blurs, padded with enough zeros for any plane and any node of a column.
const int MIDDLE_TAP = DIM == 3 ? kWideRadius + BLURRED - 1 : kWideRadius;
uniform vec2 taps[2 * MIDDLE_TAP + 1];

vec2 blurs[OWNED];  // narrow, wide
float unblurred[OWNED];

int own_level;
ivec2 nearby_images = ivec2(0, 1);  // the first and the end of those that this level blurs here

int zone_of(int blurred_node) {
  int corner = blurred_node - 3;
  return int(corner >= 0) + int(corner >= CELLS / 2) + int(corner > CELLS / 2) + int(corner > CELLS);
}

// Tiles overlap by three nodes, so along each axis one or two tiles contribute to a source node. Returns the later
// tile, and the node's index in it.
ivec2 tile_and_node(int source_node) {
  int from_left = source_node + CELLS - kWideRadius - 2;
  int tile = min(from_left / CELLS, 2);
  return ivec2(tile, from_left - tile * CELLS);
}

bool is_shared(ivec2 location) { return location.x > 0 && location.y < 3; }

float mass_in(int slot, int node) { return tiles[slot] == NO_BRICK ? 0.0 : masses[tiles[slot] + node]; }

// A node of a source plane: the slot and node index of its later tile, and whether earlier tiles overlap it in x and y.
struct Column {
  int slot;
  int node;
  bool shared_x;
  bool shared_y;
};

Column column_at(int index) {
  ivec2 x = tile_and_node(index % SOURCE);
  ivec2 y = tile_and_node(min(index / SOURCE, SOURCE - 1));
  return Column(x.x + 3 * y.x, x.y + SIDE * y.y, is_shared(x), is_shared(y));
}

float mass_in_layer(Column column, ivec2 z) {
  int slot = column.slot + 9 * z.x;
  int node = column.node + SIDE * SIDE * z.y;
  float sum = mass_in(slot, node);
  if (column.shared_x) sum += mass_in(slot - 1, node + CELLS);
  if (column.shared_y) sum += mass_in(slot - 3, node + CELLS * SIDE);
  if (column.shared_x && column.shared_y) sum += mass_in(slot - 4, node + CELLS * (SIDE + 1));
  return sum;
}

// The images' masses, summed with their factors for the narrow blur, the wide blur and the unblurred mass.
vec3 sources_at(Column column, ivec2 z) {
#if MIXED
  // The overlapping tiles are the subsets of these axes. Listing them takes fewer scalar registers than testing each.
  int axes = int(column.shared_x) | int(column.shared_y) << 1 | int(is_shared(z)) << 2;
  vec3 sum = vec3(0);
  int earlier = 0;
  do {
    int tile = tiles[column.slot + 9 * z.x - index_of(octant_bits(earlier), 3)];
    int node = tile + column.node + SIDE * SIDE * z.y + CELLS * index_of(octant_bits(earlier), SIDE);
    for (int k = nearby_images.x; k < nearby_images.y; ++k) {
      float mass = tile == NO_BRICK ? 0.0 : masses[node + k * NODES];
      sum += mass * vec3(weights[own_level].images[k].narrow, weights[own_level].images[k].wide, weights[own_level].images[k].sharp);
    }
    earlier = (earlier - axes) & axes;
  } while (earlier != 0);
  return sum;
#else
  float mass = mass_in_layer(column, z);
  if (is_shared(z)) mass += mass_in_layer(column, z + ivec2(-1, CELLS));
  return vec3(mass);
#endif
}

vec2 source_pair(int index) { return vec2(work[index], work[index + WIDE_PLANE - PLANE]); }

void blur_along_x(int tid, bool narrow, bool wide) {
  for (int i = tid; i < SOURCE * BLURRED; i += THREADS) {
    int centre = PLANE + i / BLURRED * SOURCE + i % BLURRED + kWideRadius;
    vec2 sum = source_pair(centre) * taps[MIDDLE_TAP];
    for (int k = 1; k <= kWideRadius; ++k) sum += (source_pair(centre - k) + source_pair(centre + k)) * taps[MIDDLE_TAP + k];
    if (narrow) work[NARROW_ROWS + i] = sum.x;
    if (wide) work[WIDE_ROWS + i] = sum.y;
  }
}

vec2 blur_along_y(int node) {
  int centre = node + kWideRadius * BLURRED;
  vec2 sum = vec2(0);
  for (int k = -kNarrowRadius; k <= kNarrowRadius; ++k) sum.x += taps[MIDDLE_TAP + abs(k)].x * work[NARROW_ROWS + centre + k * BLURRED];
  for (int k = -kWideRadius; k <= kWideRadius; ++k) sum.y += taps[MIDDLE_TAP + abs(k)].y * work[WIDE_ROWS + centre + k * BLURRED];
  return sum;
}

// The source mass at a blurred node, and the sum over its four neighbours in the plane.
vec2 mass_and_ring(int node) {
  int centre = PLANE + (node / BLURRED + kWideRadius) * SOURCE + node % BLURRED + kWideRadius;
  return vec2(work[centre], (work[centre - 1] + work[centre + 1]) + (work[centre - SOURCE] + work[centre + SOURCE]));
}

int zone_in_plane(int node) { return 5 * zone_of(node / BLURRED) + zone_of(node % BLURRED); }

#if DIM == 3

// The source is streamed one plane at a time. Each plane is fetched while the previous one is blurred.
void blur_mass(int tid) {
  const int FETCHED = (SOURCE * SOURCE + THREADS - 1) / THREADS;
  Column columns[FETCHED];
  vec2 fetched[FETCHED];
  for (int k = 0; k < FETCHED; ++k) {
    columns[k] = column_at(tid + k * THREADS);
    fetched[k] = sources_at(columns[k], tile_and_node(0)).xy;
  }
  for (int k = 0; k < OWNED; ++k) blurs[k] = vec2(0);
  int node = min(tid, BLURRED * BLURRED - 1);
  int zone = zone_in_plane(node);
  vec2 last = vec2(0);  // the previous plane: its mass, and the sum of its neighbours so far
  float largest = 0.0;
  for (int z = 0; z < SOURCE; ++z) {
    for (int k = 0; k < FETCHED; ++k) {
      if (tid + k * THREADS >= SOURCE * SOURCE) continue;
      work[PLANE + tid + k * THREADS] = fetched[k].x;
      if (MIXED == 1) work[WIDE_PLANE + tid + k * THREADS] = fetched[k].y;
    }
    ivec2 location = tile_and_node(min(z + 1, SOURCE - 1));
    for (int k = 0; k < FETCHED; ++k) fetched[k] = sources_at(columns[k], location).xy;
    SYNC_GROUP;
    blur_along_x(tid, true, true);
    vec2 here = mass_and_ring(node);
    int before = z - 1 - kWideRadius;
    if (before >= 0 && before < BLURRED) {
      largest = max(largest, abs(last.x - (last.y + here.x) / 6.0));
      if (before + 1 == BLURRED || zone_of(before + 1) != zone_of(before)) {
        atomicMax(excess[25 * zone_of(before) + zone], floatBitsToUint(largest));
        largest = 0.0;
      }
    }
    last = vec2(here.x, here.y + last.x);
    SYNC_GROUP;

    vec2 plane = blur_along_y(node);
    for (int k = 0; k < OWNED; ++k) blurs[k] += plane * taps[MIDDLE_TAP + z - kWideRadius - k];
  }
}

#else

void blur_mass(int tid) {
  // The narrow blur's source comes last, since the excess is found from it.
  for (int turn = 1 - MIXED; turn < (MIXED == 1 ? ROLLED(2) : 2); ++turn) {
    for (int i = tid; i < SOURCE * SOURCE; i += THREADS) {
      vec3 sources = sources_at(column_at(i), ivec2(0));
      work[i] = turn == 0 ? sources.y : sources.x;
    }
    SYNC_GROUP;
    blur_along_x(tid, turn == 1, turn == 1 - MIXED);
    SYNC_GROUP;
  }
  for (int k = 0; k < OWNED; ++k) {
    int node = min(tid + k * THREADS, BLURRED * BLURRED - 1);
    blurs[k] = blur_along_y(node);
    atomicMax(excess[zone_in_plane(node)], floatBitsToUint(abs(dot(mass_and_ring(node), vec2(1, -0.25)))));
  }
}

#endif

// It is fetched again, since the blur has no registers to spare for it.
void fetch_unblurred_mass(int tid) {
  for (int k = 0; k < ROLLED(OWNED); ++k) {
    int node = min(DIM == 3 ? tid : tid + k * THREADS, BLURRED * BLURRED - 1);
    Column column = column_at((node / BLURRED + kWideRadius) * SOURCE + node % BLURRED + kWideRadius);
    // The array is rotated, since an index that varies would move it out of the registers.
    for (int j = 0; j + 1 < OWNED; ++j) unblurred[j] = unblurred[j + 1];
    unblurred[OWNED - 1] = sources_at(column, DIM == 3 ? tile_and_node(k + kWideRadius) : ivec2(0)).z;
  }
}

// The field is kept as one plane of `work` for each component, the potential last.
vec4 field_at(int node) {
  return vec4(work[node], work[node + NODES], DIM == 3 ? work[node + 2 * NODES] : 0.0, work[node + DIM * NODES]);
}

void set_field(int node, vec4 value) {
  for (int k = 0; k < DIM; ++k) work[node + k * NODES] = value[k];
  work[node + DIM * NODES] = value.w;
}

float derivative(int centre, int stride) {
  return gradient_taps.x * (work[centre + stride] - work[centre - stride]) +
         gradient_taps.y * (work[centre + 2 * stride] - work[centre - 2 * stride]);
}

// Adds the acceleration and potential of the two weighted blurs and the unblurred mass to the field.
void add_blurs(int tid, vec3 blur_weights, float inverse_cell) {
  float depths[OWNED];
  for (int k = 0; k < OWNED; ++k) depths[k] = dot(vec3(blurs[k], unblurred[k]), blur_weights);
  SYNC_GROUP;
#if DIM == 3
  for (int z = 0; z < SIDE; ++z) {
    if (tid < BLURRED * BLURRED) work[DEPTHS + z * BLURRED * BLURRED + tid] = depths[z + 2];
  }
  SYNC_GROUP;
  ivec2 in_plane = ivec2(tid % BLURRED, tid / BLURRED) - 2;
  if (all(greaterThanEqual(in_plane, ivec2(0))) && all(lessThan(in_plane, ivec2(SIDE)))) {
    for (int z = 0; z < SIDE; ++z) {
      int centre = DEPTHS + z * BLURRED * BLURRED + tid;
      float along_z = gradient_taps.x * (depths[z + 3] - depths[z + 1]) + gradient_taps.y * (depths[z + 4] - depths[z]);
      int node = index_of(ivec3(in_plane, z), SIDE);
      set_field(node, field_at(node) +
                          vec4(vec3(derivative(centre, 1), derivative(centre, BLURRED), along_z) * inverse_cell, -work[centre]));
    }
  }
#else
  for (int k = 0; k < OWNED; ++k) {
    if (tid + k * THREADS < BLURRED * BLURRED) work[DEPTHS + tid + k * THREADS] = depths[k];
  }
  SYNC_GROUP;
  for (int node = tid; node < NODES; node += THREADS) {
    int centre = DEPTHS + (node / SIDE + 2) * BLURRED + node % SIDE + 2;
    set_field(node, field_at(node) +
                        vec4(vec2(derivative(centre, 1), derivative(centre, BLURRED)) * inverse_cell, 0, -work[centre]));
  }
#endif
  SYNC_GROUP;
}
