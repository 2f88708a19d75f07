#pragma once

// Stands in for the kernel's graphics driver within this process, so that Mesa's Intel and AMD drivers start
// on a machine without their cards. They then compile shaders as they would for the card. Nothing executes.

#include <string_view>

namespace stub_kernel {

/// Call this before EGL starts. The names are tiger-lake, skylake, navi-21 and vega-10. Returns false for any
/// other.
bool insert_card(std::string_view name);

}  // namespace stub_kernel
