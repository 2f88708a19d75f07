// The blur pyramid's tree. core/pyramid.h has the rules, and gpu/brick_layout.h the sizes of these structs.

const int CELLS = DIM == 2 ? 32 : 8;
const int OCTANTS = 1 << DIM;
const int SLOTS = DIM == 2 ? 9 : 27;
const int LEVELS = 32;
const int NO_BRICK = -1;

// A brick's particles are consecutive in `order`: first those it deposits, then the others that read its
// field, then those of its refined children.
struct Brick {
  uint begin;
  uint total;
  uint depositors;
  uint readers;
  int parent;
  int octant;
  int field;  // where its field is kept for refined children, or NO_BRICK
  uint refined;
  uint pull;  // for its children, as pyramid::is_grainy() takes it
  uint heavy_octants;  // these three hold one bit an octant
  uint candidate_octants;
  uint crowded_octants;
  uint counts[8];
  uint cursors[8];
  int child[8];
  int neighbour[27];
};

struct Level {
  uvec4 per_particle;  // group counts for indirect dispatches, all zero past the deepest level
  uvec4 per_brick;
  uvec4 group_per_brick;
  uint begin;
  uint end;
  uint candidates;
  uint children;
};

layout(std430, binding = 2) restrict buffer Bricks { Brick bricks[]; };
layout(std430, binding = 3) restrict buffer Tree {
  uint reach_bits;
  int level_count;
  uint bricks_wanted;
  uint fields_wanted;
  Level levels[LEVELS];
};

uniform int level;
uniform float inverse_root_side;

ivec3 octant_bits(int octant) { return ivec3(octant, octant >> 1, octant >> 2) & 1; }

// `precise` keeps one rounding for a position in every shader, so they agree on its brick.
vec3 in_root(vec3 position) {
  precise vec3 scaled = position * inverse_root_side;
  return scaled;
}
