#pragma once

// What a scene's potentials need before a run starts.

#include "sombrero/engine/loading.h"

namespace sombrero {

/// Fits each multipole that lacks the coefficients of its file. Notes and warnings are added to the source's.
void fit_multipoles(Source& source);

/// Sets the snapshot's clock to the scene's start_time, if it has one. A snapshot that is yet to be rewound
/// by an `age` gets today's time.
void start_clock(Source& source, Snapshot& start, bool is_generated, double age);

/// Fits the multipoles, sets the epochs that are on auto to the snapshot's time, and gives each body of
/// recoiling potentials its entry in `snapshot.halos`. A body that has one keeps its motion. Throws
/// InputError.
void attach_hosts(Scene& scene, Snapshot& snapshot);

/// A galaxy that was built in a recoiling potential goes to where attach_hosts() has taken that from its
/// epoch.
void carry_host_galaxies(const Scene& scene, Snapshot& start);

/// An edited scene, whose potentials have the epochs and the fits that the running one has resolved.
Scene with_resolved_hosts(Scene edited, const Scene& running);

}  // namespace sombrero
