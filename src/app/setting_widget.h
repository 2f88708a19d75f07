#pragma once

#include "sombrero/core/settings.h"

namespace sombrero::app {

/// A labelled widget with the setting's unit and tooltip. A right click puts back `original`, if there is
/// one. Returns whether an edit was completed: a drag changes the value at once, but counts when it ends.
bool setting_widget(const Setting& setting, std::string_view label, UnitSystem units,
                    const Setting* original);

/// Starts a row: the label on the left, and room for one widget on the right.
void begin_row(std::string_view label);

/// For the last item.
void tooltip(const std::string& text);

}  // namespace sombrero::app
