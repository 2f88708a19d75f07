#pragma once

#include <optional>
#include <string>

#include "sombrero/core/particles.h"
#include "sombrero/core/sun.h"

namespace sombrero {

/// `column` colours by the particle field that View::colour_column names, and takes that name in a scene
/// file.
enum class Colouring { population, galaxy, speed, density, force_error, temperature, age, column };
inline constexpr std::array<std::string_view, 7> kColouringNames = {
    "population", "galaxy", "speed", "density", "force-error", "temperature", "age"};

enum class FieldView { off, mass, level, potential, refinement };
inline constexpr std::array<std::string_view, 5> kFieldViewNames = {"off", "mass", "level", "potential",
                                                                    "refinement"};

enum class Legend { automatic, on, off };
inline constexpr std::array<std::string_view, 3> kLegendNames = {"auto", "on", "off"};

enum class PictureStyle { photograph, points };
inline constexpr std::array<std::string_view, 2> kPictureStyleNames = {"photograph", "points"};

/// The coordinates of a map of the whole sky. With `off`, the camera looks at the scene from outside.
enum class SunView { off, galactic, equatorial };
inline constexpr std::array<std::string_view, 3> kSunViewNames = {"off", "galactic", "equatorial"};

/// How a scene is drawn. view_settings.cpp explains each field.
struct View {
  std::optional<double> radius;
  Vec3 offset{0};
  double elevation = 25;
  double azimuth = 0;
  double exposure = 1;
  double bloom = 0.25;
  double smoothing = 40;
  double dust = 1;
  bool show_halo = false;
  std::array<bool, kComponentNames.size()> show_others = {
      true, true, true, true, true, true, true, true, true};  // by Component; the halo's entry is unused
  Colouring colour = Colouring::population;
  Legend legend = Legend::automatic;
  std::int64_t trails = 0;
  bool scale_bar = false;
  bool clock = false;
  bool box = false;
  FieldView field = FieldView::off;
  std::int64_t level = 1;
  PictureStyle style = PictureStyle::photograph;
  bool sky = false;
  double youth = 1;
  std::optional<double> resolved = {};
  double best_time = 0;
  std::string colour_column = {};
  double roll = 0;
  SunView from_sun = SunView::off;
  double longitude = 0;
  double latitude = 0;
  double zoom = 1;
  bool graticule = true;
  /// The observer of sky coordinates, in tables as well as pictures. Its keys are sun.*, without "view.".
  Sun sun = {};
  std::int64_t follow = 0;       // a galaxy, counted from 1
  std::int64_t follow_host = 0;  // a potential, counted from 1
  bool show_hosts = true;

  [[nodiscard]] bool shows(Component component) const {
    return component == Component::halo ? show_halo : show_others[static_cast<std::size_t>(component)];
  }
  [[nodiscard]] View with_camera_of(const View& other) const {
    View view = *this;
    view.radius = other.radius;
    view.offset = other.offset;
    view.elevation = other.elevation;
    view.azimuth = other.azimuth;
    view.roll = other.roll;
    view.longitude = other.longitude;
    view.latitude = other.latitude;
    view.zoom = other.zoom;
    return view;
  }
  bool operator==(const View&) const = default;
};

/// The key of a scene file that shows or hides a component.
std::string key_that_shows(Component component);

}  // namespace sombrero
