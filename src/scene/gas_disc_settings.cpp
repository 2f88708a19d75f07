#include "scene/setting_section.h"

namespace sombrero {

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
