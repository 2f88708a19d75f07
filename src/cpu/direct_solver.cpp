// The exact sum. Each pair is computed once and serves both particles. Blocks meet as in a round-robin
// tournament: within a round no block plays twice, so threads never share one and sums keep one order.

#include <optional>

#include "sombrero/core/big_vector.h"
#include "sombrero/cpu/direct_kernel.h"
#include "sombrero/cpu/solver.h"

namespace sombrero::cpu {
namespace {

class DirectSolver final : public Solver {
 public:
  explicit DirectSolver(const ForceSetup& setup) : setup_(setup) {
    if (setup.periodic) ewald_.emplace(setup);
    constexpr std::size_t kFewestBlocks = 32;
    constexpr std::size_t kGranule = PairBlock::kGranule;
    block_size_ = std::clamp<std::size_t>(divide_up(setup.count, kFewestBlocks * kGranule) * kGranule, 128,
                                          PairBlock::kCapacity);
    blocks_.resize(divide_up(setup.count, block_size_));
    for (PairBlock& block : blocks_) block.body = {};
  }

  void solve(std::span<const Record> bodies, std::span<Record> forces, Progress& progress) override {
    const PairLaw law{setup_.law, setup_.dimensions, ewald_ ? &*ewald_ : nullptr};
    const std::size_t count = blocks_.size();
#pragma omp parallel for if (count > 1)
    for (std::size_t b = 0; b < count; ++b) fill(bodies.subspan(b * block_size_), blocks_[b]);

    // In round r, blocks a and b meet when a + b = r, modulo the count.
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
    for (std::size_t i = 0; i < bodies.size(); ++i) {
      const auto& total = blocks_[i / block_size_].total;
      const std::size_t j = i % block_size_;
      const double constant = ewald_ ? ewald_->potential_offset - bodies[i].w * ewald_->self_potential : 0;
      forces[i] = Record(total[0][j], total[1][j], total[2][j], total[3][j] + constant);
    }
  }

 private:
  void fill(std::span<const Record> bodies, PairBlock& block) const {
    const int count = static_cast<int>(std::min(bodies.size(), block_size_));
    block.count = divide_up(count, PairBlock::kGranule) * PairBlock::kGranule;
    for (int i = 0; i < block.count; ++i) {
      const Record body = i < count ? bodies[i] : Record(glm::vec3(bodies[0]), 0);
      for (int k = 0; k < 4; ++k) {
        block.body[k][i] = body[k];
        block.total[k][i] = 0;
      }
    }
    block.equal_masses =
        std::count(block.body[3].begin(), block.body[3].begin() + block.count, bodies[0].w) == block.count;
  }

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
  std::size_t block_size_;
  BigVector<PairBlock> blocks_;
};

}  // namespace

std::unique_ptr<Solver> make_direct(const ForceSetup& setup) { return std::make_unique<DirectSolver>(setup); }

}  // namespace sombrero::cpu
