// Direct summation. Each pair is computed once and applied to both particles. Blocks are paired in a
// round-robin schedule: no block appears twice in a round, so threads never share a block and sums have a
// fixed order.

#include "gravity/direct/direct_solver.h"

#include <optional>

#include "gravity/direct/active_kernel.h"
#include "gravity/direct/direct_kernel.h"
#include "gravity/softenings.h"
#include "gravity/solver_factories.h"
#include "platform/big_vector.h"

namespace sombrero::cpu {
namespace {

/// The bodies of one block, which share a softening.
struct BlockRows {
  const std::uint32_t* members;  // null if `range` indexes the bodies directly
  IndexRange range;
  double softening;

  [[nodiscard]] std::size_t body(std::size_t k) const {
    return members != nullptr ? members[range.begin + k] : range.begin + k;
  }
};

std::vector<BlockRows> partition_into_blocks(const ForceSetup& setup, std::size_t size) {
  std::vector<BlockRows> partition;
  const auto cut = [&](const std::uint32_t* members, std::size_t count, double softening) {
    for (std::size_t begin = 0; begin < count; begin += size)
      partition.push_back({members, {begin, std::min(begin + size, count)}, softening});
  };
  if (setup.softenings) {
    for (const Softenings::Class& softening_class : setup.softenings->classes)
      cut(softening_class.members.data(), softening_class.members.size(), softening_class.length);
  } else {
    cut(nullptr, setup.count, setup.law.softening);
  }
  return partition;
}

void fill(std::span<const Record> bodies, const BlockRows& block_rows, PairBlock& block) {
  const int count = static_cast<int>(block_rows.range.size());
  const Record first = bodies[block_rows.body(0)];
  block.count = divide_up(count, PairBlock::kGranule) * PairBlock::kGranule;
  for (int i = 0; i < block.count; ++i) {
    const Record body = i < count ? bodies[block_rows.body(i)] : Record(glm::vec3(first), 0);
    for (int k = 0; k < 4; ++k) {
      block.body[k][i] = body[k];
      block.total[k][i] = 0;
    }
  }
  block.equal_masses =
      std::count(block.body[3].begin(), block.body[3].begin() + block.count, first.w) == block.count;
  block.softening = block_rows.softening;
}

class DirectSolver final : public Solver {
 public:
  explicit DirectSolver(const ForceSetup& setup) : setup_(setup) {
    if (setup.periodic) ewald_.emplace(setup);
    constexpr std::size_t kMinBlocks = 32;
    constexpr std::size_t kGranule = PairBlock::kGranule;
    partition_ = partition_into_blocks(
        setup, std::clamp<std::size_t>(divide_up(setup.count, kMinBlocks * kGranule) * kGranule, 128,
                                       PairBlock::kCapacity));
    blocks_.resize(partition_.size());
    for (PairBlock& block : blocks_) block.body = {};
  }

  void solve(std::span<const Record> bodies, std::span<Record> forces, Progress& progress) override {
    const PairLaw law{setup_.law, setup_.dimensions, ewald_ ? &*ewald_ : nullptr};
    const std::size_t count = blocks_.size();
#pragma omp parallel for if (count > 1)
    for (std::size_t b = 0; b < count; ++b) fill(bodies, partition_[b], blocks_[b]);

    // In round r, blocks a and b interact if a + b = r, modulo the count.
    for (std::size_t round = 0; round < count; ++round) {
      progress.report(static_cast<double>(round) / static_cast<double>(count));
#pragma omp parallel for schedule(dynamic) if (count > 1)
      for (std::size_t a = 0; a < count; ++a) {
        const std::size_t b = (round + count - a) % count;
        if (a <= b) add_pair_forces(law, blocks_[a], blocks_[b]);
      }
    }
    if (ewald_) add_waves();

#pragma omp parallel for if (count > 1)
    for (std::size_t b = 0; b < count; ++b) {
      const auto& total = blocks_[b].total;
      for (std::size_t j = 0; j < partition_[b].range.size(); ++j) {
        const std::size_t i = partition_[b].body(j);
        const double constant = ewald_ ? ewald_->potential_offset - bodies[i].w * ewald_->self_potential : 0;
        forces[i] = Record(total[0][j], total[1][j], total[2][j], total[3][j] + constant);
      }
    }
  }

  void solve_active(std::span<const Record> bodies, std::span<const std::uint32_t> active,
                    std::span<Record> forces, Progress& progress) override {
    // Below this the Fourier sum costs more than the pairs.
    constexpr std::size_t kMinBodiesForPartialSum = 4096;
    if (2 * active.size() > bodies.size() || (ewald_ && bodies.size() < kMinBodiesForPartialSum))
      return solve(bodies, forces, progress);
    if (!ewald_) return direct_on_active(setup_, bodies, active, forces, progress);
    const std::vector<std::size_t> rows(active.begin(), active.end());
    const BigVector<Record> found = direct_at_bodies(setup_, bodies, rows, progress);
    for (std::size_t k = 0; k < rows.size(); ++k) forces[rows[k]] = found[k];
  }

 private:
  void add_waves() {
    const std::size_t waves = ewald_->waves.size();
    const std::size_t parts = std::min<std::size_t>(blocks_.size(), 64);
    std::vector<glm::dvec2> amplitudes(parts * waves, glm::dvec2(0));
#pragma omp parallel for schedule(dynamic)
    for (std::size_t part = 0; part < parts; ++part) {
      for (std::size_t b = part; b < blocks_.size(); b += parts) {
        add_wave_amplitudes(*ewald_, blocks_[b], &amplitudes[part * waves]);
      }
    }
    for (std::size_t i = waves; i < amplitudes.size(); ++i) amplitudes[i % waves] += amplitudes[i];
#pragma omp parallel for schedule(dynamic)
    for (PairBlock& block : blocks_) add_wave_forces(*ewald_, amplitudes.data(), block);
  }

  ForceSetup setup_;
  std::optional<Ewald> ewald_;
  std::vector<BlockRows> partition_;
  BigVector<PairBlock> blocks_;
};

/// `of_targets` holds the targets' count and softenings.
template <class Report>
void sum_at_targets(const PairLaw& law, std::span<const Record> bodies,
                    const std::vector<BlockRows>& partition, std::span<const Record> targets,
                    const ForceSetup& of_targets, Record* forces, Report&& report) {
  constexpr std::size_t kParts = 32;
  const Ewald* const ewald = law.ewald;
  const std::size_t waves = ewald ? ewald->waves.size() : 0;
  std::vector<glm::dvec2> amplitudes(kParts * waves, glm::dvec2(0));

  // Each part has its own massless copy of the targets, and takes every kParts-th block of the bodies.
  const std::vector<BlockRows> target_partition = partition_into_blocks(of_targets, PairBlock::kCapacity);
  const std::size_t blocks = target_partition.size();
  std::vector<PairBlock> probes(kParts * blocks);
  std::vector<PairBlock> sources(kParts);
  for (std::size_t p = 0; p < probes.size(); ++p) fill(targets, target_partition[p % blocks], probes[p]);
  for (std::size_t begin = 0; begin < partition.size(); begin += kParts) {
    report(static_cast<double>(begin) / static_cast<double>(partition.size()));
#pragma omp parallel for schedule(dynamic)
    for (std::size_t part = 0; part < kParts; ++part) {
      if (begin + part >= partition.size()) continue;
      fill(bodies, partition[begin + part], sources[part]);
      for (std::size_t b = 0; b < blocks; ++b) add_pair_forces(law, probes[part * blocks + b], sources[part]);
      if (ewald) add_wave_amplitudes(*ewald, sources[part], &amplitudes[part * waves]);
    }
  }
  for (std::size_t part = 1; part < kParts; ++part) {
    for (std::size_t w = 0; w < waves; ++w) amplitudes[w] += amplitudes[part * waves + w];
  }
  for (std::size_t b = 0; ewald && b < blocks; ++b) add_wave_forces(*ewald, amplitudes.data(), probes[b]);

  for (std::size_t b = 0; b < blocks; ++b) {
    for (std::size_t t = 0; t < target_partition[b].range.size(); ++t) {
      glm::dvec4 total(0, 0, 0, ewald ? ewald->potential_offset : 0);
      for (std::size_t part = 0; part < kParts; ++part) {
        for (int k = 0; k < 4; ++k) total[k] += probes[part * blocks + b].total[k][t];
      }
      forces[target_partition[b].body(t)] = total;
    }
  }
}

BigVector<Record> sum_in_batches(ForceSetup setup, std::span<const Record> sources,
                                 std::span<const Record> targets,
                                 const std::function<double(std::size_t)>& softening_of_target,
                                 Progress& progress) {
  constexpr std::size_t kBatch = 8192;  // targets, since each is copied for every part of the sources
  setup.count = sources.size();
  const std::optional<Ewald> ewald = setup.periodic ? std::optional(Ewald(setup)) : std::nullopt;
  const PairLaw law{setup.law, setup.dimensions, ewald ? &*ewald : nullptr};
  const std::vector<BlockRows> partition = partition_into_blocks(setup, PairBlock::kCapacity);
  const std::size_t batches = divide_up(targets.size(), kBatch);
  BigVector<Record> forces(targets.size());
  for (std::size_t batch = 0; batch < batches; ++batch) {
    const std::size_t first = batch * kBatch;
    const std::span<const Record> batch_targets =
        targets.subspan(first, std::min(kBatch, targets.size() - first));
    ForceSetup of_targets{.count = batch_targets.size()};
    set_softenings(of_targets, batch_targets, [&](std::size_t t) { return softening_of_target(first + t); });
    sum_at_targets(law, sources, partition, batch_targets, of_targets, &forces[first], [&](double done) {
      progress.report((static_cast<double>(batch) + done) / static_cast<double>(batches));
    });
  }
  return forces;
}

}  // namespace

std::unique_ptr<Solver> make_direct(const ForceSetup& setup) { return std::make_unique<DirectSolver>(setup); }

BigVector<Record> direct_at_targets(const ForceSetup& setup, std::span<const Record> sources,
                                    std::span<const Record> targets, Progress& progress) {
  return sum_in_batches(
      setup, sources, targets, [&](std::size_t) { return setup.law.softening; }, progress);
}

BigVector<Record> direct_at_bodies(const ForceSetup& setup, std::span<const Record> bodies,
                                   std::span<const std::size_t> rows, Progress& progress) {
  std::vector<Record> targets(rows.size());
  for (std::size_t t = 0; t < rows.size(); ++t) targets[t] = {glm::vec3(bodies[rows[t]]), 0};
  return sum_in_batches(
      setup, bodies, targets, [&](std::size_t t) { return softening_of(setup, rows[t]); }, progress);
}

}  // namespace sombrero::cpu
