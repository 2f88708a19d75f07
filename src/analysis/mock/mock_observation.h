#pragma once

#include "analysis/mock/telescope.h"
#include "io/media/fits.h"
#include "platform/big_vector.h"
#include "sombrero/engine/sky_maps.h"

namespace sombrero {

struct MockImage {
  std::string name;
  int channels = 0;          // 0 unless it is a cube
  BigVector<double> values;  // west varies fastest, then north, then the velocity
  io::FitsHeader header;     // with its unit and world coordinates
};

struct MockObservation {
  int width = 0, height = 0;
  double pixel = 0;  // arcseconds
  std::vector<MockImage> images = {};
  std::vector<std::string> warnings = {};
};

/// `view` is the camera's region of sky, at the telescope's width and height. `ages` has one age in Myr for
/// each particle, which is used unless it has a birth time. Throws InputError.
MockObservation observe(const Scene& scene, const Snapshot& snapshot, std::span<const float> ages,
                        const SkyFrame& view, const Telescope& telescope);

/// The first image is the primary HDU.
void save_fits(const io::Path& path, const MockObservation& observation);

}  // namespace sombrero
