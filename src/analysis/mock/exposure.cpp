// A narrow point-spread function is integrated over the pixels for each particle. A wide one is applied in
// two parts, so that its cost does not grow with the number of particles: a triangular-shaped cloud for each,
// and then one separable convolution. That cloud has a variance of 1/4 pixel^2, of which 1/12 is the pixel's
// own.
//
// While particles are added, a pixel's planes lie side by side, so that every inner loop is over consecutive
// values.

#include "analysis/mock/exposure.h"

#include <omp.h>

#include "numerics/smoothing.h"

namespace sombrero {
namespace {

constexpr double kCloudVariance = 1.0 / 4 - 1.0 / 12;
constexpr double kNarrowestConvolved =
    0.8;  // below this sigma, the taps would not sample the rest finely enough

void add_scaled(double* to, const double* from, double factor, std::size_t count) {
#pragma omp simd
  for (std::size_t k = 0; k < count; ++k) to[k] += factor * from[k];
}

/// The image and its margin, before the convolution.
class PaddedStack {
 public:
  explicit PaddedStack(const ImageStack& stack)
      : stack_(stack),
        is_convolved_(stack.psf_sigma >= kNarrowestConvolved),
        taps_(is_convolved_ ? unit_gaussian_taps(std::sqrt(square(stack.psf_sigma) - kCloudVariance))
                            : std::vector<float>{1}),
        border_(static_cast<int>(taps_.size()) - 1),
        sides_(stack.width + 2 * border_, stack.height + 2 * border_),
        planes_(stack.planes),
        row_size_(planes_ * sides_.x),
        sums_(row_size_ * sides_.y) {}

  // Each thread takes whole rows, so each pixel sums its particles in their order.
  void deposit(std::span<const ImageSpot> spots, const std::function<void(std::size_t, CellValues&)>& weigh) {
    const int stripes = std::min(3 * omp_get_max_threads() - 2, sides_.y);
#pragma omp parallel for schedule(dynamic)
    for (int stripe = 0; stripe < stripes; ++stripe)
      deposit_rows(stripe * sides_.y / stripes, (stripe + 1) * sides_.y / stripes, spots, weigh);
  }

  [[nodiscard]] BigVector<double> convolved() const {
    const std::size_t width = stack_.width, height = stack_.height;
    BigVector<double> images(width * height * planes_);
    std::vector<double> tall(row_size_), wide(width * planes_);  // one row, after each direction's pass
#pragma omp parallel for firstprivate(tall, wide)
    for (std::size_t y = 0; y < height; ++y) {
      std::ranges::fill(tall, 0);
      std::ranges::fill(wide, 0);
      for (int k = 0; k <= 2 * border_; ++k)
        add_scaled(tall.data(), &sums_[(y + k) * row_size_], taps_[std::abs(k - border_)], tall.size());
      for (int k = 0; k <= 2 * border_; ++k)
        add_scaled(wide.data(), &tall[k * planes_], taps_[std::abs(k - border_)], wide.size());
      for (std::size_t plane = 0; plane < planes_; ++plane) {
        double* const row = &images[(plane * height + y) * width];
        for (std::size_t x = 0; x < width; ++x) row[x] = wide[x * planes_ + plane];
      }
    }
    return images;
  }

 private:
  void spread(CellValues& shares, double position, double own_sigma, int cells) const {
    constexpr double kPointlike = 0.3;
    const double centre = position + border_;
    if (!is_convolved_ || own_sigma > kPointlike || centre < 1 || centre >= cells - 1) {
      const double variance = square(own_sigma) + (is_convolved_ ? kCloudVariance : square(stack_.psf_sigma));
      return shares.set_gaussian(centre, std::sqrt(variance), cells);
    }
    shares.first = static_cast<int>(centre) - 1;
    shares.values.resize(3);
    std::ranges::copy(cloud_weights(centre - shares.first - 1), shares.values.begin());
  }

  void deposit_rows(int low, int high, std::span<const ImageSpot> spots,
                    const std::function<void(std::size_t, CellValues&)>& weigh) {
    std::fill(sums_.data() + low * row_size_, sums_.data() + high * row_size_, 0.0);
    CellValues across, up, weights;
    for (std::size_t k = 0; k < spots.size(); ++k) {
      const ImageSpot& spot = spots[k];
      const double reach = kGaussianReach * (spot.sigma + kNarrowestConvolved) + 1;
      if (spot.y + border_ + reach < low || spot.y + border_ - reach > high) continue;
      spread(up, spot.y, spot.sigma, sides_.y);
      spread(across, spot.x, spot.sigma, sides_.x);
      weigh(k, weights);
      const int end = std::min(high, up.first + static_cast<int>(up.values.size()));
      for (int y = std::max(low, up.first); y < end; ++y) {
        double* const row = sums_.data() + y * row_size_ + across.first * planes_ + weights.first;
        for (std::size_t x = 0; x < across.values.size(); ++x)
          add_scaled(row + x * planes_, weights.values.data(), up.values[y - up.first] * across.values[x],
                     weights.values.size());
      }
    }
  }

  ImageStack stack_;
  bool is_convolved_;
  std::vector<float> taps_;
  int border_;
  glm::ivec2 sides_;
  std::size_t planes_, row_size_;
  BigVector<double> sums_;
};

}  // namespace

void CellValues::set_gaussian(double centre, double sigma, int cells) {
  const double low = std::floor(centre - kGaussianReach * sigma),
               high = std::floor(centre + kGaussianReach * sigma) + 1;
  first = static_cast<int>(std::clamp<double>(low, 0, cells));
  values.assign(static_cast<int>(std::clamp<double>(high, 0, cells)) - first, 1);
  if (high - low == 1 || values.empty()) return;
  const auto below = [&](double edge) { return std::erf((edge - centre) / (std::numbers::sqrt2 * sigma)); };
  const double at_low = below(low), scale = 1 / (below(high) - at_low);
  double last = first == low ? at_low : below(first);
  for (std::size_t k = 0; k < values.size(); ++k) {
    const double next = below(first + static_cast<double>(k + 1));
    values[k] = scale * (next - std::exchange(last, next));
  }
}

int ImageStack::margin() const { return static_cast<int>(kGaussianReach * psf_sigma) + 3; }

double ImageStack::padded_size() const {
  return (width + 2.0 * margin()) * (height + 2.0 * margin()) * planes;
}

BigVector<double> ImageStack::expose(std::span<const ImageSpot> spots,
                                     const std::function<void(std::size_t, CellValues&)>& weigh) const {
  PaddedStack padded(*this);
  padded.deposit(spots, weigh);
  return padded.convolved();
}

}  // namespace sombrero
