#pragma once

// The parts of the panel that report rather than edit.

#include "sombrero/app/runner.h"

namespace sombrero::app {

void show_timings(const Status& status, double drawing_seconds, double frame_seconds, bool lightened);

/// The Compare button and its last result.
void show_comparison(Runner& runner, const Status& status);

/// Errors, warnings and slow work, along the top of the picture from `left` on.
void show_messages(const Status& status, float left);

}  // namespace sombrero::app
