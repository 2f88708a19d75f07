#pragma once

#include "render/subject.h"
#include "sombrero/engine/simulation.h"

namespace sombrero::studio {

/// Estimates the position, size and velocity of each galaxy's dust from a sample of some hundred particles.
class LandmarkSurvey {
 public:
  LandmarkSurvey() = default;
  LandmarkSurvey(const Particles& particles, bool gas_is_dusty);

  /// Null if there is no dust.
  std::shared_ptr<const render::Landmarks> measure(Simulation& simulation,
                                                   const render::Subject& subject) const;

 private:
  struct DustSample {
    std::size_t galaxy;
    std::size_t grains;      // how many grains the sample represents
    std::size_t begin, end;  // a range of `chosen_`
  };

  std::vector<std::uint32_t> chosen_;  // the dust samples, then a sample of all luminous particles
  std::vector<DustSample> dust_;
};

}  // namespace sombrero::studio
