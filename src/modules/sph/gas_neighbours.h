#pragma once

#include "modules/sph/gas_array.h"
#include "particles/store.h"
#include "scene/frame.h"
#include "spatial/box_tree.h"

namespace sombrero::gas {

/// Finds the gas around stars, between intervals. Values are in the frame's units.
class GasNeighbours {
 public:
  struct Neighbour {
    std::uint32_t index;  // in the gas array
    glm::vec3 offset;     // from the star
    double weight = 1;    // falls off linearly with distance
  };

  /// The frame's unit of length is in kpc. The gas must not move or be removed while this exists.
  GasNeighbours(const Store& state, const Frame& frame);

  /// The 32 nearest gas particles, nearest first, and none beyond 2 kpc.
  [[nodiscard]] std::vector<Neighbour> around(const glm::vec3& star) const;

 private:
  BigVector<Record> positions_;
  cpu::BoxTree tree_;
  float max_distance_;
  double period_;
};

}  // namespace sombrero::gas
