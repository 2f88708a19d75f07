#pragma once

#include <functional>

#include "sombrero/engine/simulation.h"
#include "sombrero/io/files.h"

namespace sombrero {

/// For a run that has to stop, and has nowhere of its own to go. Has `save` write SCENE-interrupted.hdf5,
/// numbered if that is taken, in the first that will have it of the current folder, the user's state folder
/// and the temporary one. Returns the path, or throws Failure.
io::Path save_elsewhere(const io::Path& scene, const std::function<void(const io::Path&)>& save);

/// Saves the run that way. Returns the failure's message, with where it went.
std::string rescue_run(const std::exception& failure, const io::Path& scene, Simulation& simulation,
                       const View& view);

}  // namespace sombrero
