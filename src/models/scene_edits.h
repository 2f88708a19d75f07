#pragma once

#include "models/halo_edits.h"

namespace sombrero::models {

/// Resolves the conflicts that an edit has caused, in favour of the edited values. The window, the command
/// line and Python all call it.
inline void reconcile_edit(const Scene& before, Scene& edited) {
  if (before.galaxies.size() == edited.galaxies.size()) reconcile_halos(before, edited);
  if (edited.softening != before.softening && before.own_softenings) edited.own_softenings = false;
}

}  // namespace sombrero::models
