#include "gravity/softenings.h"

namespace sombrero {

Softenings::Softenings(std::span<const Record> bodies, const std::function<double(std::size_t)>& length_of)
    : class_of(bodies.size()), masses(bodies.size()), half_softening2(bodies.size()) {
  for (std::uint32_t i = 0; i < bodies.size(); ++i) {
    const double length = length_of(i);
    auto match = std::ranges::find(classes, length, &Class::length);
    if (match == classes.end()) match = classes.insert(match, {length});
    match->members.push_back(i);
    match->mass += masses[i] = bodies[i].w;
    class_of[i] = static_cast<std::uint8_t>(match - classes.begin());
    half_softening2[i] = static_cast<float>(square(length) / 2);
  }
}

void set_softenings(ForceSetup& setup, std::span<const Record> bodies,
                    const std::function<double(std::size_t)>& length_of) {
  auto found = std::make_shared<const Softenings>(bodies, length_of);
  if (found->classes.size() == 1) setup.law.softening = found->classes[0].length;
  setup.softenings = found->classes.size() > 1 ? std::move(found) : nullptr;
}

double min_softening(const ForceSetup& setup) {
  return setup.softenings ? std::ranges::min(setup.softenings->classes, {}, &Softenings::Class::length).length
                          : setup.law.softening;
}

}  // namespace sombrero
