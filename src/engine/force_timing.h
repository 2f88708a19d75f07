#pragma once

#include <cmath>

#include "gravity/force_sum.h"

namespace sombrero {

/// How many times to evaluate the forces for a timing. The first evaluation includes shader compilation and
/// page faults.
struct Repeats {
  int min_count;
  int max_count;
  double enough_seconds;  // after this total time, stop once min_count is reached
};

struct TimedForces {
  Array forces;
  double seconds = HUGE_VAL;  // the fastest repeat, including any wait for the GPU
};

inline TimedForces time_accelerations(ForceSum& forces, const Array& positions, const Repeats& repeats,
                                      Progress& progress) {
  TimedForces result;
  forces.time_by_waiting(true);
  const Stopwatch total;
  for (int done = 0;
       done < repeats.min_count || (done < repeats.max_count && total.seconds() < repeats.enough_seconds);
       ++done) {
    result.forces = nullptr;  // so that its memory is reused
    result.forces = forces.evaluate({positions}, progress);
    result.seconds = std::min(result.seconds, forces.seconds());
  }
  return result;
}

}  // namespace sombrero
