#include "analysis/mock/mock_observation.h"

#include "analysis/mock/emitters.h"
#include "scene/gas_scale.h"
#include "sombrero/core/errors.h"

namespace sombrero {
namespace {

using Form = ImageKind::Form;
using Weight = ImageKind::Weight;

constexpr double kFwhmOverSigma = 2.3548200450309493;

/// A cube's velocity axis, in km/s from the systemic velocity.
struct SpectralAxis {
  double lowest_edge, channel;
  int channels;
};

/// Makes the images of the stars, or those of the gas.
class Imager {
 public:
  Imager(ImageKind::Matter matter, const Scene& scene, const Snapshot& snapshot, std::span<const float> ages,
         const Telescope& telescope, const SkyProjection& projection)
      : telescope_(telescope),
        is_gas_(matter == ImageKind::Matter::gas),
        pixel_(projection.pixel()),
        fwhm_(resolution()),
        stack_{static_cast<int>(telescope.width), static_cast<int>(telescope.height), 1,
               fwhm_ / pixel_ / kFwhmOverSigma},
        pixels_(telescope.width * telescope.height),
        megayears_(snapshot.time * megayears_in_unit(scene.units)),
        emitters_(matter, scene, snapshot, ages, telescope, projection, stack_.margin()) {}

  /// These images are all of this matter.
  std::vector<MockImage> make(std::span<const ImageKind> kinds, std::vector<std::string>& warnings) const {
    if (emitters_.spots.empty())
      warnings.push_back(fmt::format("no {} particle is in the image; see pixel, view.radius and view.offset",
                                     is_gas_ ? "gas" : "star"));
    std::vector<Moment> moments;
    for (const ImageKind& kind : kinds) {
      for (int power = 0; power < moments_needed(kind); ++power) {
        if (index_of(moments, kind, power) == moments.size()) moments.push_back({kind, power});
      }
    }
    const BigVector<double> planes = expose_moments(moments);
    std::vector<MockImage> images;
    for (const ImageKind& kind : kinds) {
      MockImage& image =
          images.emplace_back(MockImage{.name = std::string(kind.name), .header = header_of(kind)});
      if (kind.form == Form::cube) {
        fill_cube(kind, image, warnings);
      } else {
        image.values = kind.form == Form::counts ? counts() : map_of(kind, moments, planes);
      }
    }
    return images;
  }

 private:
  /// The sum of a kind's weight times a power of the velocity.
  struct Moment {
    ImageKind kind;
    int power;
  };

  static int moments_needed(const ImageKind& kind) {
    return kind.form == Form::sum
               ? 1
               : (kind.form == Form::velocity ? 2 : (kind.form == Form::dispersion ? 3 : 0));
  }
  static std::size_t index_of(const std::vector<Moment>& moments, const ImageKind& kind, int power) {
    return std::ranges::find_if(moments,
                                [&](const Moment& moment) {
                                  return moment.kind.weight == kind.weight && moment.kind.band == kind.band &&
                                         moment.power == power;
                                }) -
           moments.begin();
  }

  /// The FWHM in arcseconds.
  [[nodiscard]] double resolution() const {
    constexpr double kUsualPixels = 2.5;
    const bool has_beam = is_gas_ && telescope_.beam;
    const double fwhm = (has_beam ? telescope_.beam : telescope_.psf).value_or(kUsualPixels * pixel_);
    const double field = pixel_ * static_cast<double>(std::max(telescope_.width, telescope_.height));
    if (fwhm > field / 2)
      throw InputError("{} is {:g} arcseconds, but must be at most half of the image's {:.4g}",
                       has_beam ? "beam" : "psf", fwhm, field);
    return fwhm;
  }

  /// `advice` says how else to need less memory.
  [[nodiscard]] ImageStack stack_of(double planes, std::string_view advice) const {
    constexpr double kMostValues = 2e8;
    if (stack_.padded_size() * planes > kMostValues)
      throw InputError("{:g} planes of {}x{} pixels would need {:.3g} GB; give a smaller size, or {}", planes,
                       stack_.width, stack_.height, 16e-9 * stack_.padded_size() * planes, advice);
    return {stack_.width, stack_.height, static_cast<int>(planes), stack_.psf_sigma};
  }

  [[nodiscard]] BigVector<double> expose_moments(const std::vector<Moment>& moments) const {
    if (moments.empty()) return {};
    const bool has_light = std::ranges::any_of(
        moments, [](const Moment& moment) { return moment.kind.weight == Weight::light; });
    return stack_of(static_cast<double>(moments.size()), "fewer images")
        .expose(emitters_.spots, [&](std::size_t k, CellValues& weights) {
          const Emitters::Source& source = emitters_.sources[k];
          const BandFluxes light = has_light ? emitters_.light_of(source) : BandFluxes();
          const std::array powers = {1.0, source.velocity,
                                     square(source.velocity) + square(source.line_width)};
          weights.values.resize(moments.size());
          for (std::size_t m = 0; m < moments.size(); ++m) {
            const ImageKind& kind = moments[m].kind;
            weights.values[m] =
                powers[moments[m].power] *
                (kind.weight == Weight::light ? light[kind.band] : emitters_.weight_of(source, kind));
          }
        });
  }

  /// From a pixel's sum of weights to the image's unit.
  [[nodiscard]] double factor_for(const ImageKind& kind) const {
    const double kiloparsecs = pixel_ * kRadiansInArcsecond * telescope_.distance;
    if (kind.weight == Weight::mass) return 1 / square(1000 * kiloparsecs);
    if (kind.weight == Weight::star_formation) return 1 / square(kiloparsecs);
    return kind.weight == Weight::atomic_line ? 2 * kPi * square(stack_.psf_sigma) : 1;
  }

  [[nodiscard]] BigVector<double> map_of(const ImageKind& kind, const std::vector<Moment>& moments,
                                         std::span<const double> planes) const {
    const auto plane = [&](int power) {
      return planes.subspan(pixels_ * index_of(moments, kind, std::min(power, moments_needed(kind) - 1)),
                            pixels_);
    };
    const std::span<const double> sums = plane(0), first = plane(1), second = plane(2);
    const double factor = factor_for(kind);
    BigVector<double> values(pixels_);
    for (std::size_t at = 0; at < pixels_; ++at) {
      if (kind.form == Form::sum) {
        values[at] = factor * sums[at];
      } else if (sums[at] == 0) {
        values[at] = NAN;
      } else {
        const double mean = first[at] / sums[at];
        values[at] = kind.form == Form::velocity
                         ? telescope_.systemic_velocity + mean
                         : std::sqrt(std::max(second[at] / sums[at] - square(mean), 0.0));
      }
    }
    return values;
  }

  [[nodiscard]] BigVector<double> counts() const {
    BigVector<double> values(pixels_, 0);
    for (const ImageSpot& spot : emitters_.spots) {
      if (spot.x >= 0 && spot.x < stack_.width && spot.y >= 0 && spot.y < stack_.height)
        ++values[static_cast<std::size_t>(spot.y) * stack_.width + static_cast<std::size_t>(spot.x)];
    }
    return values;
  }

  /// `strengths` are the sources' weights.
  [[nodiscard]] SpectralAxis spectral_axis(std::span<const double> strengths) const {
    constexpr double kUsualChannel = 10, kMostUsualChannels = 256;
    double low = 0, high = 0;
    for (std::size_t k = 0; k < strengths.size(); ++k) {
      if (strengths[k] == 0) continue;
      const Emitters::Source& source = emitters_.sources[k];
      low = std::min(low, source.velocity - kGaussianReach * source.line_width);
      high = std::max(high, source.velocity + kGaussianReach * source.line_width);
    }
    auto channels = static_cast<double>(telescope_.channels);
    const double needed =
        channels > 0 ? 2 * std::max(high, -low) / channels : (high - low) / kMostUsualChannels;
    const double channel =
        telescope_.channel.value_or(kUsualChannel * (std::floor(needed / kUsualChannel) + 1));
    // If their number is open, one channel is centred on the systemic velocity.
    const double lowest = channels > 0 ? -channels / 2 : std::floor(low / channel + 0.5) - 0.5;
    if (channels == 0) channels = std::floor(high / channel - lowest) + 1;
    return {lowest * channel, channel, stack_of(channels, "a wider channel, or fewer channels").planes};
  }

  void fill_cube(const ImageKind& kind, MockImage& cube, std::vector<std::string>& warnings) const {
    constexpr double kHydrogenLine = 1420.405751768e6;  // Hz
    if (kind.weight == Weight::atomic_line && fwhm_ < pixel_)
      throw InputError("{} is in Jy/beam, so beam must be at least the pixel's {:.4g} arcseconds", kind.name,
                       pixel_);
    std::vector<double> strengths(emitters_.sources.size());
#pragma omp parallel for
    for (std::size_t k = 0; k < strengths.size(); ++k)
      strengths[k] = emitters_.weight_of(emitters_.sources[k], kind);
    const SpectralAxis axis = spectral_axis(strengths);
    const double factor = factor_for(kind) / (kind.weight == Weight::light ? 1 : axis.channel);
    cube.channels = axis.channels;
    cube.values =
        stack_of(axis.channels, "").expose(emitters_.spots, [&](std::size_t k, CellValues& weights) {
          const Emitters::Source& source = emitters_.sources[k];
          weights.set_gaussian((source.velocity - axis.lowest_edge) / axis.channel,
                               source.line_width / axis.channel, strengths[k] > 0 ? axis.channels : 0);
          for (double& share : weights.values) share *= factor * strengths[k];
        });

    double total = 0, outside = 0;
    for (std::size_t k = 0; k < strengths.size(); ++k) {
      const double place = (emitters_.sources[k].velocity - axis.lowest_edge) / axis.channel;
      total += strengths[k];
      outside += place < 0 || place >= axis.channels ? strengths[k] : 0;
    }
    if (outside > 0.01 * total)
      warnings.push_back(
          fmt::format("{:.0f}% of the emission lies outside the channels of {}; give more channels",
                      100 * outside / total, kind.name));
    cube.header.text("CTYPE3", is_gas_ ? "VRAD" : "VOPT", "positive away from the observer");
    cube.header.text("CUNIT3", "km/s");
    cube.header.real("CRPIX3", 0.5 - axis.lowest_edge / axis.channel);
    cube.header.real("CRVAL3", telescope_.systemic_velocity);
    cube.header.real("CDELT3", axis.channel);
    cube.header.text("SPECSYS", "BARYCENT");
    is_gas_ ? cube.header.real("RESTFRQ", kHydrogenLine, "[Hz]")
            : cube.header.real("RESTWAV", 1e-6 * kBands[kind.band].wavelength, "[m]");
  }

  [[nodiscard]] io::FitsHeader header_of(const ImageKind& kind) const {
    io::FitsHeader header;
    header.text("EXTNAME", kind.name, kind.help);
    header.text("BUNIT", kind.unit);
    for (const int axis : {1, 2}) {
      header.text(fmt::format("CTYPE{}", axis), axis == 1 ? "RA---TAN" : "DEC--TAN");
      header.text(fmt::format("CUNIT{}", axis), "deg");
      header.real(fmt::format("CRPIX{}", axis), ((axis == 1 ? stack_.width : stack_.height) + 1) / 2.0);
      header.real(fmt::format("CRVAL{}", axis), axis == 1 ? telescope_.ra : telescope_.dec);
      header.real(fmt::format("CDELT{}", axis), (axis == 1 ? -pixel_ : pixel_) / 3600);
    }
    header.real("LONPOLE", 180);  // the default, except at the north pole
    header.text("RADESYS", "ICRS");
    if (kind.form != Form::counts && fwhm_ > 0) {
      for (const char* key : {"BMAJ", "BMIN"})
        header.real(key, fwhm_ / 3600, "[deg] FWHM of the Gaussian PSF or beam");
      header.real("BPA", 0);
    }
    if (kind.weight == Weight::light) {
      header.text("FILTER", kBands[kind.band].name);
      header.real("WAVELEN", kBands[kind.band].wavelength, "[um]");
      header.real("MAGZERO", 2.5 * std::log10(kBands[kind.band].zero_point), "the Vega magnitude of 1 Jy");
    }
    header.real("DISTANCE", telescope_.distance, "[kpc]");
    if (telescope_.inclination) header.real("INCLIN", *telescope_.inclination, "[deg]");
    header.real("POSANG", telescope_.position_angle, "[deg] east of north");
    header.real("TIME", megayears_, "[Myr] of the simulation");
    header.text("CREATOR", "Sombrero");
    return header;
  }

  const Telescope& telescope_;
  bool is_gas_;
  double pixel_, fwhm_;  // arcseconds
  ImageStack stack_;     // of one plane
  std::size_t pixels_;
  double megayears_;
  Emitters emitters_;
};

}  // namespace

MockObservation observe(const Scene& scene, const Snapshot& snapshot, std::span<const float> ages,
                        const SkyFrame& view, const Telescope& telescope) {
  if (const std::optional<std::string> reason = refusal_to_observe(scene)) throw InputError("{}", *reason);
  const std::vector<ImageKind> kinds = choose_images(telescope.images, scene, snapshot.particles);
  const SkyProjection projection(scene, snapshot, view, telescope);
  MockObservation result{static_cast<int>(telescope.width), static_cast<int>(telescope.height),
                         projection.pixel()};
  result.images.resize(kinds.size());
  for (const ImageKind::Matter matter : {ImageKind::Matter::stars, ImageKind::Matter::gas}) {
    std::vector<ImageKind> wanted = kinds;
    std::erase_if(wanted, [&](const ImageKind& kind) { return kind.matter != matter; });
    if (wanted.empty()) continue;
    for (MockImage& image :
         Imager(matter, scene, snapshot, ages, telescope, projection).make(wanted, result.warnings)) {
      const auto place = std::ranges::find(kinds, image.name, &ImageKind::name) - kinds.begin();
      result.images[place] = std::move(image);
    }
  }
  return result;
}

void save_fits(const io::Path& path, const MockObservation& observation) {
  io::FitsFile file(path, observation.width, observation.height);
  for (const MockImage& image : observation.images)
    file.add_float_image(image.header, image.values, image.channels);
  file.commit();
}

}  // namespace sombrero
