#include "physics/supplied_field.h"

#include "sombrero/core/errors.h"

namespace sombrero {
namespace {

/// Turns the frame's units into the scene's, and the field's answers back.
class SuppliedField final : public Potential {
 public:
  explicit SuppliedField(const PotentialInput& input)
      : field_(input.scene.external),
        frame_(input.frame),
        in_space_(1, 1, input.scene.dimensions == 3 ? 1 : 0) {}

  [[nodiscard]] glm::dvec4 at(const Vec3& offset, double time) const override {
    glm::dvec4 value(0);
    add_values({&offset, 1}, time, {&value, 1});
    return value;
  }

  void add_values(std::span<const Vec3> offsets, double time, std::span<glm::dvec4> sums) const override {
    const std::vector<Vec3> positions = positions_of(offsets);
    const std::vector<Vec3> pulls = pulls_at(positions, time);
    const std::vector<double> potentials = field_->potentials(positions, time * frame_.time);
    if (!potentials.empty()) require_one_each(potentials.size(), positions.size());
    for (std::size_t i = 0; i < sums.size(); ++i)
      sums[i] += glm::dvec4(pulls[i], potentials.empty() ? 0 : potentials[i] / square(frame_.speed));
  }

  Vec3 add_accelerations(const Placement& placement, std::span<const Record> bodies,
                         std::span<Record> forces) const override {
    const std::vector<Vec3> pulls = pulls_at(positions_of(bodies), placement.time);
    Vec3 action(0);
    for (std::size_t i = 0; i < bodies.size(); ++i) {
      forces[i] += Record(pulls[i], 0);
      action += pulls[i] * double{bodies[i].w};
    }
    return action;
  }

  void describe(Externals& /*for_shaders*/) const override {
    throw InputError("an external field cannot run on the GPU; set device to cpu");
  }

 private:
  template <class Offset>
  [[nodiscard]] std::vector<Vec3> positions_of(std::span<const Offset> offsets) const {
    std::vector<Vec3> positions(offsets.size());
    for (std::size_t i = 0; i < offsets.size(); ++i)
      positions[i] = frame_.origin + frame_.length * Vec3(offsets[i]);
    return positions;
  }

  [[nodiscard]] std::vector<Vec3> pulls_at(std::span<const Vec3> positions, double time) const {
    std::vector<Vec3> pulls = field_->accelerations(positions, time * frame_.time);
    require_one_each(pulls.size(), positions.size());
    for (Vec3& pull : pulls) pull *= in_space_ / frame_.acceleration();
    return pulls;
  }

  void require_one_each(std::size_t answers, std::size_t positions) const {
    if (answers != positions)
      throw InputError("the external field {} gave {} values for {} positions", field_->name(), answers,
                       positions);
  }

  std::shared_ptr<const ExternalField> field_;
  Frame frame_;
  Vec3 in_space_;
};

}  // namespace

void add_supplied_field(const PotentialInput& input, ExternalPotentials& potentials) {
  if (input.scene.external) potentials.fixed.push_back(std::make_unique<SuppliedField>(input));
}

}  // namespace sombrero
