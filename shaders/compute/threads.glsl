// Long dispatches are split into rows of groups, so the last groups may lie past the end of the work.
#include "compute/gl/dispatch.glsl.h"

#ifndef THREADS
#define THREADS kGroupThreads
#endif
const uint GROUP_SIZE = uint(THREADS);
layout(local_size_x = THREADS) in;

uint group_index() { return gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x; }
uint thread_index() { return group_index() * GROUP_SIZE + gl_LocalInvocationIndex; }

// Makes every thread's writes to shared memory visible to the whole group.
#define SYNC_GROUP memoryBarrierShared(); barrier()
