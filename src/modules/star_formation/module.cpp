// A gas particle turns into a star whole, with the probability 1 - exp(-rate dt) (Springel and Hernquist
// 2003).

#include <bit>

#include "modules/sph/gas_array.h"
#include "particles/columns.h"
#include "physics/module.h"
#include "scene/gas_scale.h"
#include "sombrero/core/random.h"

namespace sombrero::modules::star_formation {
namespace {

class StarFormation final : public Module {
 public:
  using Module::Module;

  void after_interval(Store& state, const Interval& interval) override {
    const Scene& scene = context_.scene;
    const Frame& frame = context_.frame;
    const double start = interval.start * frame.time, end = interval.end * frame.time;
    const double density_unit = state.entry(gas::kGas).mass_unit / std::pow(frame.length, scene.axes());
    // Each draw depends on the time and the particle's id, and not on the order of the particles.
    const std::uint64_t seed = Random(scene.seed, std::bit_cast<std::uint64_t>(start)).bits();
    const auto becomes_a_star = [&](const gas::GasParticle& particle) {
      const double expected = (end - start) * birth_rate(scene, particle.density * density_unit,
                                                         particle.energy * square(frame.speed));
      if (expected == 0) return false;
      const double draw = Random(seed, state.columns->id[particle.row]).uniform();
      if (draw >= expected || draw >= -std::expm1(-expected)) return false;
      Particles& columns = state.edit_columns();
      columns.component[particle.row] = Component::star;
      make_optional_column(columns, "birth_time")[particle.row] = end;
      return true;
    };
    const std::span<gas::GasParticle> particles = state.edit(gas::kGas);
    const auto remaining = std::remove_if(particles.begin(), particles.end(), becomes_a_star);
    state.shrink(gas::kGas, remaining - particles.begin());
  }
};

}  // namespace

std::unique_ptr<Module> make(const RunContext& context, const Store& /*state*/) {
  return std::make_unique<StarFormation>(context);
}

}  // namespace sombrero::modules::star_formation
