// The mass within each radius acts as a softened point: a(r) = G M(<r) r (r^2 + softening^2)^-(P+1)/2. That
// is exact for Newton's law unsoftened. The potential is its integral from the outside in.

#include "models/rigid_table.h"

#include "numerics/quadrature.h"

namespace sombrero::models {

RigidHalo tabulate_rigid_sphere(double mass, double scale,
                                const std::function<double(double)>& fraction_within, const ForceLaw& law,
                                double gravity) {
  const double strength = gravity * mass;
  const auto acceleration = [&](double r) {
    return r > 0 ? strength * fraction_within(r) * r * law.force_factor(r * r) : 0;
  };

  RigidHalo halo{.mass = mass, .scale = scale};
  const auto radius = [&](int i) { return halo.scale * i / (RigidHalo::kIntervals - i); };
  constexpr int kLast = RigidHalo::kIntervals - 1;
  double potential = strength * law.potential(square(radius(kLast)));
  halo.table.assign(RigidHalo::kIntervals + 1, {0, law.power > 1 ? 0 : potential});
  for (int i = kLast; i >= 0; --i) {
    halo.table[i] = {acceleration(radius(i)), potential};
    if (i > 0) potential -= integral(radius(i - 1), radius(i), 1, acceleration);
  }
  return halo;
}

}  // namespace sombrero::models
