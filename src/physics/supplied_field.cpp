// A supplied field may have a cusp at its origin, so it is never asked about a point within a body's core
// radius c. The field there is interpolated between the two ends, + and -, of the core's diameter through the
// body. With u = r / c, and e the offset of the + end:
//   a = (a+ + a-) / 2 + u (a+ - a-) / 2,
//   Phi = (Phi+ + Phi-) / 2 + u (Phi+ - Phi-) / 2 + (1 - u^2) e.(a+ - a-) / 4.
// This is exact for uniform and harmonic fields, and gives a sphere the uniform core of an AnalyticField.

#include "physics/supplied_field.h"

#include "sombrero/core/errors.h"

namespace sombrero {
namespace {

/// Turns the frame's units into the scene's, and the field's answers back.
class SuppliedField final : public Potential {
 public:
  SuppliedField(const PotentialInput& input, double least_core)
      : field_(input.scene.external),
        frame_(input.frame),
        origin_(-frame_.origin / frame_.length),
        in_space_(1, 1, input.scene.dimensions == 3 ? 1 : 0),
        least_core_(least_core) {}

  [[nodiscard]] glm::dvec4 at(const Vec3& offset, double time, double softening) const override {
    const auto length = static_cast<float>(softening);
    return values_at({&offset, 1}, time, {{&length, 1}}, true)[0];
  }

  void add_values(std::span<const Vec3> offsets, double time, BodySoftenings softenings,
                  std::span<glm::dvec4> sums) const override {
    const std::vector<glm::dvec4> values = values_at(offsets, time, softenings, true);
    for (std::size_t i = 0; i < sums.size(); ++i) sums[i] += values[i];
  }

  Vec3 add_accelerations(const Placement& placement, std::span<const Record> bodies,
                         std::span<Record> forces) const override {
    const std::vector<Vec3> offsets(bodies.begin(), bodies.end());
    const std::vector<glm::dvec4> values = values_at(offsets, placement.time, placement.softenings, false);
    Vec3 action(0);
    for (std::size_t i = 0; i < bodies.size(); ++i) {
      forces[i] += Record(values[i]);
      action += Vec3(values[i]) * double{bodies[i].w};
    }
    return action;
  }

  void add_changes(std::span<const Vec3> offsets, double from, double to, BodySoftenings softenings,
                   std::span<double> sums) const override {
    const Queries queries = queries_for(offsets, from, softenings);
    const std::vector<double> before = potentials_at(queries.positions, from);
    const std::vector<double> after = potentials_at(queries.positions, to);
    for (std::size_t i = 0; i < sums.size(); ++i) sums[i] += after[i] - before[i];
  }

  void describe(Externals& /*for_shaders*/) const override {
    throw InputError("an external field cannot run on the GPU; set device to cpu");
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

  [[nodiscard]] Queries queries_for(std::span<const Vec3> offsets, double time,
                                    BodySoftenings softenings) const {
    constexpr double kAtCentre = 1e-6;  // the core of a body that is exactly there, and has no other
    Queries queries;
    for (std::size_t i = 0; i < offsets.size(); ++i) {
      const Vec3 x = offsets[i] - origin_;
      const double r = glm::length(x);
      double core = softenings[i];
      if (r < least_core_ && core < least_core_ && !is_point_mass(time)) core = least_core_;
      if (r == 0 && core == 0) core = kAtCentre;
      if (r < core) queries.in_core.push_back({i, r / core, core * (r > 0 ? x / r : Vec3(1, 0, 0))});
      queries.positions.push_back(frame_.length * (r < core ? queries.in_core.back().end : x));
    }
    for (const InCore& one : queries.in_core) queries.positions.push_back(-frame_.length * one.end);
    return queries;
  }

  [[nodiscard]] std::vector<glm::dvec4> values_at(std::span<const Vec3> offsets, double time,
                                                  BodySoftenings softenings, bool with_potentials) const {
    const Queries queries = queries_for(offsets, time, softenings);
    const std::vector<Vec3> accelerations = accelerations_at(queries.positions, time);
    const std::vector<double> potentials =
        with_potentials ? potentials_at(queries.positions, time) : std::vector<double>(accelerations.size());
    std::vector<glm::dvec4> values(accelerations.size());
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = {accelerations[i], potentials[i]};
    for (std::size_t k = 0; k < queries.in_core.size(); ++k) {
      const InCore& one = queries.in_core[k];
      const glm::dvec4 plus = values[one.body], minus = values[offsets.size() + k];
      values[one.body] = (plus + minus + one.depth * (plus - minus)) / 2.0;
      if (plus.w != 0 || minus.w != 0)
        values[one.body].w += (1 - square(one.depth)) * glm::dot(one.end, Vec3(plus - minus)) / 4;
    }
    values.resize(offsets.size());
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
    require_one_each(accelerations.size(), positions.size());
    for (Vec3& acceleration : accelerations) acceleration *= in_space_ / frame_.acceleration();
    return accelerations;
  }

  /// Zeros if the field has no potential.
  [[nodiscard]] std::vector<double> potentials_at(std::span<const Vec3> positions, double time) const {
    std::vector<double> potentials = field_->potentials(positions, time * frame_.time);
    if (potentials.empty()) potentials.resize(positions.size());
    require_one_each(potentials.size(), positions.size());
    for (double& potential : potentials) potential /= square(frame_.speed);
    return potentials;
  }

  void require_one_each(std::size_t answers, std::size_t positions) const {
    if (answers != positions)
      throw InputError("the external field {} gave {} values for {} positions", field_->name(), answers,
                       positions);
  }

  std::shared_ptr<const ExternalField> field_;
  Frame frame_;
  Vec3 origin_;  // the scene's, in the frame
  Vec3 in_space_;
  double least_core_;
  mutable std::optional<bool> is_point_mass_;  // found when a body first comes close
};

}  // namespace

void add_supplied_field(const PotentialInput& input, ExternalPotentials& potentials) {
  if (!input.scene.external) return;
  potentials.fixed.push_back(std::make_unique<SuppliedField>(input, potentials.least_core));
  if (potentials.least_core > 0) potentials.cusps.push_back(-input.frame.origin / input.frame.length);
}

}  // namespace sombrero
