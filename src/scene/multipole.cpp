#include "scene/multipole.h"

#include <fmt/format.h>

#include <glm/gtc/quaternion.hpp>

#include "sombrero/core/errors.h"
#include "sombrero/core/setting_text.h"

namespace sombrero {
namespace {

/// Takes numbers from the front of a list with commas.
class CoefficientReader {
 public:
  explicit CoefficientReader(std::string_view text) : rest_(text) {}

  double next(double min = -1e150, double max = 1e150) {
    const std::size_t end = std::min(rest_.find(','), rest_.size());
    const double value = parse_number(rest_.substr(0, end)).value_or(NAN);
    rest_.remove_prefix(std::min(end + 1, rest_.size()));
    require(value >= min && value <= max);
    return value;
  }
  int next_integer(int min, int max) { return static_cast<int>(next(min, max)); }
  [[nodiscard]] bool has_more() const { return !rest_.empty(); }

  static void require(bool holds) {
    if (!holds)
      throw InputError("potential.coefficients is damaged; empty it, and the file will be fitted again");
  }

 private:
  std::string_view rest_;
};

/// Phi_lm and its first two derivatives by ln r, at each node. The first two are exact sums over the shells.
std::vector<Vec3> values_at_nodes(const Multipole& all, const Multipole::Term& term) {
  const std::size_t last = all.intervals;
  const double l = term.l, h = all.width;
  std::vector<double> outer(last + 1);
  for (std::size_t k = last; k-- > 0;)
    outer[k] = term.moments[k + 1].y + outer[k + 1] * std::exp(-(l + 1) * h);
  std::vector<Vec3> nodes(last + 1);
  double inner = 0;
  for (std::size_t k = 0; k <= last; ++k) {
    inner = inner * std::exp(-l * h) + term.moments[k].x;
    nodes[k] =
        Vec3(-inner - outer[k], (l + 1) * inner - l * outer[k], 0) / std::exp(static_cast<double>(k) * h);
  }
  nodes[0].z = (term.l == 0 ? all.inner_power - 1 : l) * nodes[0].y;
  for (std::size_t k = 1; k < last; ++k) nodes[k].z = (nodes[k + 1].y - nodes[k - 1].y) / (2 * h);
  // The density may end abruptly at the last node, so this is the value just inside it.
  nodes[last].z =
      (6 * (nodes[last - 1].x - nodes[last].x) / h + 2 * nodes[last - 1].y + 4 * nodes[last].y) / h;
  return nodes;
}

}  // namespace

Multipole Multipole::parse(std::string_view text, bool with_terms) {
  CoefficientReader numbers(text);
  Multipole all{.source = numbers.next()};
  for (int axis = 0; axis < 3; ++axis) all.centre[axis] = numbers.next();
  for (int axis = 0; axis < 3; ++axis) all.pole[axis] = numbers.next(axis == 2 ? 0 : -1, 1);
  CoefficientReader::require(std::abs(glm::length(all.pole) - 1) < 1e-9);
  for (double* positive : {&all.mass, &all.half_mass_radius, &all.first_radius})
    *positive = numbers.next(1e-150);
  all.width = numbers.next(1e-6, 1);
  all.inner_power = numbers.next(0, 3);
  all.intervals = numbers.next_integer(2, kMostIntervals);
  CoefficientReader::require(all.inner_power != 1);
  if (!with_terms) return all;
  const auto rank = [](const Term& term) { return std::tuple(std::abs(term.m), term.l, term.m < 0); };
  while (all.terms.empty() || numbers.has_more()) {
    Term term{numbers.next_integer(0, kHighestDegree),
              numbers.next_integer(-kHighestAzimuthalOrder, kHighestAzimuthalOrder)};
    CoefficientReader::require(std::abs(term.m) <= term.l &&
                               (all.terms.empty() ? term.l == 0 : rank(all.terms.back()) < rank(term)));
    for (int shell = 0; shell <= all.intervals; ++shell) {
      const double inner = numbers.next(-1e3, 1e3);
      term.moments.emplace_back(inner, numbers.next(-1e3, 1e3));
    }
    all.terms.push_back(std::move(term));
  }
  return all;
}

glm::dmat3 Multipole::axes() const { return glm::mat3_cast(glm::dquat(Vec3(0, 0, 1), pole)); }

std::string Multipole::text() const {
  std::string list =
      fmt::format("{},{},{},{},{},{},{},{},{},{},{},{},{}", source, centre.x, centre.y, centre.z, pole.x,
                  pole.y, pole.z, mass, half_mass_radius, first_radius, width, inner_power, intervals);
  for (const Term& term : terms) {
    list += fmt::format(",{},{}", term.l, term.m);
    // Any rounded moments are still those of some mass, so the field stays smooth.
    const int digits = term.l == 0 ? 9 : 4;
    for (const glm::dvec2& moment : term.moments)
      list += fmt::format(",{:.{}g},{:.{}g}", moment.x, digits, moment.y, digits);
  }
  return list;
}

// Each interval has the quintic that matches the value and two derivatives at both ends, so the force has a
// continuous gradient.
std::vector<glm::dvec2> Multipole::table() const {
  std::vector<glm::dvec2> entries = {{intervals, terms.size()}, {width, inner_power}};
  const Vec3 per_interval(1, width, width * width);
  for (const Term& term : terms) {
    const std::vector<Vec3> nodes = values_at_nodes(*this, term);
    entries.emplace_back(term.l, term.m);
    entries.emplace_back(nodes.front().x, nodes.back().x);
    for (std::size_t k = 0; k + 1 < nodes.size(); ++k) {
      const Vec3 from = nodes[k] * per_interval, to = nodes[k + 1] * per_interval;
      // What the first three terms leave of the value and the derivatives at the end.
      const Vec3 rest = to - Vec3(from.x + from.y + from.z / 2, from.y + from.z, from.z);
      entries.emplace_back(from.x, from.y);
      entries.emplace_back(from.z / 2, glm::dot(rest, Vec3(10, -4, 0.5)));
      entries.emplace_back(glm::dot(rest, Vec3(-15, 7, -1)), glm::dot(rest, Vec3(6, -3, 0.5)));
    }
  }
  return entries;
}

}  // namespace sombrero
