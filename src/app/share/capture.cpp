#include "app/share/capture.h"

#include "app/navigation.h"
#include "app/panel/rows.h"
#include "io/picture_size.h"
#include "sombrero/io/png.h"
#include "studio/mock_view.h"
#include "studio/sky_frame.h"

namespace sombrero::app {

Image Capture::photograph(std::int64_t width, std::int64_t height) {
  if (!renderer_) renderer_.emplace();
  const glm::ivec2 size(width, height);
  if (!status_.variant) return renderer_->photograph(status_.subject, editor_.shown_view(), size.x, size.y);
  Image both{size.x, size.y, std::vector<std::uint8_t>(std::size_t{3} * size.x * size.y)};
  const int half = size.x / 2;
  const View view = fitted_to({{0, 0}, {half, size.y}}, editor_.shown_view(), status_.subject.stage);
  for (const int side : {0, 1}) {
    const Image part =
        renderer_->photograph(side == 0 ? status_.subject : status_.variant_subject, view, half, size.y);
    for (std::size_t y = 0; y < static_cast<std::size_t>(size.y); ++y)
      std::copy_n(&part.rgb[3 * y * half], 3 * half,
                  &both.rgb[3 * (y * size.x + static_cast<std::size_t>(side * half))]);
  }
  return both;
}

void Capture::take_picture(const io::Path& path) {
  if (io::ending_of(path) != ".png") throw InputError("a screenshot's name ends in .png");
  io::check_picture_size(preferences_.picture_width, preferences_.picture_height, false, "the screenshot");
  Image image = photograph(preferences_.picture_width, preferences_.picture_height);
  if (saving_.valid()) saving_.wait();
  saving_ = std::async(std::launch::async, [&runner = runner_, path, image = std::move(image)] {
    runner.attempt([&] {
      io::save_png(path, image);
      runner.notify_saved(path);
    });
  });
}

void Capture::take_quick_picture() {
  if (saving_.valid()) saving_.wait();  // so that the last screenshot's name counts as taken
  runner_.attempt([&] { take_picture(files_.unused_picture_path(".png")); });
}

void Capture::save_maps(const io::Path& path) {
  if (io::ending_of(path) != ".fits") throw InputError("the maps' name ends in .fits");
  const View view = editor_.shown_view();
  const SkyFrame frame = studio::sky_frame_of({view, status_.subject.stage, status_.subject.dimensions},
                                              studio::kDefaultMapSide, studio::kDefaultMapSide);
  runner_.post([&runner = runner_, path, view, frame](studio::Session& session, Progress&) {
    Scene scene = session.simulation().scene();
    scene.view = view;
    const Snapshot now = session.simulation().snapshot();
    save_fits(path, sky_maps(scene, now.particles, frame), scene, now.time);
    runner.notify_saved(path);
  });
}

void Capture::save_observation(const io::Path& path) {
  if (io::ending_of(path) != ".fits") throw InputError("a mock observation's name ends in .fits");
  runner_.post([&runner = runner_, path, view = editor_.shown_view(), stage = status_.subject.stage,
                telescope = telescope_](studio::Session& session, Progress&) mutable {
    if (!telescope.inclination) telescope.galaxy = 0;  // its widget is hidden
    std::string warning;
    const auto say = [&](std::string_view /*kind*/, std::string_view message) { warning = message; };
    save_fits(path, studio::observe_view(session.simulation(), view, stage, telescope, say));
    runner.notify_saved(path);
    if (!warning.empty()) runner.notify({.text = warning, .is_warning = true});
  });
}

void Capture::show_telescope() {
  const Scene& scene = status_.input.scene;
  if (const std::optional<std::string> reason = refusal_to_observe(scene)) return remark(*reason);
  Telescope usual;
  const auto keyed = [](Telescope& telescope) {
    std::vector<Setting> settings = telescope_settings(telescope);
    for (Setting& setting : settings) setting.key = "observe." + setting.key;
    return settings;
  };
  SettingRows(keyed(telescope_), keyed(usual), scene.units).show_table("observe.");
  if (button("Save an observation...",
             "Images, maps and a velocity cube of this view, as FITS with sky coordinates"))
    files_.ask_to_save(".fits", [this](const io::Path& path) { save_observation(path); });
}

void Capture::show_tab() {
  SettingRows preferences = preference_rows(preferences_);
  heading("Screenshot");
  preferences.show("picture_width", "Width");
  preferences.show("picture_height", "Height");
  if (button("Save a screenshot...",
             fmt::format("Without the panel. P saves one at once, in {}", files_.picture_folder().string())))
    files_.ask_to_save(".png", [this](const io::Path& path) { take_picture(path); });
  if (button("Save maps...",
             "Surface brightness, line-of-sight velocity and dispersion of this view, as FITS"))
    files_.ask_to_save(".fits", [this](const io::Path& path) { save_maps(path); });
  heading("Video");
  recorder_.show_controls();
  if (header("Mock observation")) show_telescope();
}

}  // namespace sombrero::app
