// variants: DIM=2,3
// Each group runs one job: it deposits up to kDepositJob of a brick's particles in shared memory, and stores that tile.
// With W the product over the axes of cubic_cloud.glsl's B, and n a node:   mass_n = sum_j m_j W(x_j - n).
#include "compute/threads.glsl"
#include "gravity/blur/bricks.glsl"
#include "gravity/blur/brick_runs.glsl"
#include "gravity/blur/cubic_cloud.glsl"

// Shared atomics need integers. The fixed-point unit is scaled to the job's mass, so nothing overflows and light
// particles keep their precision.
shared uint tile[NODES];
shared uint max_thread_mass;

vec4 rotated(vec4 values, int by) {
  if ((by & 1) != 0) values = values.yzwx;
  return (by & 2) != 0 ? values.zwxy : values;
}

void main() {
  if (job_index() >= levels[level].deposits.size) return;
  uvec2 job = jobs[first_deposit_job + job_index()];
  uint b = job.x;
  uint tid = gl_LocalInvocationIndex;
  for (uint node = tid; node < uint(NODES); node += GROUP_SIZE) tile[node] = 0u;
  if (tid == 0u) max_thread_mass = floatBitsToUint(1e-28);
  uint begin = job.y * kDepositJob;
  uint end = min(begin + kDepositJob, begin_run(b, deposited_octants(b)));

  float thread_mass = 0.0;
  for (uint n = begin + tid; n < end; n += GROUP_SIZE) thread_mass += texelFetch(sorted_bodies, sorted_index_of(n)).w;
  atomicMax(max_thread_mass, floatBitsToUint(thread_mass));
  SYNC_GROUP;
  // The job's mass is at most the largest per-thread mass times the active threads, and 4e9 is just under 2^32.
  float units = 4.0e9 / (uintBitsToFloat(max_thread_mass) * float(min(end - begin, GROUP_SIZE)));

  // Neighbouring threads mostly have the same cell, so each starts at a different node, to avoid atomic contention.
  ivec3 rotation = ivec3(tid, tid >> 2, tid >> 4) & ivec3(3, 3, CLOUD_DEPTH - 1);
  ivec4 xs = (ivec4(0, 1, 2, 3) + rotation.x) & 3;
  ivec4 ys = ((ivec4(0, 1, 2, 3) + rotation.y) & 3) * SIDE;
  ivec4 zs = ((ivec4(0, 1, 2, 3) + rotation.z) & 3) * (SIDE * SIDE);
  int own_level = bricks[b].level;
  float inverse_cell = weights[own_level].inverse_cell;
  for (uint n = begin + tid; n < end; n += GROUP_SIZE) {
    vec4 body = texelFetch(sorted_bodies, sorted_index_of(n));
    Cloud cloud = cloud_in_brick(body.xyz, own_level, inverse_cell);
    int corner = index_of(cloud.cell, SIDE);
    vec4 along_x = rotated(cloud.along_x, rotation.x) * (body.w * units);
    vec4 along_y = rotated(cloud.along_y, rotation.y);
    vec4 along_z = rotated(cloud.along_z, rotation.z);
    for (int z = 0; z < CLOUD_DEPTH; ++z) {
      for (int y = 0; y < 4; ++y) {
        uvec4 shares = uvec4(along_x * (along_y[y] * along_z[z]) + 0.5);
        for (int x = 0; x < 4; ++x) atomicAdd(tile[corner + zs[z] + ys[y] + xs[x]], shares[x]);
      }
    }
  }
  SYNC_GROUP;
  uint first = (bricks[b].tile + job.y) * uint(NODES);
  for (uint node = tid; node < uint(NODES); node += GROUP_SIZE) masses[first + node] = float(tile[node]) / units;
}
