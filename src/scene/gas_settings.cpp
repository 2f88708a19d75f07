#include "scene/setting_section.h"

namespace sombrero {

void describe_gas(const Section& add, Gas& gas) {
  using enum Quantity;
  const Section flowing = add.when(gas.flows());
  const Section galactic = add.when(gas.model == GasModel::galactic);
  add("model", choice(gas.model, kGasModelNames),
      "Gives gas pressure; galactic also cools it, forms stars and explodes them. With off it is "
      "collisionless; auto is adiabatic for gas that has a thermal energy");
  flowing({"gamma", "Adiabatic index"}, &gas.gamma,
          "Pressure is (gamma - 1) times the density and the thermal energy u", none, {1.001, 3});
  flowing({"temperature", "Temperature (K)"}, &gas.temperature,
          "In kelvins: that of gas that comes with no energy, and the least that galactic gas cools to", none,
          {10, 1e9});
  flowing("sound_speed", &gas.sound_speed,
          "In place of that temperature: the root of pressure over density. All isothermal gas takes it",
          speed, kPositive);
  flowing({"courant", "Courant factor"}, &gas.courant,
          "The part of a particle's reach that sound may cross in its step", none, {0.001, 0.4});
  galactic({"threshold", "Threshold (H/cm³)"}, &gas.threshold,
           "Stars form above this many hydrogen atoms in a cubic centimetre", none, {0, 1e9});
  galactic({"efficiency", "Star efficiency"}, &gas.efficiency,
           "The part of such gas that turns into stars in a free-fall time", none, {0, 1});
  galactic({"feedback", "Supernova strength"}, &gas.feedback,
           "Scales the push of supernovae, of which there is one for 91 solar masses", none, {0, 10});
  galactic({"thickness", "Thickness in 2D"}, &gas.thickness,
           "In 2D, the depth that gives galactic gas its density", length, kPositive);
}

void describe_gas_disc(const Section& add, GasDisc& disc) {
  const Section present = add.when(disc.mass > 0);
  using enum Quantity;
  add("mass", &disc.mass, "Mass of an exponential disc of gas; 0 leaves it out", mass, kNotNegative);
  present("scale_length", &disc.scale_length,
          "Surface density falls by e over this distance; auto is the stars'", length, kPositive);
  present({"height", "Scale height"}, &disc.height,
          "Density falls as sech^2(z / height), which sets its heat; auto is the layer that gas.temperature "
          "holds up",
          length, kPositive);
  present("inner_radius", &disc.inner_radius, "It has a hole this large, and so becomes a ring", length,
          kNotNegative);
  present({"share", "Particle share"}, &disc.share,
          "Its part of the particle count, relative to the other shares", none, {0, 1000});
}

}  // namespace sombrero
