#include "gravity/tree/far_images.h"

#include <numeric>

#include "gravity/ewald.h"

namespace sombrero::cpu {
namespace {

constexpr int kNodes = FarImages::kNodes;
constexpr std::size_t kBodiesPerPart = 4096;
using Values = FarImages::Series<double>;

double node_angle(int node) { return kPi * (node + 0.5) / kNodes; }

/// Applies the Chebyshev transform along each axis in turn. With `to_nodes` it converts moments to equivalent
/// masses at the nodes. Otherwise its transpose converts potentials at the nodes to series coefficients.
Values transformed(Values values, int dimensions, bool to_nodes) {
  std::array<std::array<double, kNodes>, kNodes> matrix{};
  for (int node = 0; node < kNodes; ++node) {
    for (int term = 0; term < kNodes; ++term) {
      (to_nodes ? matrix[node][term] : matrix[term][node]) =
          (term == 0 ? 1.0 : 2.0) / kNodes * std::cos(term * node_angle(node));
    }
  }
  for (int axis = 0; axis < dimensions; ++axis) {
    const int stride = integer_power(kNodes, axis);
    Values result{};
    for (int i = 0; i < integer_power(kNodes, dimensions); ++i) {
      const int index = i / stride % kNodes;
      for (int j = 0; j < kNodes; ++j) result[i] += matrix[index][j] * values[i + (j - index) * stride];
    }
    values = result;
  }
  return values;
}

/// K: the Ewald sum minus the images that the tree sums, without the offset that makes its mean zero.
double far_potential(const Ewald& ewald, const ForceSetup& setup, const Vec3& offset) {
  std::array<std::array<double, Ewald::kMaxWaveNumber + 1>, 3> cosines{};
  for (int axis = 0; axis < 3; ++axis) {
    for (int n = 0; n <= Ewald::kMaxWaveNumber; ++n) cosines[axis][n] = std::cos(2 * kPi * n * offset[axis]);
  }
  const Vec3 nearest = -glm::round(offset);
  double sum = -ewald.evaluate(ewald.smooth_potential, glm::dot(offset + nearest, offset + nearest));
  for (const Record& wave : ewald.waves) {  // sine terms cancel between mirror-image modes
    const glm::ivec3 n = glm::abs(glm::ivec3(wave));
    sum -= wave.w * cosines[0][n.x] * cosines[1][n.y] * cosines[2][n.z];
  }
  const ForceLaw unsoftened{0, setup.law.power};
  for (int n = 0; n < integer_power(3, setup.dimensions); ++n) {
    const Vec3 shift(n % 3 - 1, n / 3 % 3 - 1, setup.dimensions == 3 ? n / 9 - 1 : 0);
    if (shift != nearest) sum -= unsoftened.potential(glm::dot(offset + shift, offset + shift));
  }
  return sum;
}

}  // namespace

FarImages::FarImages(const ForceSetup& setup)
    : dimensions_(setup.dimensions), is_long_ranged_(setup.law.power < 2) {
  std::vector<double> distances = {0};
  for (int i = 0; i < kNodes; ++i) {
    for (int j = 0; j < kNodes; ++j) {
      const double distance = std::abs(std::cos(node_angle(i)) - std::cos(node_angle(j))) / 2;
      const auto same = [&](double other) { return std::abs(other - distance) < 1e-12; };
      distance_between_[i][j] = std::ranges::find_if(distances, same) - distances.begin();
      if (distance_between_[i][j] == distances.size()) distances.push_back(distance);
    }
  }
  const std::size_t count = distances_ = distances.size();

  ForceSetup of_unit_mass = setup;
  of_unit_mass.total_mass = 1;
  const Ewald ewald(of_unit_mass);
  potentials_.resize(count * count * count);
#pragma omp parallel for schedule(dynamic)
  for (std::size_t x = 0; x < count; ++x) {
    for (std::size_t y = 0; y <= x; ++y) {
      for (std::size_t z = 0; z <= (dimensions_ == 3 ? y : 0); ++z) {
        const double potential =
            far_potential(ewald, setup, {distances[x], distances[y], distances[z]}) + ewald.potential_offset;
        std::array<std::size_t, 3> index = {z, y, x};  // symmetry gives the other permutations
        do {
          potentials_[(index[0] * count + index[1]) * count + index[2]] = potential;
        } while (std::next_permutation(index.begin(), index.end()));
      }
    }
  }
}

FarImages::Moments FarImages::moments_of(std::span<const Record> bodies) const {
  const std::size_t chunks = divide_up(bodies.size(), kBodiesPerPart);
  std::vector<Values> parts(std::min<std::size_t>(chunks, 64), Values{});
#pragma omp parallel for schedule(dynamic) if (chunks > 1)
  for (std::size_t part = 0; part < parts.size(); ++part) {
    for (std::size_t begin = part * kBodiesPerPart; begin < bodies.size();
         begin += parts.size() * kBodiesPerPart)
      add_chebyshev_moments(bodies.subspan(begin, std::min(kBodiesPerPart, bodies.size() - begin)),
                            dimensions_, parts[part]);
  }
  Values moments{};
  for (const Values& part : parts) std::ranges::transform(moments, part, moments.begin(), std::plus());
  // For a force that falls more slowly than Newton's, the near and far images give large, opposite
  // potentials. The rounding error of the float32 SIMD sum of the mass would survive that cancellation.
  if (is_long_ranged_) {
    moments[0] = std::accumulate(bodies.begin(), bodies.end(), 0.0,
                                 [](double sum, const Record& body) { return sum + body.w; });
  }
  return moments;
}

void FarImages::set_sources(const Moments& moments) {
  const Values masses = transformed(moments, dimensions_, true);

  Values potentials{};
  const int rows = integer_power(kNodes, dimensions_ - 1);
#pragma omp parallel for if (dimensions_ == 3)
  for (int to = 0; to < rows; ++to) {
    std::array<double, kNodes> sums{};
    for (int from = 0; from < rows; ++from) {
      const std::size_t z = distance_between_[to / kNodes][from / kNodes];
      const double* const row =
          &potentials_[(z * distances_ + distance_between_[to % kNodes][from % kNodes]) * distances_];
      for (int j = 0; j < kNodes; ++j) {
        for (int i = 0; i < kNodes; ++i) sums[i] += row[distance_between_[j][i]] * masses[from * kNodes + j];
      }
    }
    std::ranges::copy(sums, &potentials[to * kNodes]);
  }
  std::ranges::transform(transformed(potentials, dimensions_, false), field_.begin(),
                         [](double term) { return static_cast<float>(term); });
}

void FarImages::add_forces(std::span<const Record> bodies, std::span<Record> forces) const {
#pragma omp parallel for if (bodies.size() > kBodiesPerPart)
  for (std::size_t begin = 0; begin < bodies.size(); begin += kBodiesPerPart) {
    const std::size_t count = std::min(kBodiesPerPart, bodies.size() - begin);
    add_chebyshev_forces(field_, dimensions_, bodies.subspan(begin, count), forces.subspan(begin, count));
  }
}

void FarImages::add_forces(std::span<const Record> bodies, std::span<const std::uint32_t> rows,
                           std::span<Record> forces) const {
  std::vector<Record> targets(rows.size()), sums(rows.size(), Record(0));
  for (std::size_t k = 0; k < rows.size(); ++k) targets[k] = bodies[rows[k]];
  add_forces(targets, sums);
  for (std::size_t k = 0; k < rows.size(); ++k) forces[rows[k]] += sums[k];
}

glm::vec3 FarImages::rough_acceleration(const glm::vec3& x) const {
  constexpr int kRoughTerms = 5;
  std::array<glm::vec3, kRoughTerms> value = {glm::vec3(1), 2.0F * x};
  std::array<glm::vec3, kRoughTerms> slope = {glm::vec3(0), glm::vec3(2)};
  for (int n = 2; n < kRoughTerms; ++n) {
    value[n] = 4.0F * x * value[n - 1] - value[n - 2];
    slope[n] = 4.0F * (x * slope[n - 1] + value[n - 1]) - slope[n - 2];
  }
  glm::vec3 sum(0);
  for (int c = 0; c < kRoughTerms; ++c) {
    for (int b = 0; b + c < kRoughTerms; ++b) {
      for (int a = 0; a + b + c < kRoughTerms; ++a) {
        sum -= field_[(c * kNodes + b) * kNodes + a] * glm::vec3(slope[a].x * value[b].y * value[c].z,
                                                                 value[a].x * slope[b].y * value[c].z,
                                                                 value[a].x * value[b].y * slope[c].z);
      }
    }
  }
  return sum;
}

}  // namespace sombrero::cpu
