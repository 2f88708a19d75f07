// variants: DIM=2,3
// Each group sums one brick's partial deposits and its children's mass. The children's mass is restricted exactly,
// along one axis at a time, by the cubic B-spline's two-scale relation (Hardy et al. 2016):
//   B(t / 2) = [B(t + 2) + 4 B(t + 1) + 6 B(t) + 4 B(t - 1) + B(t - 2)] / 8.
#include "compute/threads.glsl"
#include "gravity/blur/bricks.glsl"
#include "gravity/blur/brick_images.glsl"

const int HALF = SIDE / 2 + 2;  // parent nodes under a child, along an axis
const int PLANES = DIM == 3 ? HALF : 1;

shared ivec2 child_images[OCTANTS];
shared float total[NODES];
shared float planes[PLANES * SIDE * SIDE];
shared float rows[PLANES * HALF * SIDE];

#define RESTRICT(sum, p, fine) \
  float sum = 0.0; \
  for (int k = 0; k < 5; ++k) { \
    int node = 2 * (p) - 3 + k; \
    if (node >= 0 && node < SIDE) sum += (k == 2 ? 0.75 : (k & 1) != 0 ? 0.5 : 0.125) * (fine); \
  }

void add_child(int tid, int octant, uint first, float share) {
  for (int i = tid; i < PLANES * SIDE * SIDE; i += THREADS) {
#if DIM == 3
    RESTRICT(sum, i / (SIDE * SIDE), masses[first + uint(node * SIDE * SIDE + i % (SIDE * SIDE))]);
    planes[i] = sum;
#else
    planes[i] = masses[first + uint(i)];
#endif
  }
  SYNC_GROUP;
  for (int i = tid; i < PLANES * HALF * SIDE; i += THREADS) {
    RESTRICT(sum, i / SIDE % HALF, planes[(i / (SIDE * HALF) * SIDE + node) * SIDE + i % SIDE]);
    rows[i] = sum;
  }
  SYNC_GROUP;
  for (int i = tid; i < PLANES * HALF * HALF; i += THREADS) {
    RESTRICT(sum, i % HALF, rows[i / HALF * SIDE + node]);
    total[index_of(node_at(i, HALF) + octant_bits(octant) * (CELLS / 2), SIDE)] += share * sum;
  }
}

void main() {
  if (job_index() >= levels[level].gathers.size) return;
  uint b = jobs[levels[level].begin + job_index()].x;
  int tid = int(gl_LocalInvocationIndex);
  int image_count = weights[level].image_count;
  uint own = deposited_octants(b);
  if (tid < OCTANTS) child_images[tid] = has(own, tid) ? ivec2(0) : images_of(uint(bricks[b].child[tid]));
  SYNC_GROUP;
  for (int image = 0; image < image_count; ++image) {
    uint first = (bricks[b].tile + uint(image)) * uint(NODES);
    for (int node = tid; node < NODES; node += THREADS) {
      float sum = 0.0;
      for (uint part = 0u; part < bricks[b].parts; ++part) sum += masses[first + part * uint(image_count * NODES) + uint(node)];
      total[node] = sum;
    }
    for (int o = 0; o < OCTANTS; ++o) {
      // Each level has its parent's images, in order, so no earlier image has a share of this one.
      for (int from = max(child_images[o].x, image); from < child_images[o].y; ++from) {
        if (weights[level + 1].images[from].parent > image) break;
        float share = share_of_parent(level + 1, from, image);
        if (share > 0.0) add_child(tid, o, (bricks[bricks[b].child[o]].tile + uint(from)) * uint(NODES), share);
      }
    }
    SYNC_GROUP;
    for (int node = tid; node < NODES; node += THREADS) masses[first + uint(node)] = total[node];
  }
  if (image_count > 1 && tid < OCTANTS && !has(own, tid)) {
    atomicMin(bricks[b].least_softness, bricks[bricks[b].child[tid]].least_softness);
    atomicMax(bricks[b].most_softness, bricks[bricks[b].child[tid]].most_softness);
  }
}
