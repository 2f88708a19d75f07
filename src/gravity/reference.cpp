#include "gravity/reference.h"

#include <complex>
#include <optional>

#include "gravity/ewald.h"
#include "gravity/softenings.h"

namespace sombrero {
namespace {

using Complex = std::complex<double>;

/// Calls visit(index of the mode, exp(i k x)) for every Fourier mode.
template <class Visit>
void for_phases(const Ewald& ewald, const Vec3& x, Visit&& visit) {
  constexpr int kMiddle = Ewald::kMaxWaveNumber;
  std::array<std::array<Complex, 2 * kMiddle + 1>, 3> along;
  for (int axis = 0; axis < 3; ++axis) {
    for (int n = 0; n <= kMiddle; ++n) {
      along[axis][kMiddle + n] = std::polar(1.0, 2 * kPi * n * x[axis]);
      along[axis][kMiddle - n] = std::conj(along[axis][kMiddle + n]);
    }
  }
  for (std::size_t w = 0; w < ewald.waves.size(); ++w) {
    const glm::ivec3 n = glm::ivec3(ewald.waves[w]) + kMiddle;
    visit(w, along[0][n.x] * along[1][n.y] * along[2][n.z]);
  }
}

std::vector<Complex> wave_amplitudes(const Ewald& ewald, std::span<const Record> bodies) {
  std::vector<Complex> total(ewald.waves.size());
#pragma omp parallel
  {
    std::vector<Complex> part(total.size());
#pragma omp for
    for (const Record& body : bodies) {
      for_phases(ewald, Vec3(body),
                 [&](std::size_t w, Complex phase) { part[w] += static_cast<double>(body.w) * phase; });
    }
#pragma omp critical
    for (std::size_t w = 0; w < total.size(); ++w) total[w] += part[w];
  }
  return total;
}

Vec3 sum_pairs(const ForceSetup& setup, const std::optional<Ewald>& ewald, std::span<const Record> bodies,
               std::size_t target) {
  std::vector<ForceLaw> laws = {setup.law};  // indexed by the source's softening class
  if (setup.softenings) {
    laws.clear();
    for (const Softenings::Class& softening_class : setup.softenings->classes)
      laws.push_back(setup.law.between(softening_of(setup, target), softening_class.length));
  }
  Vec3 sum(0);
  for (std::size_t j = 0; j < bodies.size(); ++j) {
    const Record& body = bodies[j];
    const ForceLaw& law = laws[setup.softenings ? setup.softenings->class_of[j] : 0];
    Vec3 offset = Vec3(body) - Vec3(bodies[target]);
    if (ewald) offset -= glm::floor(offset + 0.5);
    const double r2 = glm::dot(offset, offset);
    if (r2 > 0)
      sum +=
          offset *
          (body.w * (law.force_factor(r2) - (ewald ? ewald->evaluate(ewald->smooth_force_factor, r2) : 0)));
  }
  return sum;
}

}  // namespace

std::vector<Vec3> reference_accelerations(const ForceSetup& setup, std::span<const Record> bodies,
                                          std::span<const std::size_t> targets, Progress& progress) {
  constexpr std::size_t kBatch = 64;
  const std::optional<Ewald> ewald = setup.periodic ? std::optional(Ewald(setup)) : std::nullopt;
  const std::vector<Complex> amplitudes = ewald ? wave_amplitudes(*ewald, bodies) : std::vector<Complex>();
  std::vector<Vec3> result(targets.size());
  for (std::size_t begin = 0; begin < targets.size(); begin += kBatch) {
    progress.report(static_cast<double>(begin) / static_cast<double>(targets.size()));
#pragma omp parallel for
    for (std::size_t t = begin; t < std::min(begin + kBatch, targets.size()); ++t) {
      const Vec3 target(bodies[targets[t]]);
      result[t] = sum_pairs(setup, ewald, bodies, targets[t]);
      if (!ewald) continue;
      for_phases(*ewald, target, [&](std::size_t w, Complex phase) {
        const Record& wave = ewald->waves[w];
        result[t] += Vec3(wave) * (2 * kPi * wave.w * (amplitudes[w] * std::conj(phase)).imag());
      });
    }
  }
  return result;
}

}  // namespace sombrero
