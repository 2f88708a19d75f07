// variants: DIM=2,3
// Each group runs one job: it deposits up to kDepositJob of a brick's particles in shared memory, and stores that tile,
// for each of the level's images in turn.
// With W the product over the axes of cubic_cloud.glsl's B, and n a node:   mass_n = sum_j m_j W(x_j - n).
#include "compute/threads.glsl"
#include "gravity/blur/bricks.glsl"
#include "gravity/blur/brick_images.glsl"
#include "gravity/blur/brick_runs.glsl"
#include "gravity/blur/cubic_cloud.glsl"

// Shared atomics need integers. The fixed-point unit is scaled to the job's mass, so nothing overflows and light
// particles keep their precision.
shared uint tile[NODES];
shared uint max_thread_mass;
shared uint least_softness;
shared uint most_softness;

vec4 rotated(vec4 values, int by) {
  if ((by & 1) != 0) values = values.yzwx;
  return (by & 2) != 0 ? values.zwxy : values;
}

void deposit(int own_level, int image, uint begin, uint end, float units) {
  uint tid = gl_LocalInvocationIndex;
  // Neighbouring threads mostly have the same cell, so each starts at a different node, to avoid atomic contention.
  ivec3 rotation = ivec3(tid, tid >> 2, tid >> 4) & ivec3(3, 3, CLOUD_DEPTH - 1);
  ivec4 xs = (ivec4(0, 1, 2, 3) + rotation.x) & 3;
  ivec4 ys = ((ivec4(0, 1, 2, 3) + rotation.y) & 3) * SIDE;
  ivec4 zs = ((ivec4(0, 1, 2, 3) + rotation.z) & 3) * (SIDE * SIDE);
  float inverse_cell = weights[own_level].inverse_cell;
  for (uint n = begin + tid; n < end; n += GROUP_SIZE) {
    int sorted_index = sorted_index_of(n);
    float share = weights[own_level].image_count == 1 ? 1.0 : share_of(own_level, image, softness_at(sorted_index));
    if (share == 0.0) continue;
    vec4 body = texelFetch(sorted_bodies, sorted_index);
    Cloud cloud = cloud_in_brick(body.xyz, own_level, inverse_cell);
    int corner = index_of(cloud.cell, SIDE);
    vec4 along_x = rotated(cloud.along_x, rotation.x) * (body.w * share * units);
    vec4 along_y = rotated(cloud.along_y, rotation.y);
    vec4 along_z = rotated(cloud.along_z, rotation.z);
    for (int z = 0; z < CLOUD_DEPTH; ++z) {
      for (int y = 0; y < 4; ++y) {
        uvec4 shares = uvec4(along_x * (along_y[y] * along_z[z]) + 0.5);
        for (int x = 0; x < 4; ++x) atomicAdd(tile[corner + zs[z] + ys[y] + xs[x]], shares[x]);
      }
    }
  }
}

void main() {
  if (job_index() >= levels[level].deposits.size) return;
  uvec2 job = jobs[first_deposit_job + job_index()];
  uint b = job.x;
  uint tid = gl_LocalInvocationIndex;
  int own_level = bricks[b].level;
  int image_count = weights[own_level].image_count;
  for (uint node = tid; node < uint(NODES); node += GROUP_SIZE) tile[node] = 0u;
  if (tid == 0u) {
    max_thread_mass = floatBitsToUint(1e-28);
    least_softness = 0xFFFFFFFFu;
    most_softness = 0u;
  }
  uint begin = job.y * kDepositJob;
  uint end = min(begin + kDepositJob, begin_run(b, deposited_octants(b)));

  float thread_mass = 0.0;
  uvec2 softness = uvec2(0xFFFFFFFFu, 0);
  for (uint n = begin + tid; n < end; n += GROUP_SIZE) {
    int sorted_index = sorted_index_of(n);
    thread_mass += texelFetch(sorted_bodies, sorted_index).w;
    uint bits = image_count > 1 ? floatBitsToUint(softness_at(sorted_index)) : 0u;
    softness = uvec2(min(softness.x, bits), max(softness.y, bits));
  }
  atomicMax(max_thread_mass, floatBitsToUint(thread_mass));
  if (image_count > 1) {
    atomicMin(least_softness, softness.x);
    atomicMax(most_softness, softness.y);
  }
  SYNC_GROUP;
  if (image_count > 1 && tid == 0u) {
    atomicMin(bricks[b].least_softness, least_softness);
    atomicMax(bricks[b].most_softness, most_softness);
  }
  // The job's mass is at most the largest per-thread mass times the active threads, and 4e9 is just under 2^32.
  float units = 4.0e9 / (uintBitsToFloat(max_thread_mass) * float(min(end - begin, GROUP_SIZE)));
  ivec2 images = images_between(own_level, least_softness, most_softness);
  for (int image = 0; image < image_count; ++image) {
    if (image >= images.x && image < images.y) deposit(own_level, image, begin, end, units);
    SYNC_GROUP;
    uint first = (bricks[b].tile + job.y * uint(image_count) + uint(image)) * uint(NODES);
    for (uint node = tid; node < uint(NODES); node += GROUP_SIZE) {
      masses[first + node] = float(tile[node]) / units;
      tile[node] = 0u;
    }
    SYNC_GROUP;
  }
}
