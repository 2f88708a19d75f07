#include "scene/setting_section.h"

namespace sombrero {

void describe_gas(const Section& add, Gas& gas) {
  using enum Quantity;
  add("model", choice(gas.model, kGasModelNames),
      "Gives gas pressure; galactic also cools it, forms stars and explodes them. With off it is "
      "collisionless");
  add("gamma", &gas.gamma, "Pressure is (gamma - 1) times the density and the thermal energy u", none,
      {1.001, 3});
  add("temperature", &gas.temperature,
      "In kelvins: that of gas that comes with no energy, and the least that galactic gas cools to", none,
      {10, 1e9});
  add("sound_speed", &gas.sound_speed,
      "In place of that temperature: the root of pressure over density. All isothermal gas takes it", speed,
      kPositive);
  add("courant", &gas.courant, "The part of a particle's reach that sound may cross in its step", none,
      {0.001, 0.4});
  add("threshold", &gas.threshold, "Stars form above this many hydrogen atoms in a cubic centimetre", none,
      {0, 1e9});
  add("efficiency", &gas.efficiency, "The part of such gas that turns into stars in a free-fall time", none,
      {0, 1});
  add("feedback", &gas.feedback, "Scales the push of supernovae, of which there is one for 91 solar masses",
      none, {0, 10});
  add("thickness", &gas.thickness, "In 2D, the depth that gives galactic gas its density", length, kPositive);
}

void describe_gas_disc(const Section& add, GasDisc& disc) {
  using enum Quantity;
  add("mass", &disc.mass, "Mass of an exponential disc of gas; 0 leaves it out", mass, kNotNegative);
  add("scale_length", &disc.scale_length, "Surface density falls by e over this distance; auto is the stars'",
      length, kPositive);
  add("height", &disc.height,
      "Density falls as sech^2(z / height), which sets its heat; auto is the layer that gas.temperature "
      "holds up",
      length, kPositive);
  add("inner_radius", &disc.inner_radius, "It has a hole this large, and so becomes a ring", length,
      kNotNegative);
  add("share", &disc.share, "Its part of the particle count, relative to the other shares", none, {0, 1000});
}

}  // namespace sombrero
