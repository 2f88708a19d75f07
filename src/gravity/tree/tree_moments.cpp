// The mass, centre, second moments and bounds of cells. Over a cell's parts, with y = x - z:
//   M = sum m,   z = sum m x / M,   Q = sum m (y y^T + Q_part) / M.
// A particle's own Q is zero. The trace is kept, because it contributes under every law except unsoftened
// Newtonian gravity.

#include <algorithm>
#include <cmath>

#include "gravity/tree/quads.h"
#include "gravity/tree/tree_cells.h"

namespace sombrero::cpu {
namespace {

using namespace quads;

void set_moments(Cell& cell, Quad squares, Quad products) {
  const float mass = cell.centre.w > 0 ? cell.centre.w : 1;
  cell.squares = vector_of(squares / mass);
  cell.products = vector_of(products / mass);
  cell.trace = cell.squares.x + cell.squares.y + cell.squares.z;
}

}  // namespace

Box bounding_box(std::span<const Record> bodies) {
  Quad low = quad_of(bodies[0]);
  Quad high = low;
  Quad zero{};  // stays zero unless a coordinate is infinite or NaN
  for (const Record& body : bodies) {
    low = lane_min(low, quad_of(body));
    high = lane_max(high, quad_of(body));
    zero += 0.0F * quad_of(body);
  }
  return {vector_of(low + zero), vector_of(high + zero)};
}

void summarise_leaf(std::span<const Record> bodies, Cell& cell, Box& box) {
  cell.centre = centre_of_mass(bodies, [](const Record& body) -> const Record& { return body; });
  const Quad centre = quad_of(cell.centre);
  Quad low = quad_of(bodies[0]);
  Quad high = low;
  Quad squares{};
  Quad products{};
  float radius2 = 0;
  for (const Record& body : bodies) {
    low = lane_min(low, quad_of(body));
    high = lane_max(high, quad_of(body));
    const Quad offset = quad_of(body) - centre;
    const Quad squared = offset * offset;
    squares += body.w * squared;
    products += body.w * products_of(offset);
    if (body.w > 0) radius2 = std::max(radius2, squared[0] + squared[1] + squared[2]);
  }
  box = {vector_of(low), vector_of(high)};
  cell.radius = std::sqrt(radius2);
  set_moments(cell, squares, products);
}

void summarise_parent(std::span<const Cell> children, const Box* child_boxes, Cell& cell, Box& box) {
  cell.centre = centre_of_mass(children, [](const Cell& child) -> const Record& { return child.centre; });
  Box whole = child_boxes[0];
  Quad squares{};
  Quad products{};
  float radius = 0;
  for (std::size_t c = 0; c < children.size(); ++c) {
    const Cell& child = children[c];
    whole = {glm::min(whole.low, child_boxes[c].low), glm::max(whole.high, child_boxes[c].high)};
    if (child.centre.w == 0) continue;
    const Quad offset = quad_of(child.centre) - quad_of(cell.centre);
    squares += child.centre.w * (offset * offset + quad_of(child.squares));
    products += child.centre.w * (products_of(offset) + quad_of(child.products));
    radius = std::max(radius, std::min(glm::length(vector_of(offset)) + child.radius,
                                       glm::length(child_boxes[c].extent_from(cell.centre))));
  }
  box = whole;
  cell.radius = radius;
  set_moments(cell, squares, products);
}

}  // namespace sombrero::cpu
