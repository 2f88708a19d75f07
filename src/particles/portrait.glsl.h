#pragma once

// What the picture needs to know of galactic gas and its stars, when they are on a GPU. Each row has a
// Record:
//   x   the mass, in the scene's units
//   y   for gas, the fraction that turns into stars per Myr; for a born star, its age in Myr
//   z   for gas, the temperature in kelvins
//   w   its kind

namespace sombrero {

/// A born star has the component `star` and a birth time. No other row's look changes as a run goes on.
enum PortraitKind { kOtherParticle, kGasParticle, kBornStar };

}  // namespace sombrero
