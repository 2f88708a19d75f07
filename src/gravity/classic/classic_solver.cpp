// A single mesh with a single blur width. gravity/classic/classic_plan.h has the formula.

#include <bit>

#include "compute/cpu/image_blur.h"
#include "compute/cpu/radix_sort.h"
#include "gravity/classic/classic_plan.h"
#include "gravity/solver_factories.h"
#include "numerics/smoothing.h"
#include "platform/big_vector.h"

namespace sombrero::cpu {
namespace {

template <int kDimensions>
class ClassicSolver final : public Solver {
 public:
  explicit ClassicSolver(const ForceSetup& setup)
      : setup_(setup),
        plan_(setup),
        side_(plan_.cells),
        image_(integer_power(side_, kDimensions)),
        spare_(image_.size()),
        field_(image_.size()),
        order_(setup.count),
        scratch_(setup.count) {}

  void solve(std::span<const Record> bodies, std::span<Record> forces, Progress& progress) override {
    deposit(bodies);
    mix_and_blur(progress);
    find_field();
#pragma omp parallel for
    for (std::size_t i = 0; i < bodies.size(); ++i) {
      Record sum(0);
      if (for_cloud(bodies[i], [&](std::size_t node, float weight) { sum += weight * field_[node]; })) {
        sum.w -= bodies[i].w * plan_.self_potential;
      }
      forces[i] = sum;
    }
  }

  void end_step() override {
    if (setup_.classic_memory > 0) previous_image_ = image_;
  }

  [[nodiscard]] std::vector<float> memory() const override { return previous_image_; }

  void recall(std::span<const float> memory) override {
    if (memory.size() != image_.size()) return;
    previous_image_.assign(memory.begin(), memory.end());
    image_ = previous_image_;
  }

  /// With `memory`, the blurred image of the last step is reused. Otherwise it is recomputed.
  std::vector<FieldSample> probe(std::span<const Record> bodies, std::span<const float> memory,
                                 std::span<const Record> points, Progress& progress) {
    deposit(bodies);
    const std::vector<float> masses = image_;
    recall(memory);
    if (previous_image_.empty()) mix_and_blur(progress);
    find_field();
    const float per_volume = std::pow(plan_.inverse_cell, static_cast<float>(kDimensions));
    std::vector<FieldSample> samples(points.size());
#pragma omp parallel for
    for (std::size_t i = 0; i < points.size(); ++i) {
      Record sum(0);
      if (!for_cloud(points[i], [&](std::size_t node, float weight) { sum += weight * field_[node]; }))
        continue;
      std::size_t cell = 0;
      for (int axis = kDimensions - 1; axis >= 0; --axis)
        cell = cell * side_ + cell_of(to_cells(points[i][axis]));
      samples[i] = {per_volume * masses[cell], sum.w, sum, 0, 0};
    }
    return samples;
  }

 private:
  void mix_and_blur(Progress& progress) {
    const auto memory = static_cast<float>(setup_.classic_memory);
#pragma omp parallel for
    for (std::size_t i = 0; i < image_.size(); ++i) {
      image_[i] = (1 - memory) * image_[i] + (previous_image_.empty() ? 0 : memory * previous_image_[i]);
    }
    for (int pass = 0; pass < setup_.classic_passes * kDimensions; ++pass) {
      progress.report(static_cast<double>(pass) / (setup_.classic_passes * kDimensions));
      blur_axis({kDimensions, side_, setup_.periodic}, pass % kDimensions, plan_.taps, image_.data(),
                spare_.data());
      image_.swap(spare_);
    }
  }

  /// Converts a coordinate to cells from the image's corner.
  [[nodiscard]] float to_cells(float x) const {
    return x * plan_.inverse_cell + 0.5F * static_cast<float>(side_);
  }

  /// In open space a particle counts only while its whole cloud is on the image.
  [[nodiscard]] bool covers(const Record& body) const {
    const float margin = setup_.periodic ? -1 : 1;
    for (int axis = 0; axis < kDimensions; ++axis) {
      const float coordinate = to_cells(body[axis]);
      if (!(coordinate >= margin && coordinate < static_cast<float>(side_) - margin)) return false;
    }
    return true;
  }

  [[nodiscard]] int cell_of(float coordinate) const {
    return std::clamp(static_cast<int>(coordinate), 0, side_ - 1);
  }

  /// Wraps or clamps an index, which may be at most one side outside the image.
  [[nodiscard]] int wrap_or_clamp(int i) const {
    if (!setup_.periodic) return std::clamp(i, 0, side_ - 1);
    return i < 0 ? i + side_ : (i >= side_ ? i - side_ : i);
  }

  template <class Visit>
  bool for_cloud(const Record& body, Visit&& visit) const {
    if (!covers(body)) return false;
    std::array<std::array<float, 3>, 3> weight = {{{}, {}, {1}}};
    std::array<std::array<int, 3>, 3> node{};
    for (int axis = 0; axis < kDimensions; ++axis) {
      const float coordinate = to_cells(body[axis]);
      const int cell = cell_of(coordinate);
      weight[axis] = cloud_weights(coordinate - static_cast<float>(cell));
      for (int k = 0; k < 3; ++k) node[axis][k] = wrap_or_clamp(cell + k - 1) * integer_power(side_, axis);
    }
    for (int z = 0; z < (kDimensions == 3 ? 3 : 1); ++z) {
      for (int y = 0; y < 3; ++y) {
        for (int x = 0; x < 3; ++x)
          visit(node[0][x] + node[1][y] + node[2][z], weight[0][x] * (weight[1][y] * weight[2][z]));
      }
    }
    return true;
  }

  // Particles are sorted into layers one cell thick. Layers three apart share no node, so they are deposited
  // in parallel, and every node's sum has a fixed order.
  void deposit(std::span<const Record> bodies) {
#pragma omp parallel for
    for (std::size_t i = 0; i < bodies.size(); ++i) {
      const int layer = covers(bodies[i]) ? cell_of(to_cells(bodies[i][kDimensions - 1])) : side_;
      order_[i] = {static_cast<std::uint32_t>(layer), static_cast<std::uint32_t>(i)};
    }
    radix_sort(order_, scratch_, static_cast<int>(std::bit_width<unsigned>(side_)));
    std::fill(image_.begin(), image_.end(), 0.0F);
    const auto deposit_layer = [&](std::uint32_t layer) {
      for (auto item = std::ranges::lower_bound(order_, layer, {}, &KeyedIndex::key);
           item != order_.end() && item->key == layer; ++item) {
        const Record body = bodies[item->index];
        for_cloud(body, [&](std::size_t node, float weight) { image_[node] += weight * body.w; });
      }
    };
    const int whole = side_ / 3 * 3;
    for (int colour = 0; colour < 3; ++colour) {
#pragma omp parallel for schedule(dynamic)
      for (int layer = colour; layer < whole; layer += 3) deposit_layer(layer);
    }
    for (int layer = whole; layer < side_; ++layer) deposit_layer(layer);
  }

  /// a = -grad Phi, by the fourth-order difference [8 (f(1) - f(-1)) - (f(2) - f(-2))] / (12 cell).
  void find_field() {
    const float slope_scale = plan_.depth * plan_.inverse_cell / 12;
#pragma omp parallel for
    for (int row = 0; row < integer_power(side_, kDimensions - 1); ++row) {
      for (int x = 0; x < side_; ++x) {
        const std::array<int, 3> cell = {x, row % side_, row / side_};
        const int node = row * side_ + x;
        Record value(0, 0, 0, -plan_.depth * image_[node]);
        for (int axis = 0; axis < kDimensions; ++axis) {
          const auto at = [&](int k) {
            return image_[node + (wrap_or_clamp(cell[axis] + k) - cell[axis]) * integer_power(side_, axis)];
          };
          value[axis] = slope_scale * (8 * (at(1) - at(-1)) - (at(2) - at(-2)));
        }
        field_[node] = value;
      }
    }
  }

  ForceSetup setup_;
  ClassicPlan plan_;
  int side_;
  std::vector<float> image_;
  std::vector<float> spare_;
  std::vector<float> previous_image_;
  BigVector<Record> field_;
  BigVector<KeyedIndex> order_;
  BigVector<KeyedIndex> scratch_;
};

}  // namespace

std::unique_ptr<Solver> make_classic(const ForceSetup& setup) {
  if (setup.dimensions == 2) return std::make_unique<ClassicSolver<2>>(setup);
  return std::make_unique<ClassicSolver<3>>(setup);
}

std::vector<FieldSample> probe_classic(const ForceSetup& setup, std::span<const Record> bodies,
                                       std::span<const float> memory, std::span<const Record> points,
                                       Progress& progress) {
  if (setup.dimensions == 2) return ClassicSolver<2>(setup).probe(bodies, memory, points, progress);
  return ClassicSolver<3>(setup).probe(bodies, memory, points, progress);
}

}  // namespace sombrero::cpu
