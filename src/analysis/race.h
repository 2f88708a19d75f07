#pragma once

// The exact sum against one other method, on some particles and on ten and a hundred times as many.

#include "sombrero/engine/comparison.h"

namespace sombrero {

struct Race {
  static constexpr std::array<std::size_t, 3> kMultiples = {1, 10, 100};

  /// Both on one count of particles. An error that was not measured is NaN.
  struct Lap {
    Measurement direct, challenger;

    /// The speed-up over direct.
    [[nodiscard]] double gain() const { return direct.seconds / challenger.seconds; }
  };

  Contender challenger{Method::blur, Device::cpu};
  std::size_t particles = 0;  // of the first lap
  std::vector<Lap> laps = {};
  bool has_equal_masses = false;  // given to the particles, since all were massless and so exerted no force

  [[nodiscard]] bool is_finished() const { return laps.size() == kMultiples.size(); }
  [[nodiscard]] std::vector<Measurement> measurements() const;
};

/// The blur that a scene has chosen: blur-classic if it runs that, and else the pyramid.
Method blur_of(const Scene& scene);

/// Takes about `seconds` at most, unless the challenger needs longer for the particles as they are: what
/// would not fit is extrapolated. More particles are made by splitting each within its own neighbourhood.
/// `challenger`'s device is cpu or gpu, and direct runs there too. `on_lap` is called at the race's start,
/// and after each lap.
Race run_race(const Scene& scene, const Particles& particles, const Contender& challenger, double seconds,
              Progress& progress = Progress::unwatched(),
              const std::function<void(const Race&)>& on_lap = {});

}  // namespace sombrero
