#pragma once

// The pointer and keys, where no widget wants them.

#include "sombrero/app/editor.h"

namespace sombrero::app {

/// Drag to orbit in 3D and to pan in 2D; the other buttons always pan; the wheel zooms about the pointer.
/// `left` is the width that the panel covers.
void navigate(View& view, const render::Subject& subject, float left);

void follow_shortcuts(Runner& runner, Editor& editor, const Status& status, bool& panel_visible);

}  // namespace sombrero::app
