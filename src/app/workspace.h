#pragma once

#include "app/editor.h"
#include "app/preferences.h"

namespace sombrero::app {

/// What the parts of the window have in common. Each inherits it privately, from a copy of the application's.
class Workspace {
 public:
  Workspace(Runner& runner, Editor& editor, const Status& status, Preferences& preferences)
      : runner_(runner), editor_(editor), status_(status), preferences_(preferences) {}

 protected:
  Runner& runner_;
  Editor& editor_;
  const Status& status_;  // the runner's status for this frame
  Preferences& preferences_;
};

}  // namespace sombrero::app
