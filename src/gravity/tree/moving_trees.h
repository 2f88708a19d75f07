#pragma once

// Trees of particles that move on straight paths. A cell's centre of mass is then linear in time and its
// second moments are quadratic, so a cell is brought to any time exactly, without reading its particles. Only
// the cells that a walk reads are moved, as in GADGET-2 (Springel 2005).

#include "gravity/paths.h"
#include "gravity/tree/quads.h"
#include "gravity/tree/tree_kernels.h"

namespace sombrero::cpu {

/// Moves the first trees of a forest. Their bodies' origins must be slots. In a periodic box, a body is not
/// wrapped while its tree lasts.
class MovingTrees {
 public:
  MovingTrees(Forest& forest, bool periodic) : forest_(forest), periodic_(periodic) {}

  /// A body's position at some time, and its mass.
  [[nodiscard]] Record body_at(const Paths& paths, std::size_t body, float time) const {
    const Drift& drift = paths.drifts[forest_.origins[body]];
    const Record& last = forest_.bodies[body];
    Record moved = {glm::vec3(drift.position_after(drift.age(time, paths.length))), last.w};
    for (int axis = 0; periodic_ && axis < 3; ++axis) {
      if (std::abs(moved[axis] - last[axis]) > 0.5F) moved[axis] -= std::round(moved[axis] - last[axis]);
    }
    return moved;
  }

  /// Sets a tree in motion, which was built from the paths' present positions. Returns false
  /// if it holds only for the present time, because many particles that coincide are separating.
  bool add(const Paths& paths, const Forest::Tree& tree);
  /// Takes a body's mass out of a moving tree. Returns false if it is one of many that coincide.
  bool remove(const Paths& paths, std::size_t tree, std::uint32_t body);

  /// Moves the roots of all the forest's trees to the paths' present time. The paths must outlive the calls
  /// to open().
  void move_to(const Paths& paths);
  /// Moves the children of these cells, or the particles of these leaves, to that time. Many threads may call
  /// it at once. Cells of trees that were added since are ignored.
  void open(std::span<const Source> sources) {
    const int image_bits = periodic_ ? TreeLaw::kImageBits : 0;
    for (const Source source : sources) {
      if (source >> image_bits < cell_count_) open(source >> image_bits);
    }
  }

 private:
  /// Each array has the coefficients of a polynomial in the time since `time`.
  struct alignas(64) CellPath {
    Record centre;    // and the mass
    Record velocity;  // of the centre. In w, a bound on the speed of any mass relative to it
    quads::Polynomial squares, products;  // as in Cell. Their fourth floats hold the values below

    void set(const Record& centre, const Record& velocity, quads::Polynomial squares,
             quads::Polynomial products, float radius, float time);
    [[nodiscard]] float radius() const { return squares[0][3]; }
    [[nodiscard]] float added_trace() const { return squares[1][3]; }
    [[nodiscard]] float time() const { return products[0][3]; }
  };

  void fit(const Paths& paths, std::size_t index, float time);
  void fit_leaf(const Paths& paths, std::size_t index, float time);
  void fit_parent(std::size_t index);
  void move(std::size_t index);
  void move_bodies(const Paths& paths, const Cell& leaf, float time);
  void open(std::uint32_t index);

  Forest& forest_;
  bool periodic_;
  std::size_t cell_count_ = 0;
  const Paths* paths_ = nullptr;
  BigVector<CellPath> cell_paths_;
  /// A cell is open if it has the present stamp, and a thread is opening it if it has one less.
  BigVector<std::uint64_t> stamps_;
  std::uint64_t stamp_ = 0;
};

}  // namespace sombrero::cpu
