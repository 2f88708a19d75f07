#include <map>

#include "modules/friction/friction.h"
#include "physics/module.h"

namespace sombrero::modules::friction {
namespace {

/// Friction acts for half an interval before each interval, and for another half after it.
class FrictionModule final : public Module {
 public:
  FrictionModule(const RunContext& context, const Store& state)
      : Module(context),
        friction_(context.scene, context.frame, context.setup, *state.columns, state.view(kPositions),
                  context.halos, *context.arrays) {}

  // An interval ends the steps of all particles, so only a small system can afford many. A large one has a
  // short dt in any case.
  [[nodiscard]] double longest_interval(const Store& state, double time, double step) const override {
    const double most = std::min(std::floor(16384 / static_cast<double>(state.size())), 256.0);
    if (!friction_.acts() || context_.steps_are_fixed || most <= 1) return HUGE_VAL;
    return std::max(friction_.longest_step(state.positions(), state.velocities(), time), step / most);
  }

  void before_interval(Store& state, const Interval& interval) override {
    apply(state, interval.start, interval.length / 2);
  }
  void after_interval(Store& state, const Interval& interval) override {
    apply(state, interval.end, interval.length / 2);
  }

  [[nodiscard]] bool moves_bodies() const override { return friction_.acts(); }

  void add_warnings(const Store& /*state*/, double /*dt*/, std::vector<std::string>& all) const override {
    if (context_.scene.friction != true || friction_.acts()) return;
    all.emplace_back(
        "friction does nothing here: it acts on galaxies, black holes and heavy bodies, in a rigid halo "
        "or a [[potential]]. A live halo raises its own wake");
  }

 private:
  void apply(Store& state, double time, double duration) const {
    constexpr std::size_t kMaxNudges = 8;  // for more kicks, it is quicker to fetch a GPU's whole array
    if (!friction_.acts()) return;
    const std::vector<Friction::Kick> kicks =
        friction_.kicks(state.positions(), state.velocities(), time, duration);
    if (kicks.empty()) return;
    ArrayOps& arrays = *context_.arrays;
    std::vector<std::uint32_t> rows(kicks.size());
    std::ranges::transform(kicks, rows.begin(), &Friction::Kick::row);
    const std::shared_ptr<RecordSample> bodies = arrays.sample(state.positions(), rows);
    const bool is_on_gpu = state.view(kVelocities).empty(), nudges = is_on_gpu && kicks.size() <= kMaxNudges;
    BigVector<Record> fetched =
        is_on_gpu && !nudges ? arrays.copy_of(state.velocities()) : BigVector<Record>();
    const std::span<Record> velocities = is_on_gpu ? fetched : state.edit(kVelocities);
    const std::span<Vec3> precise = state.edit(kVelocities64);
    std::map<std::uint32_t, Record> nudged;
    if (nudges) {
      const std::shared_ptr<RecordSample> sample = arrays.sample(state.velocities(), rows);
      for (std::size_t k = 0; k < rows.size(); ++k) nudged[rows[k]] = sample->fetch_all()[k];
    }

    double work = 0;
    for (std::size_t k = 0; k < kicks.size(); ++k) {
      const auto& [row, change] = kicks[k];
      Record& record = nudges ? nudged[row] : velocities[row];
      const Vec3 before = precise.empty() ? Vec3(record) : precise[row];
      record = Record(before + change, record.w);
      const Vec3 after = precise.empty() ? Vec3(record) : precise[row] += change;
      work += bodies->fetch_all()[k].w * glm::dot(after - before, after + before) / 2;
    }
    for (const auto& [row, velocity] : nudged) {
      const Nudge change{.steered = row, .wanted_velocity = velocity, .response = 1};
      state.set(kVelocities, arrays.nudge(state.positions(), state.velocities(), change, row + 1, false));
    }
    if (!fetched.empty()) state.set(kVelocities, arrays.upload(std::move(fetched)));
    state.work += work * context_.frame.mass * square(context_.frame.speed);
  }

  Friction friction_;
};

}  // namespace

std::unique_ptr<Module> make(const RunContext& context, const Store& state) {
  return std::make_unique<FrictionModule>(context, state);
}

}  // namespace sombrero::modules::friction
