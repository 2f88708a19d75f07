#include "gravity/blur/softening_passes.h"
#include "gravity/direct/active_kernel.h"
#include "gravity/solver_factories.h"

namespace sombrero::cpu {
namespace {

class BlurInPasses final : public Solver {
 public:
  explicit BlurInPasses(const ForceSetup& setup)
      : setup_(setup), bodies_(setup.count), pass_forces_(setup.count) {
    for (SofteningPass& plan : softening_passes(setup)) {
      std::unique_ptr<Solver> solver = make_blur(plan.setup);
      passes_.push_back({std::move(plan), std::move(solver)});
    }
  }

  void solve(std::span<const Record> bodies, std::span<Record> forces, Progress& progress) override {
    is_active_.assign(bodies.size(), 1);
    add_passes(bodies, forces, progress);
  }

  void solve_active(std::span<const Record> bodies, std::span<const std::uint32_t> active,
                    std::span<Record> forces, Progress& progress) override {
    if (prefers_direct_sum(setup_, active.size()))
      return direct_on_active(setup_, bodies, active, forces, progress);
    is_active_.assign(bodies.size(), 0);
    for (const std::uint32_t row : active) is_active_[row] = 1;
    add_passes(bodies, forces, progress);
  }

  [[nodiscard]] double resolved_softening() override { return resolved_softening_of(passes_); }

 private:
  struct Pass {
    SofteningPass plan;
    std::unique_ptr<Solver> solver;
  };

  void add_passes(std::span<const Record> bodies, std::span<Record> forces, Progress& progress) {
    std::ranges::fill(forces, Record(0));
    for (const Pass& pass : passes_) {
      const SofteningPass& plan = pass.plan;
      const std::size_t count = plan.rows.size();
      active_.clear();
      for (std::uint32_t k = 0; k < plan.targets; ++k) {
        if (is_active_[plan.rows[k]] != 0) active_.push_back(k);
      }
      if (active_.empty()) continue;
      const float scale = 1 / plan.mass;
#pragma omp parallel for if (count > kRecordsWorthThreads)
      for (std::size_t k = 0; k < count; ++k)
        bodies_[k] = bodies[plan.rows[k]] * Record(1, 1, 1, k < plan.first_source ? 0 : scale);
      pass.solver->solve_active(std::span(bodies_).first(count), active_,
                                std::span(pass_forces_).first(count), progress);
#pragma omp parallel for if (active_.size() > kRecordsWorthThreads)
      for (const std::uint32_t k : active_) forces[plan.rows[k]] += plan.mass * pass_forces_[k];
    }
  }

  ForceSetup setup_;
  std::vector<Pass> passes_;
  BigVector<Record> bodies_, pass_forces_;  // these and `active_` belong to the current pass
  std::vector<std::uint32_t> active_;
  std::vector<std::uint8_t> is_active_;
};

}  // namespace

std::unique_ptr<Solver> make_blur_in_passes(const ForceSetup& setup) {
  return std::make_unique<BlurInPasses>(setup);
}

}  // namespace sombrero::cpu
