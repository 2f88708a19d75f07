// A supplied field may have a cusp at its origin, so it is never evaluated within a body's core
// radius c. The field there is interpolated between the two ends, + and -, of the core's diameter through the
// body. With u = r / c, and e the offset of the + end:
//   a = (a+ + a-) / 2 + u (a+ - a-) / 2,
//   Phi = (Phi+ + Phi-) / 2 + u (Phi+ - Phi-) / 2 + (1 - u^2) e.(a+ - a-) / 4.
// This is exact for uniform and harmonic fields, and gives a sphere the same uniform core as an analytic
// potential.

#include "physics/hosts/host.h"
#include "sombrero/core/errors.h"

namespace sombrero {
namespace {

/// Converts positions to the scene's units, and the field's values back to the frame's.
class SuppliedField final : public MassProfile {
 public:
  SuppliedField(const Scene& scene, const Frame& frame, double least_core)
      : field_(scene.external),
        frame_(frame),
        axis_mask_(1, 1, scene.dimensions == 3 ? 1 : 0),
        least_core_(least_core) {}

  [[nodiscard]] glm::dvec4 at(const Placement& host, const Vec3& position, double softening) const override {
    const auto length = static_cast<float>(softening);
    return values_at(host, {&position, 1}, {{&length, 1}}, true)[0];
  }

  void add_values(const Placement& host, std::span<const Vec3> positions, BodySoftenings softenings,
                  std::span<glm::dvec4> sums) const override {
    const std::vector<glm::dvec4> values = values_at(host, positions, softenings, true);
    for (std::size_t i = 0; i < sums.size(); ++i) sums[i] += values[i];
  }

  Vec3 add_accelerations(const Placement& host, std::span<const Record> bodies, BodySoftenings softenings,
                         double share, std::span<Record> forces) const override {
    const std::vector<Vec3> positions(bodies.begin(), bodies.end());
    const std::vector<glm::dvec4> values = values_at(host, positions, softenings, false);
    Vec3 total(0);
    for (std::size_t i = 0; i < bodies.size(); ++i) {
      forces[i] += Record(share * values[i]);
      total += Vec3(values[i]) * double{bodies[i].w};
    }
    return share * total;
  }

  void add_changes(const Placement& host, std::span<const Vec3> positions, BodySoftenings softenings,
                   double until, std::span<double> sums) const override {
    const Queries queries = queries_for(host, positions, softenings);
    const std::vector<double> before = potentials_at(queries.positions, host.time);
    const std::vector<double> after = potentials_at(queries.positions, until);
    for (std::size_t i = 0; i < sums.size(); ++i) sums[i] += after[i] - before[i];
  }

 private:
  struct InCore {
    std::size_t body;
    double depth;  // u
    Vec3 end;      // e
  };
  struct Queries {
    std::vector<Vec3> positions;  // in the scene's units: each body or its + end, and then the - ends
    std::vector<InCore> in_core;
  };

  [[nodiscard]] Queries queries_for(const Placement& host, std::span<const Vec3> positions,
                                    BodySoftenings softenings) const {
    constexpr double kAtCentre = 1e-6;  // the core of an unsoftened body that is exactly at the centre
    Queries queries;
    for (std::size_t i = 0; i < positions.size(); ++i) {
      const Vec3 x = host.offset_of(positions[i]);
      const double r = glm::length(x);
      double core = softenings[i];
      if (r < least_core_ && core < least_core_ && !is_point_mass(host.time)) core = least_core_;
      if (r == 0 && core == 0) core = kAtCentre;
      if (r < core) queries.in_core.push_back({i, r / core, core * (r > 0 ? x / r : Vec3(1, 0, 0))});
      queries.positions.push_back(frame_.length * (r < core ? queries.in_core.back().end : x));
    }
    for (const InCore& one : queries.in_core) queries.positions.push_back(-frame_.length * one.end);
    return queries;
  }

  [[nodiscard]] std::vector<glm::dvec4> values_at(const Placement& host, std::span<const Vec3> positions,
                                                  BodySoftenings softenings, bool with_potentials) const {
    const Queries queries = queries_for(host, positions, softenings);
    const std::vector<Vec3> accelerations = accelerations_at(queries.positions, host.time);
    const std::vector<double> potentials = with_potentials ? potentials_at(queries.positions, host.time)
                                                           : std::vector<double>(accelerations.size());
    std::vector<glm::dvec4> values(accelerations.size());
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = {accelerations[i], potentials[i]};
    for (std::size_t k = 0; k < queries.in_core.size(); ++k) {
      const InCore& one = queries.in_core[k];
      const glm::dvec4 plus = values[one.body], minus = values[positions.size() + k];
      values[one.body] = (plus + minus + one.depth * (plus - minus)) / 2.0;
      if (plus.w != 0 || minus.w != 0)
        values[one.body].w += (1 - square(one.depth)) * glm::dot(one.end, Vec3(plus - minus)) / 4;
    }
    values.resize(positions.size());
    return values;
  }

  /// Whether nearly all the mass within the least core is also within half of it.
  [[nodiscard]] bool is_point_mass(double time) const {
    if (!is_point_mass_) {
      const Vec3 edge(least_core_ * frame_.length, 0, 0);
      const std::vector<Vec3> a = accelerations_at(std::array{-edge, edge, -edge / 2.0, edge / 2.0}, time);
      is_point_mass_ = (a[2].x - a[3].x) / 4 > 0.9 * std::abs(a[0].x - a[1].x);
    }
    return *is_point_mass_;
  }

  [[nodiscard]] std::vector<Vec3> accelerations_at(std::span<const Vec3> positions, double time) const {
    std::vector<Vec3> accelerations = field_->accelerations(positions, time * frame_.time);
    require_one_value_each(accelerations.size(), positions.size());
    for (Vec3& acceleration : accelerations) acceleration *= axis_mask_ / frame_.acceleration();
    return accelerations;
  }

  /// Zeros if the field has no potential.
  [[nodiscard]] std::vector<double> potentials_at(std::span<const Vec3> positions, double time) const {
    std::vector<double> potentials = field_->potentials(positions, time * frame_.time);
    if (potentials.empty()) potentials.resize(positions.size());
    require_one_value_each(potentials.size(), positions.size());
    for (double& potential : potentials) potential /= square(frame_.speed);
    return potentials;
  }

  void require_one_value_each(std::size_t values, std::size_t positions) const {
    if (values != positions)
      throw InputError("the external field {} gave {} values for {} positions", field_->name(), values,
                       positions);
  }

  std::shared_ptr<const ExternalField> field_;
  Frame frame_;
  Vec3 axis_mask_;  // removes z in 2D
  double least_core_;
  mutable std::optional<bool> is_point_mass_;  // found when a body first comes close
};

}  // namespace

std::shared_ptr<const MassProfile> make_supplied_profile(const Scene& scene, const Frame& frame,
                                                         double least_core) {
  return std::make_shared<SuppliedField>(scene, frame, least_core);
}

}  // namespace sombrero
