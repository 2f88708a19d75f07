#include "sombrero/engine/sky_maps.h"

#include "analysis/weights.h"
#include "io/media/fits.h"
#include "sombrero/core/errors.h"

namespace sombrero {
namespace {

bool shines(Component component, const View& view) {
  return view.shows(component) && component != Component::black_hole && component != Component::dust &&
         component != Component::gas;
}

}  // namespace

SkyMaps sky_maps(const Scene& scene, const Particles& particles, const SkyFrame& frame) {
  if (frame.width < 1 || frame.height < 1 || !(frame.pixel > 0))
    throw InputError("a map needs a width, a height and a pixel above 0");
  const std::size_t pixels = static_cast<std::size_t>(frame.width) * frame.height;
  SkyMaps maps{frame, std::vector<double>(pixels), std::vector<double>(pixels), std::vector<double>(pixels)};
  std::vector<WeightedMoments> velocities(pixels);
  const Vec3 away = glm::cross(frame.up, frame.right);
  for (std::size_t i = 0; i < particles.size(); ++i) {
    if (!shines(particles.component[i], scene.view)) continue;
    const Vec3 offset = nearest_image(particles.position[i] - frame.centre, scene.periodic) / frame.pixel;
    const double x = glm::dot(offset, frame.right) + frame.width / 2.0;
    const double y = glm::dot(offset, frame.up) + frame.height / 2.0;
    if (!(x >= 0 && x < frame.width && y >= 0 && y < frame.height)) continue;
    const std::size_t at = static_cast<std::size_t>(y) * frame.width + static_cast<std::size_t>(x);
    maps.surface_density[at] += particles.mass[i] / square(frame.pixel);
    velocities[at].add(weight_of(particles, i), glm::dot(particles.velocity[i], away));
  }
  for (std::size_t at = 0; at < pixels; ++at) {
    maps.velocity[at] = velocities[at].mean();
    maps.dispersion[at] = std::sqrt(velocities[at].variance());
  }
  return maps;
}

void save_fits(const io::Path& path, const SkyMaps& maps, const Scene& scene, double time) {
  const bool is_physical = scene.units != UnitSystem::n_body;
  const bool is_gadget = scene.units == UnitSystem::gadget;
  const auto unit = [&](std::string_view name) { return is_physical ? name : ""; };
  const double to_myr = is_gadget ? 1 / units_of(UnitSystem::galactic).time_unit : 1;
  const double to_solar_per_pc2 = is_physical ? (is_gadget ? 1e4 : 1e-6) : 1;
  io::FitsHeader shared;
  for (const auto& [axis, name, side] : {std::tuple(1, "X", maps.frame.width), {2, "Y", maps.frame.height}}) {
    shared.text(fmt::format("CTYPE{}", axis), name,
                axis == 1 ? "to the right of the centre" : "above the centre");
    shared.text(fmt::format("CUNIT{}", axis), unit("kpc"));
    shared.real(fmt::format("CRPIX{}", axis), (side + 1) / 2.0);
    shared.real(fmt::format("CRVAL{}", axis), 0);
    shared.real(fmt::format("CDELT{}", axis), maps.frame.pixel);
  }
  for (int axis = 0; axis < 3; ++axis) {
    shared.real(fmt::format("CENTRE{}", "XYZ"[axis]), maps.frame.centre[axis], "in the scene");
    shared.real(fmt::format("SIGHT{}", "XYZ"[axis]), glm::cross(maps.frame.up, maps.frame.right)[axis],
                "the line of sight");
  }
  shared.real("TIME", time * to_myr, unit("[Myr]"));
  shared.text("CREATOR", "Sombrero");

  io::FitsFile file(path, maps.frame.width, maps.frame.height);
  const auto add = [&](std::string_view name, std::string_view in, std::string_view note,
                       std::span<const double> values, double factor) {
    io::FitsHeader header = shared;
    header.text("EXTNAME", name, note);
    header.text("BUNIT", unit(in));
    file.add_image(header, values, factor);
  };
  add("BRIGHTNESS", "solLum pc-2", "at a mass-to-light ratio of 1", maps.surface_density, to_solar_per_pc2);
  add("VELOCITY", "km s-1", "positive away from the observer", maps.velocity, 1);
  add("DISPERSION", "km s-1", "along the line of sight", maps.dispersion, 1);
  file.commit();
}

}  // namespace sombrero
