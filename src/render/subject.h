#pragma once

#include <glm/ext/vector_uint4_sized.hpp>

#include "particles/device_array.h"
#include "render/all_sky/sky_lens.h"
#include "render/camera.h"
#include "render/palette.h"

namespace sombrero::render {

/// A quantity to colour the particles by.
struct Shading {
  ColourScale scale;
  std::vector<float> parts;  // each particle's position on the scale; empty for speed, which shaders compute
};

/// Each particle's paint, as sRGB and opacity. Particles past the end of the list have none.
using Paint = std::vector<glm::u8vec4>;

/// The recent paths of some particles.
struct Trails {
  std::vector<std::uint32_t> particles;
  /// One list per recorded time, oldest first, with each particle's position as Subject::display_position()
  /// gives it.
  std::vector<std::shared_ptr<const std::vector<Vec3>>> positions;
  std::vector<float> shades;  // each particle's position on the colour scale, if there is one
};

/// A picture of the field on a rectangle in space.
struct FieldImage {
  Vec3 corner{0}, across{0}, up{0};
  glm::ivec2 size{0};
  std::vector<glm::u8vec4> pixels;  // from `corner`, row by row
  ColourScale scale;
  std::vector<std::pair<Vec3, Vec3>> arrows;  // from, to
};

inline bool carries_dust(Component component, bool gas_is_dusty) {
  return component == Component::dust || (gas_is_dusty && component == Component::gas);
}

/// Whether a portrait keeps this shading up to date, once its scale has been fitted.
inline bool is_portrayed(Colouring colouring) {
  return colouring == Colouring::temperature || colouring == Colouring::age;
}

/// One galaxy's dust, in the scene's units.
struct DustDisc {
  std::size_t galaxy = 0;  // modulo kMaxDustDiscs
  Vec3 centre{0}, velocity{0};
  double radius = 1;   // encloses half of the dust
  double spacing = 1;  // the mean distance between grains, seen face-on
};

/// The measurements of a scene that drawing its dust needs.
struct Landmarks {
  std::vector<DustDisc> discs;
  std::vector<Vec3> positions;  // a sample of all particles but the dark matter
};

/// The centre of a potential.
struct HostMarker {
  std::string label;
  Vec3 position{0};
};

/// The particles to draw, at one time. Positions on the GPU are drawn from the solver's own buffer.
struct Subject {
  Array positions;
  Frame frame;
  std::shared_ptr<const Particles> identities;
  Stage stage;
  int dimensions = 3;

  double time = 0;
  UnitSystem units = UnitSystem::n_body;
  // Each is null unless the view asks for it.
  std::shared_ptr<const Shading> shading;
  std::shared_ptr<const Paint> paint;
  std::shared_ptr<const Trails> trails;
  std::shared_ptr<const FieldImage> field;
  Array velocities;                                // when the shading is by speed, or there are landmarks
  std::shared_ptr<const Landmarks> landmarks;      // never with shading
  std::shared_ptr<const std::vector<float>> ages;  // Myr; stars past its end are old
  std::vector<std::string> galaxy_names = {};      // for the legend; unnamed galaxies are numbered
  bool gas_is_dusty = false;                       // for hydrodynamic gas in a scene with stars
  /// The fraction of each particle that turns into stars per Myr. Null without star formation.
  std::shared_ptr<const std::vector<float>> birth_rates = {};
  std::optional<double> redshift = {};  // in a cosmological run
  /// The records of particles/portrait.glsl.h, for galactic gas on a GPU. For its gas and born stars they
  /// take the place of the identities, ages and birth rates, which are then out of date.
  Array portrait = {};
  std::vector<HostMarker> hosts = {};           // those that move
  std::shared_ptr<const Vantage> vantage = {};  // null unless the view is from the Sun

  [[nodiscard]] bool is_seen_from_sun(const View& view) const {
    return view.from_sun != SunView::off && vantage && vantage->fault.empty();
  }
  /// Zero unless the scene is periodic.
  [[nodiscard]] double box_side() const { return frame.periodic ? frame.length : 0; }
  /// Where a particle is drawn: a periodic box is centred on the stage.
  [[nodiscard]] Vec3 display_position(const Record& record) const {
    return stage.centre + nearest_image(frame.position_of(record) - stage.centre, box_side());
  }
};

}  // namespace sombrero::render
