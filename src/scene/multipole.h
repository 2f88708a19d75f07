#pragma once

// A multipole expansion of a mass distribution, and the text in which `potential.coefficients` holds it.

#include <vector>

#include "sombrero/core/analytic_potential.h"

namespace sombrero {

/// The nodes are at first_radius exp(k width), for k from 0 to `intervals`. Shell k ends at node k, and shell
/// 0 is the sphere within the first node.
struct Multipole {
  static constexpr int kMostIntervals = 128, kHighestDegree = 64, kHighestAzimuthalOrder = 8;

  struct Term {
    int l = 0, m = 0;  // as in numerics/multipole_formula.glsl.h
    /// For each shell, between the radii a and b, the sums over its particles of
    ///   (m / M) N_lm^2 Y_lm (r / b)^l   and   (m / M) N_lm^2 Y_lm (a / r)^(l + 1),
    /// where N_lm Y_lm is Schmidt's semi-normalised harmonic.
    std::vector<glm::dvec2> moments;
  };

  double source = 0;   // identifies the file and the settings that it was fitted with
  Vec3 centre{0};      // in the file's coordinates, and the scene's units
  Vec3 pole{0, 0, 1};  // of the harmonics, in the file's coordinates
  double mass = 0;
  double half_mass_radius = 1;
  double first_radius = 1;
  double width = 1;
  double inner_power = 3;  // of the radius, to which the mass within the first node grows
  int intervals = 0;
  std::vector<Term> terms = {};  // in order of |m|, and then of l

  /// Throws InputError if the text is damaged. Without the terms, it reads only the text's start.
  static Multipole parse(std::string_view text, bool with_terms = true);
  [[nodiscard]] std::string text() const;
  /// The least rotation that takes z to the pole. Its columns are the harmonics' axes.
  [[nodiscard]] glm::dmat3 axes() const;
  /// What formulas::radial_term() reads.
  [[nodiscard]] std::vector<glm::dvec2> table() const;
};

}  // namespace sombrero
