#include "analysis/mock/telescope.h"

#include "scene/setting_section.h"

namespace sombrero {

std::vector<Setting> telescope_settings(Telescope& telescope) {
  using enum Quantity;
  constexpr Range kArcseconds{0, 1e6}, kSide{16, 8192};
  std::vector<Setting> list;
  const Section add{list, "", Effect::redraws};
  add("images", &telescope.images,
      "A list, such as B,V,gas,gas_cube; by default the usual ones for the stars and the gas");
  add("distance", &telescope.distance, "To the middle of the image, in kpc; 10000 by default", length,
      {1e-6, 1e8});
  add({"ra", "Right ascension"}, &telescope.ra, "Of the middle of the image, in ICRS degrees; 180 by default",
      angle, {0, 360});
  add({"dec", "Declination"}, &telescope.dec, "Likewise; 0 by default", angle, {-90, 90});
  add("inclination", &telescope.inclination,
      "Of a galaxy's disc, on which the image is then centred: 0 is face-on. By default the view's camera is "
      "used",
      angle, {0, 180});
  add.when(telescope.inclination.has_value())(
      "galaxy", &telescope.galaxy, "The galaxy that has that inclination, counted from 0", none, {0, 65535});
  add("position_angle", &telescope.position_angle,
      "East of north: of the disc's receding side, or without an inclination, of the top of the view", angle,
      kAngle);
  add({"pixel", "Pixel, arcsec"}, &telescope.pixel,
      "Its side in arcseconds; by default the image spans the view", none, {1e-9, kArcseconds.max});
  add({"psf", "PSF, arcsec"}, &telescope.psf,
      "The FWHM of the Gaussian point-spread function for stars, in arcseconds; 2.5 pixels by default", none,
      kArcseconds);
  add({"beam", "Beam, arcsec"}, &telescope.beam, "The same for gas; by default it equals psf", none,
      kArcseconds);
  add("systemic_velocity", &telescope.systemic_velocity, "Is added to every velocity, in km/s", speed,
      {-1e5, 1e5});
  add({"channel", "Channel width"}, &telescope.channel,
      "A cube's channel width in km/s; by default 10, or wider if the channels would not hold all the "
      "emission",
      speed, {1e-6, 1e5});
  add("channels", &telescope.channels,
      "Their number, about the systemic velocity; 0, the default, covers all the emission", none, {0, 16384});
  add({"age", "Age of stars"}, &telescope.age,
      "Of the stars that have no birth time; by default it is typical of their component", time, kPositive);
  add("width", &telescope.width, "In pixels", none, kSide);
  add("height", &telescope.height, "In pixels", none, kSide);
  return list;
}

std::optional<std::string> refusal_to_observe(const Scene& scene) {
  if (scene.units != UnitSystem::n_body) return std::nullopt;
  return "a mock observation needs physical units; set units to galactic or gadget";
}

}  // namespace sombrero
