// The Fourier-space part of the Ewald (1921) sum. For each mode k = 2 pi n, with A as in gravity/ewald.h:
//   C = sum_j m_j cos(k.x_j),   S = sum_j m_j sin(k.x_j),
//   Phi(x) = -sum_k A [C cos(k.x) + S sin(k.x)],   a(x) = sum_k A k [S cos(k.x) - C sin(k.x)].

#include "gravity/direct/direct_kernel.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gravity/direct/wave_kernel.cpp"
#include <hwy/foreach_target.h>

#include "compute/cpu/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace sombrero::cpu::HWY_NAMESPACE {

/// exp(2 pi i n x) along each axis for a batch of particles. Any Fourier mode is a product of three of these.
class Phases {
 public:
  static constexpr int kBatch = 64;

  Phases(const PairBlock& block, int begin) : count_(std::min(kBatch, block.count - begin)) {
    for (int axis = 0; axis < 3; ++axis) {
      for (int i = 0; i < count_; ++i) {
        const double angle = 2 * kPi * block.body[axis][begin + i];
        const glm::dvec2 rotation(std::cos(angle), std::sin(angle));
        glm::dvec2 phase(1, 0);
        for (int n = 0; n <= kMiddle; ++n) {
          cos_[axis][kMiddle + n][i] = cos_[axis][kMiddle - n][i] = static_cast<float>(phase.x);
          sin_[axis][kMiddle + n][i] = static_cast<float>(phase.y);
          sin_[axis][kMiddle - n][i] = static_cast<float>(-phase.y);
          phase = {phase.x * rotation.x - phase.y * rotation.y, phase.x * rotation.y + phase.y * rotation.x};
        }
      }
    }
  }

  [[nodiscard]] int count() const { return count_; }

  HWY_INLINE void of_wave(const Record& wave, int i, V& cos, V& sin) const {
    cos = hn::Set(Tag(), 1);
    sin = hn::Zero(Tag());
    for (int axis = 0; axis < 3; ++axis) {
      const int n = kMiddle + static_cast<int>(wave[axis]);
      const V c = hn::Load(Tag(), &cos_[axis][n][i]);
      const V s = hn::Load(Tag(), &sin_[axis][n][i]);
      const V next_cos = hn::NegMulAdd(sin, s, hn::Mul(cos, c));
      sin = hn::MulAdd(sin, c, hn::Mul(cos, s));
      cos = next_cos;
    }
  }

 private:
  static constexpr int kMiddle = Ewald::kMaxWaveNumber;
  using Table = std::array<std::array<std::array<float, kBatch>, 2 * kMiddle + 1>, 3>;
  alignas(64) Table cos_;
  alignas(64) Table sin_;
  int count_;
};

void wave_amplitudes(const Ewald& ewald, const PairBlock& block, glm::dvec2* amplitudes) {
  const Tag d;
  for (int begin = 0; begin < block.count; begin += Phases::kBatch) {
    const Phases phases(block, begin);
    for (std::size_t w = 0; w < ewald.waves.size(); ++w) {
      V cos_sum = hn::Zero(d);
      V sin_sum = hn::Zero(d);
      for (int i = 0; i < phases.count(); i += static_cast<int>(hn::Lanes(d))) {
        V cos;
        V sin;
        phases.of_wave(ewald.waves[w], i, cos, sin);
        const V mass = hn::Load(d, &block.body[3][begin + i]);
        cos_sum = hn::MulAdd(mass, cos, cos_sum);
        sin_sum = hn::MulAdd(mass, sin, sin_sum);
      }
      amplitudes[w] += glm::dvec2(lane_sum(cos_sum), lane_sum(sin_sum));
    }
  }
}

void wave_forces(const Ewald& ewald, const glm::dvec2* amplitudes, PairBlock& block) {
  const Tag d;
  for (int begin = 0; begin < block.count; begin += Phases::kBatch) {
    const Phases phases(block, begin);
    alignas(64) std::array<std::array<float, Phases::kBatch>, 4> sums{};
    for (std::size_t w = ewald.waves.size(); w-- > 0;) {
      const Record& wave = ewald.waves[w];
      const V cos_weight = hn::Set(d, static_cast<float>(wave.w * amplitudes[w].x));
      const V sin_weight = hn::Set(d, static_cast<float>(wave.w * amplitudes[w].y));
      for (int i = 0; i < phases.count(); i += static_cast<int>(hn::Lanes(d))) {
        V cos;
        V sin;
        phases.of_wave(wave, i, cos, sin);
        const V slope = hn::NegMulAdd(cos_weight, sin, hn::Mul(sin_weight, cos));
        for (int k = 0; k < 3; ++k) {
          hn::Store(hn::MulAdd(slope, hn::Set(d, wave[k]), hn::Load(d, &sums[k][i])), d, &sums[k][i]);
        }
        hn::Store(hn::NegMulAdd(cos_weight, cos, hn::NegMulAdd(sin_weight, sin, hn::Load(d, &sums[3][i]))), d,
                  &sums[3][i]);
      }
    }
    for (int k = 0; k < 4; ++k) {
      for (int i = 0; i < phases.count(); ++i)
        block.total[k][begin + i] += (k < 3 ? 2 * kPi : 1) * sums[k][i];
    }
  }
}

}  // namespace sombrero::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sombrero::cpu {

HWY_EXPORT(wave_amplitudes);
HWY_EXPORT(wave_forces);

void add_wave_amplitudes(const Ewald& ewald, const PairBlock& block, glm::dvec2* amplitudes) {
  HWY_DYNAMIC_DISPATCH(wave_amplitudes)(ewald, block, amplitudes);
}

void add_wave_forces(const Ewald& ewald, const glm::dvec2* amplitudes, PairBlock& block) {
  HWY_DYNAMIC_DISPATCH(wave_forces)(ewald, amplitudes, block);
}

}  // namespace sombrero::cpu
#endif
