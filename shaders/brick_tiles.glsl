// Node i of a tile is the centre of the brick's cell i - 1; x varies fastest.
#include "cloud.glsl"

const int SIDE = CELLS + 2;
const int NODES = SIDE * SIDE * (DIM == 3 ? SIDE : 1);

layout(std430, binding = 5) restrict buffer Order { uint order[]; };
layout(std430, binding = 6) restrict buffer Masses { float masses[]; };
layout(std430, binding = 7) restrict buffer Fields { vec4 fields[]; };  // the first is the root's far field

ivec3 node_at(int index, int side) { return ivec3(index % side, index / side % side, index / side / side); }
int index_of(ivec3 node, int side) { return (node.z * side + node.y) * side + node.x; }

// The deepest level may have lost its children to a limit, and then serves all its particles itself.
bool is_deepest() { return level + 1 == level_count; }

Cloud cloud_in_brick(vec3 position) {
  precise vec3 part = level == 0 ? in_root(position) + 0.5 : fract(in_root(position) * float(1 << level));
  return cloud_at(part * float(CELLS), CELLS);
}
