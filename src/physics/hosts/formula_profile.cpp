#include "compute/cpu/ordered_sum.h"
#include "physics/hosts/host.h"
#include "physics/hosts/radial_table_kernel.h"

namespace sombrero {
namespace {

class FormulaProfile final : public MassProfile {
 public:
  explicit FormulaProfile(FieldFormula formula) : formula_(std::move(formula)) {
    if (formula_.at_time_zero.kind != formulas::kRadialTable) return;
    for (int entry = 0; entry <= formulas::kRadialIntervals; ++entry)
      inward_.push_back(static_cast<float>(formulas::reduced_acceleration(formula_.table.data(), entry)));
  }

  [[nodiscard]] glm::dvec4 at(const Placement& host, const Vec3& position, double softening) const override {
    return formulas::evaluate(formula_.at(host.time), host.offset_of(position), softening);
  }

  void add_values(const Placement& host, std::span<const Vec3> positions, BodySoftenings softenings,
                  std::span<glm::dvec4> sums) const override {
    const formulas::Formula now = formula_.at(host.time);
#pragma omp parallel for if (positions.size() > kRecordsWorthThreads)
    for (std::size_t i = 0; i < positions.size(); ++i)
      sums[i] += formulas::evaluate(now, host.offset_of(positions[i]), softenings[i]);
  }

  Vec3 add_accelerations(const Placement& host, std::span<const Record> bodies, BodySoftenings softenings,
                         double share, std::span<Record> forces) const override {
    const formulas::Formula now = formula_.at(host.time);
    if (now.kind == formulas::kRadialTable) {
      const cpu::RadialTableKernel kernel{inward_, static_cast<float>(now.radius), host.centre,
                                          host.is_free && host.period > 0, static_cast<float>(share)};
      return kernel.add_accelerations(bodies, forces);
    }
    return cpu::ordered_sum({0, bodies.size()}, [&](std::size_t i) {
      const glm::dvec4 acceleration(
          share * Vec3(formulas::evaluate(now, host.offset_of(Vec3(bodies[i])), softenings[i])), 0);
      forces[i] += Record(acceleration);
      return acceleration * double{bodies[i].w};
    });
  }

  void add_changes(const Placement& host, std::span<const Vec3> positions, BodySoftenings softenings,
                   double until, std::span<double> sums) const override {
    if (!formula_.changes() && host.velocity == Vec3(0)) return;
    const double duration = until - host.time;
    const formulas::Formula midway = formula_.at(host.time + duration / 2);
#pragma omp parallel for if (positions.size() > kRecordsWorthThreads)
    for (std::size_t i = 0; i < positions.size(); ++i) {
      const Vec3 offset = host.offset_of(positions[i] - host.velocity * (duration / 2));
      sums[i] += formulas::potential_change(midway, offset, softenings[i], host.velocity, 0, duration);
    }
  }

  [[nodiscard]] const FieldFormula* formula() const override { return &formula_; }

 private:
  FieldFormula formula_;
  std::vector<float> inward_;  // a radial table's reduced accelerations, for the SIMD kernel
};

}  // namespace

std::shared_ptr<const MassProfile> make_formula_profile(FieldFormula formula) {
  return std::make_shared<FormulaProfile>(std::move(formula));
}

}  // namespace sombrero
