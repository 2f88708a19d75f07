#include "physics/module.h"
#include "modules/friction/kicks.h"
#include "modules/friction/surveyor.h"

namespace sombrero::modules::friction {
namespace {

/// Friction acts for half an interval before each interval, and for another half after it.
class FrictionModule final : public Module {
 public:
  FrictionModule(const RunContext& context, const Store& state)
      : Module(context),
        friction_(context.scene, context.frame, context.setup, *state.columns, state.view(kPositions),
                  context.halos),
        surveyor_(friction_, *context.arrays) {
    if (!friction_.acts()) return;
    kicker_ = context.device == Device::gpu ? make_gpu_kicker(friction_, *context.arrays)
                                            : make_cpu_kicker(friction_);
  }

  // An interval ends the steps of all particles, so only a small system can afford many. A large one has a
  // short dt in any case.
  [[nodiscard]] double longest_interval(const Store& state, double time, double step) const override {
    const double most = std::min(std::floor(16384 / static_cast<double>(state.size())), 256.0);
    if (!friction_.acts() || context_.steps_are_fixed || most <= 1) return HUGE_VAL;
    return std::max(friction_.longest_step(surveyor_.between_intervals(state, time)), step / most);
  }

  void before_interval(Store& state, const Interval& interval) override {
    if (friction_.acts())
      surveyor_.start_interval(state, interval.start, kick_for(state, interval.length / 2));
  }
  void after_interval(Store& state, const Interval& interval) override {
    if (friction_.acts()) surveyor_.end_interval(state, interval.end, kick_for(state, interval.length / 2));
  }

  [[nodiscard]] bool moves_bodies() const override { return friction_.acts(); }

  void add_warnings(const Store& /*state*/, double /*dt*/, std::vector<std::string>& all) const override {
    if (context_.scene.friction != true || friction_.acts()) return;
    all.emplace_back(
        "friction does nothing here: it acts on galaxies, black holes and heavy bodies, in a rigid halo "
        "or a [[potential]]. A live halo raises its own wake");
  }

 private:
  Surveyor::Use kick_for(Store& state, double duration) const {
    return [this, &state, duration](Friction::Survey& now) {
      const std::vector<Friction::Kick> kicks = friction_.kick(now, duration);
      if (!kicks.empty()) kicker_(state, kicks, context_.frame.mass * square(context_.frame.speed));
    };
  }

  Friction friction_;
  Surveyor surveyor_;
  Kicker kicker_;
};

}  // namespace

std::unique_ptr<Module> make(const RunContext& context, const Store& state) {
  return std::make_unique<FrictionModule>(context, state);
}

}  // namespace sombrero::modules::friction
