#pragma once

#include "render/chart.h"
#include "sombrero/engine/cosmic_structure.h"

namespace sombrero::studio {

/// What has been measured of one periodic box.
struct BoxSurvey {
  std::string name;
  Scene scene;
  PowerSpectrum power = {};
  std::vector<FoundHalo> halos = {};
  std::vector<MassBin> mass_function = {};
};

// Each has the theory beside the measurements, where the scene has a spectrum. If space expands and has
// physical units, they are in the field's own Mpc/h and Msun/h.
render::Chart power_chart(std::span<const BoxSurvey> surveys);
render::Chart mass_function_chart(std::span<const BoxSurvey> surveys);

}  // namespace sombrero::studio
