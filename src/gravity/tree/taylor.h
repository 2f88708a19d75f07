#pragma once

// The local expansion of a cell: its far field, as a Taylor series of the potential about the cell's centre
// c:
//   Phi(c + y) = sum_n D^n Phi(c) y^n / n!, over multi-indices n of degree up to kTaylorOrder.
// Where the cell's particles differ in softening, it is also of first order in their half squared softening
// h.

#include <array>

#include "sombrero/core/vectors.h"

namespace sombrero::cpu {

/// A higher order accepts nearer cells, but costs more per cell. Order 5 has 56 terms.
inline constexpr int kTaylorOrder = 5;

constexpr int terms_up_to(int degree) { return (degree + 1) * (degree + 2) * (degree + 3) / 6; }

inline constexpr int kTaylorTerms = terms_up_to(kTaylorOrder);

/// The derivative by softening is a small correction, so it needs fewer terms.
inline constexpr int kSofteningOrder = 3;
inline constexpr int kSofteningTerms = terms_up_to(kSofteningOrder);

/// A monomial x^i y^j z^k. Terms are numbered by increasing degree: 1, x, y, z, xx and so on.
struct TaylorTerm {
  std::array<int, 3> powers;
  int degree;
  int axis;                   // the first axis whose power is not zero
  int lowered;                // the term with one power less along that axis
  std::array<int, 3> raised;  // the terms with one power more on each axis; may be out of range
};

inline constexpr std::array<TaylorTerm, kTaylorTerms> kTerms = [] {
  const auto number = [](int x, int y, int z) {
    return terms_up_to(x + y + z - 1) + (y + z) * (y + z + 1) / 2 + z;
  };
  std::array<TaylorTerm, kTaylorTerms> terms{};
  for (int x = 0; x <= kTaylorOrder; ++x) {
    for (int y = 0; x + y <= kTaylorOrder; ++y) {
      for (int z = 0; x + y + z <= kTaylorOrder; ++z) {
        const int axis = x > 0 ? 0 : (y > 0 ? 1 : 2);
        terms[number(x, y, z)] = {
            {x, y, z},
            x + y + z,
            axis,
            x + y + z == 0 ? 0 : number(x - int{axis == 0}, y - int{axis == 1}, z - int{axis == 2}),
            {number(x + 1, y, z), number(x, y + 1, z), number(x, y, z + 1)}};
      }
    }
  }
  return terms;
}();

/// Where a series holds.
struct Domain {
  glm::vec3 centre{0};
  float radius = 1;            // positive, and no particle of the cell is farther from the centre
  float softening2 = 0;        // the middle of the cell's part of a pair's squared softening
  float softening_radius = 0;  // no particle's is farther from that
};

struct Expansion : Domain {
  /// The potential, then its derivatives. Derivatives of degree n are multiplied by radius^(n - 1), which
  /// gives them all the units of acceleration and keeps them within a float's range at every scale.
  std::array<float, kTaylorTerms> terms{};

  /// The derivatives of the first terms by h, multiplied by softening_radius.
  std::array<float, kSofteningTerms> softening_terms{};

  [[nodiscard]] glm::vec3 acceleration() const { return {-terms[1], -terms[2], -terms[3]}; }

  /// Translates the expansion to a cell inside this one: D^n Phi(c + h) = sum_k D^(n+k) Phi(c) h^k / k!.
  [[nodiscard]] Expansion translated(const Domain& to) const;
};

}  // namespace sombrero::cpu
