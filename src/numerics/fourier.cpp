#include "numerics/fourier.h"

#include <unsupported/Eigen/FFT>

namespace sombrero {

void FourierCube::transform(bool inverse) {
  if (side_ == 1) return;  // the transform is the identity, and Eigen cannot handle this length
  const std::size_t side = side_;
  // For each axis, the lines are transformed one plane at a time, since neighbouring lines share cache lines.
  for (const std::size_t along : {std::size_t{1}, side, side * side}) {
    const std::size_t across = along == 1 ? side : 1, between = along == side * side ? side : side * side;
#pragma omp parallel for
    for (std::size_t plane = 0; plane < side; ++plane) {
      Eigen::FFT<float> fft;
      fft.SetFlag(Eigen::FFT<float>::Unscaled);
      std::vector<Complex> lines(side * side), line(side);
      const auto for_plane = [&](auto&& visit) {
        for (std::size_t i = 0; i < side; ++i) {
          for (std::size_t k = 0; k < side; ++k)
            visit(values_[plane * between + i * along + k * across], lines[k * side + i]);
        }
      };
      for_plane([](const Complex& value, Complex& copy) { copy = value; });
      for (std::size_t k = 0; k < side; ++k) {
        inverse ? fft.inv(line.data(), &lines[k * side], side_)
                : fft.fwd(line.data(), &lines[k * side], side_);
        std::copy(line.begin(), line.end(), &lines[k * side]);
      }
      for_plane([](Complex& value, const Complex& copy) { value = copy; });
    }
  }
}

}  // namespace sombrero
