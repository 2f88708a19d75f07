#include "physics/analytic_potential.h"

#include "scene/analytic_field.h"

namespace sombrero {
namespace {

class Analytic final : public Potential {
 public:
  explicit Analytic(const AnalyticField& field) : field_(field) {}

  [[nodiscard]] glm::dvec4 at(const Vec3& offset, double time, double softening) const override {
    return field_.at(offset, time, softening);
  }

  // A pattern that turns at the rate Omega has dPhi/dt = Omega (x cross a).z.
  void add_changes(std::span<const Vec3> offsets, double from, double to, BodySoftenings softenings,
                   std::span<double> sums) const override {
    const double angle = field_.shape().pattern_speed * (to - from);
    if (angle == 0) return;
#pragma omp parallel for if (offsets.size() > kRecordsWorthThreads)
    for (std::size_t i = 0; i < offsets.size(); ++i) {
      const Vec3 acceleration(field_.at(offsets[i], (from + to) / 2, softenings[i]));
      sums[i] += angle * glm::cross(offsets[i] - field_.shape().position, acceleration).z;
    }
  }

  void describe(Externals& for_shaders) const override { for_shaders.analytic.push_back(field_.shape()); }

 private:
  AnalyticField field_;
};

}  // namespace

void add_analytic_potentials(const PotentialInput& input, ExternalPotentials& potentials) {
  for (const AnalyticField& field : analytic_fields(input.scene, input.frame, potentials.least_core)) {
    potentials.fixed.push_back(std::make_unique<Analytic>(field));
    if (field.least_core() > 0) potentials.cusps.push_back(field.shape().position);
  }
}

}  // namespace sombrero
