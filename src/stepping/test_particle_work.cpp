#include "stepping/test_particle_work.h"

#include "physics/work_meter.h"

namespace sombrero {

// Free hosts exchange energy with the particles too. They keep the intervals short, so the meter serves
// there.
TestParticleWork::TestParticleWork(const StepperInput& input, const Store& state, double time)
    : input_(input) {
  if (input.work == nullptr || !input.work->is_running() || !input.hosts->free_hosts().empty()) return;
  input.work->leave_out_step();
  const std::vector<double>& masses = state.columns->mass;
  for (const std::size_t row : followed_massless(masses)) rows_.push_back(row);
  massless_ = rows_.size();
  for (std::size_t row = 0; row < masses.size(); ++row) {
    if (masses[row] > 0) rows_.push_back(row);
  }
  before_ = energies(state, time);
}

void TestParticleWork::add_to(Store& state, double time) const {
  if (rows_.empty()) return;
  const glm::dvec2 work = energies(state, time) - before_;
  state.work += work.x;
  state.massless_work += work.y;
}

glm::dvec2 TestParticleWork::energies(const Store& state, double time) const {
  ArrayOps& arrays = *input_.context.arrays;
  const auto of_positions = arrays.sample(state.positions(), rows_),
             of_velocities = arrays.sample(state.velocities(), rows_);
  const std::span<const Record> positions = of_positions->fetch_all(),
                                velocities = of_velocities->fetch_all();
  std::vector<float> softenings;
  softenings.reserve(rows_.size());
  for (const std::uint32_t row : rows_)
    softenings.push_back(static_cast<float>(input_.host_forces->softenings()[row]));
  const std::vector<glm::dvec4> fields =
      input_.hosts->at_each(std::vector<Vec3>(positions.begin(), positions.end()), time, {softenings});
  glm::dvec2 sums(0);
  for (std::size_t k = 0; k < rows_.size(); ++k) {
    const glm::dvec2 weights(state.columns->mass[rows_[k]],
                             k < massless_ ? 1 / static_cast<double>(massless_) : 0);
    sums += weights * (glm::dot(Vec3(velocities[k]), Vec3(velocities[k])) / 2 + fields[k].w);
  }
  return sums * square(input_.context.frame.speed);
}

}  // namespace sombrero
