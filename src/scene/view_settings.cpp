#include "scene/fields.h"
#include "scene/setting_section.h"

namespace sombrero {
namespace {

std::string name_that_shows(Component component) {
  std::string name = fmt::format("show_{}", name_of(component));
  std::ranges::replace(name, '-', '_');
  return name;
}

/// The built-in colourings, and then the mass and each optional field.
Choice colour_choice(View& view) {
  static const std::vector<std::string_view> kNames = [] {
    std::vector<std::string_view> names(kColouringNames.begin(), kColouringNames.end());
    names.emplace_back("mass");
    for (const ParticleField& field : particle_fields()) {
      if (std::ranges::count(names, field.name) == 0) names.push_back(field.name);
    }
    return names;
  }();
  const auto get = [&view]() -> std::size_t {
    if (view.colour != Colouring::column) return static_cast<std::size_t>(view.colour);
    const auto found = std::ranges::find(kNames, view.colour_column);
    if (found == kNames.end())
      throw InputError("view.colour names no particle field: '{}'", view.colour_column);
    return found - kNames.begin();
  };
  const auto set = [&view](std::size_t index) {
    view.colour = static_cast<Colouring>(std::min(index, kColouringNames.size()));
    view.colour_column = view.colour == Colouring::column ? kNames[index] : "";
  };
  return {kNames, get, set};
}

}  // namespace

std::string key_that_shows(Component component) { return "view." + name_that_shows(component); }

void describe_view(const Section& add, View& view) {
  using enum Quantity;
  add("radius", &view.radius, "Half the height of what the camera sees", length, kPositive);
  add({"offset", "Target"}, &view.offset, "Where the camera looks, from the middle of the scene", length);
  add({"follow", "Follow galaxy"}, &view.follow,
      "The middle of the scene moves with the galaxy of this number; 0 keeps it still", none,
      {0, UINT16_MAX});
  add({"follow_host", "Follow potential"}, &view.follow_host,
      "The same for the potential of this number, in place of a galaxy", none, {0, UINT16_MAX});
  add({"show_hosts", "Mark moving hosts"}, &view.show_hosts,
      "Draw a ring at the centre of each potential that moves");
  add("elevation", &view.elevation, "The camera's height above the x-y plane, in 3D", angle, {-90, 90});
  add("azimuth", &view.azimuth, "Its turn about z, in 3D", angle, kAngle);
  add("roll", &view.roll, "Turns the picture anticlockwise about the line of sight", angle, kAngle);
  add({"from_sun", "Seen from the Sun"}, choice(view.from_sun, kSunViewNames),
      "Draw the whole sky as the Sun sees it, on an equal-area map in these coordinates");
  const Section on_sky = add.when(view.from_sun != SunView::off);
  on_sky("longitude", &view.longitude, "The Galactic longitude or right ascension at the middle of that map",
         angle, kAngle);
  on_sky("latitude", &view.latitude, "The Galactic latitude or declination at its middle", angle, {-90, 90});
  on_sky("zoom", &view.zoom, "Its magnification; 1 shows the whole sky", none, {1, 1000});
  on_sky("graticule", &view.graticule, "Draw and label its lines of longitude and latitude");
  add("style", choice(view.style, kPictureStyleNames),
      "A photograph has glow, dust and stars of many ages; points draws each particle as a plain dot");
  add({"sky", "Background sky"}, &view.sky,
      "Draw foreground stars and far galaxies, which are only decoration");
  add("exposure", &view.exposure, "Brightness", none, {0.001, 1000});
  add({"bloom", "Glow"}, &view.bloom, "The part of the light that spreads into a glow", none, {0, 1});
  add("smoothing", &view.smoothing, "Light is smoothed over about this many particles", none, {0.1, 1000});
  add({"dust", "Dust opacity"}, &view.dust, "How much light dust absorbs", none, {0, 20});
  add({"youth", "Young stars"}, &view.youth,
      "How much light comes from young stars: 0 leaves a disc old and yellow", none, {0, 5});
  add({"resolved", "Separate stars"}, &view.resolved,
      "The part of the light that is drawn as separate stars; auto is most of it in a star cluster", none,
      {0, 1});
  add("show_halo", &view.show_halo, "Draw the particles of dark matter");
  for (std::size_t kind = 0; kind < kComponentNames.size(); ++kind) {
    const auto component = static_cast<Component>(kind);
    if (component != Component::halo)
      add(std::string_view(name_that_shows(component)), &view.show_others[kind],
          "Draw the particles of this kind");
  }
  add({"colour", "Colour by"}, colour_choice(view), "What the particles' colours show");
  add("legend", choice(view.legend, kLegendNames),
      "The key to the colours; auto leaves it out when they are natural");
  add({"trails", "Trail length"}, &view.trails, "Some stars leave trails this many steps long; 0 for none",
      none, {0, 10000});
  add("scale_bar", &view.scale_bar, "Draw a bar of known length");
  add("clock", &view.clock, "Write the time on the picture");
  add({"box", "Periodic box"}, &view.box, "Draw the edges of a periodic box");
  add({"field", "Field view"}, choice(view.field, kFieldViewNames),
      "Show the running method's field, on the plane that the camera looks at: the deposited mass, one "
      "level's potential, the whole potential, or how deep it is refined");
  add.when(view.field == FieldView::level)({"level", "Blur level"}, &view.level,
                                           "The level that field = level shows; 0 is the coarsest", none,
                                           {0, 30});
  add({"best_time", "Best moment"}, &view.best_time,
      "When the scene looks its best; the window can go straight there", time, kNotNegative);
}

}  // namespace sombrero
