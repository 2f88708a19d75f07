#pragma once

#include "app/panel/chart_viewer.h"
#include "app/runner.h"

namespace sombrero::app {

/// Shows the race in `status`, if there is one, over the picture. Each particle count has a bar for each
/// method, the speed-up and the error. Rows fill in as their timings finish.
void show_race_card(Runner& runner, const Status& status, ChartViewer& charts, const render::Rect& picture);

}  // namespace sombrero::app
