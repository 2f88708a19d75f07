// The mass, centre, second moments and bounds of cells. Over a cell's parts, with y = x - z:
//   M = sum m,   z = sum m x / M,   Q = sum m (y y^T + Q_part) / M.
// A particle's own Q is zero. The trace is kept, because it contributes under every law except unsoftened
// Newtonian gravity.

#include <algorithm>
#include <cmath>
#include <cstring>

#include "gravity/tree/tree_cells.h"

namespace sombrero::cpu {
namespace {

/// One Record in a SIMD register. Every processor's baseline instruction set has this width.
using Quad = float __attribute__((vector_size(16)));

Quad quad_of(const Record& record) {
  Quad quad;
  std::memcpy(&quad, &record, sizeof(quad));
  return quad;
}

Quad quad_of(const glm::vec3& x) { return Quad{x.x, x.y, x.z, 0}; }
glm::vec3 vector_of(Quad quad) { return {quad[0], quad[1], quad[2]}; }
Quad lane_min(Quad a, Quad b) { return a < b ? a : b; }
Quad lane_max(Quad a, Quad b) { return a > b ? a : b; }
Quad products_of(Quad x) { return Quad{x[1], x[2], x[0], x[3]} * Quad{x[2], x[0], x[1], x[3]}; }

/// The centre of mass of the records centre_of(part). Offsets are taken from the first, so that the result is
/// exact for coincident particles.
template <class Part, class CentreOf>
Record centre_of_mass(std::span<const Part> parts, CentreOf&& centre_of) {
  const Quad first = quad_of(centre_of(parts[0]));
  Quad moment{};
  double mass = 0;  // a leaf can hold more coincident particles than a float can count
  for (const Part& part : parts) {
    moment += (quad_of(centre_of(part)) - first) * centre_of(part).w;
    mass += centre_of(part).w;
  }
  return {vector_of(mass > 0 ? first + moment / static_cast<float>(mass) : first), mass};
}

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
