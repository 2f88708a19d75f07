#include "spatial/gpu_curve_sort.h"

#include "compute/gl/sort_layout.glsl.h"
#include "compute/gl/timing.h"

namespace sombrero::gpu {

CurveSort::CurveSort(std::size_t capacity, int dimensions, bool periodic)
    : dimensions_(dimensions), sort_(capacity), keys_({"spatial/curve_keys.comp"}, {{"DIM", dimensions}}) {
  keys_.label("curve keys").set("periodic", static_cast<int>(periodic));
}

// A key has 15 levels. In 3D that is more than one word, so the finest five are sorted first.
const gl::TexelBuffer& CurveSort::sort(const gl::TexelBuffer& points, std::size_t count) {
  const auto sort_by = [&](int finest, int levels, int bits) {
    points.bind(kPointsImage);
    sort_.keys().bind(kKeysImage);
    sort_.values().bind(kValuesImage);
    keys_.set("count", count).set("finest", finest).set("levels", levels).run_threads(count);
    gl::PassProfile::note_visits(count);
    sort_.run(count, bits);
  };
  if (dimensions_ == 3) sort_by(0, 5, 16);
  dimensions_ == 3 ? sort_by(5, 10, 32) : sort_by(0, 15, 32);
  return sort_.values();
}

}  // namespace sombrero::gpu
