#include "physics/module.h"

#include "modules/sph/gas_array.h"
#include "modules/star_formation/star_formation.h"
#include "particles/columns.h"

namespace sombrero::modules::star_formation {
namespace {

/// Returns the indices of the gas particles that become stars, in order.
std::vector<std::uint32_t> find_births(const gas::Births& births, std::span<const gas::GasParticle> particles,
                                       std::span<const std::int64_t> ids) {
  constexpr std::size_t kChunk = 512;
  std::vector<std::vector<std::uint32_t>> found(divide_up(particles.size(), kChunk));
#pragma omp parallel for schedule(dynamic, 4) if (particles.size() > kRecordsWorthThreads)
  for (std::size_t chunk = 0; chunk < found.size(); ++chunk) {
    const std::size_t first = chunk * kChunk, count = std::min(kChunk, particles.size() - first);
    // The ids lie in another order. In a loop of their own, their cache misses overlap.
    std::array<std::int64_t, kChunk> own_ids;
    for (std::size_t k = 0; k < count; ++k) own_ids[k] = ids[particles[first + k].row];
    for (std::size_t k = 0; k < count; ++k) {
      const gas::GasParticle& particle = particles[first + k];
      const double expected = formation_rate(births.law, particle.density, particle.energy);
      if (expected != 0 && formulas::becomes_a_star(expected, births.seed, gas::words_of(own_ids[k])))
        found[chunk].push_back(first + k);
    }
  }
  std::vector<std::uint32_t> all;
  for (const std::vector<std::uint32_t>& some : found) all.insert(all.end(), some.begin(), some.end());
  return all;
}

class StarFormation final : public Module {
 public:
  using Module::Module;

  void after_interval(Store& state, const Interval& interval) override {
    const gas::Births births(context_, state.entry(gas::kGas).mass_unit, interval);
    const std::vector<std::uint32_t> born = find_births(births, state.view(gas::kGas), state.columns->id);
    if (born.empty()) return;
    Particles& columns = state.edit_columns();
    std::vector<double>& birth_times = make_optional_column(columns, "birth_time");
    const std::span<gas::GasParticle> particles = state.edit(gas::kGas);
    for (std::size_t k = 0; k < born.size(); ++k) {
      const std::uint32_t row = particles[born[k]].row;
      columns.component[row] = Component::star;
      birth_times[row] = births.time;
      const auto end = k + 1 < born.size() ? particles.begin() + born[k + 1] : particles.end();
      std::copy(particles.begin() + born[k] + 1, end, particles.begin() + (born[k] - k));
    }
    state.shrink(gas::kGas, particles.size() - born.size());
  }
};

}  // namespace

std::unique_ptr<Module> make(const RunContext& context, const Store& /*state*/) {
  return std::make_unique<StarFormation>(context);
}

}  // namespace sombrero::modules::star_formation
