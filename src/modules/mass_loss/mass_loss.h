#pragma once

#include "scene/module_declaration.h"

namespace sombrero::modules::mass_loss {

/// The default is that of pulsars' proper motions (Hobbs et al. 2005).
inline constexpr ModuleParameter kSupernovaKick{
    "supernova_kick",
    "Supernova kick",
    265.0,
    "With mass_loss: a new neutron star's random speed along each axis; a black hole gets the same momentum",
    Quantity::speed,
    {0, 2000}};

}  // namespace sombrero::modules::mass_loss
