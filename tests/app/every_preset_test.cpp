// Tests every preset with every action of the window. Presets, choices, sliders, tools and methods are read
// from the program's own tables, so new ones are covered without an edit here. Each action must work, or be
// refused with a message that names the cause.

#include "app/headless_window.h"
#include "engine/methods.h"
#include "engine/simulation_access.h"
#include "gravity/methods.h"
#include "scene/combinations.h"
#include "sombrero/core/setting_text.h"
#include "sombrero/io/scene_file.h"
#include "studio/tweaks.h"
#include "support/pictures.h"
#include "support/samples.h"

namespace sombrero::test {
namespace {

class EveryPreset : public testing::TestWithParam<std::string> {
 protected:
  /// The race samples the particles only above 4,096, and a cubic lattice has fewer than are asked for.
  static constexpr std::int64_t kEnoughToSample = 5000;
  static constexpr std::int64_t kFew = 500;

  // All tests share one window, as a user's scenes do, so shaders are compiled only once.
  static void SetUpTestSuite() { window = std::make_unique<HeadlessWindow>(); }
  static void TearDownTestSuite() { window = nullptr; }

  void open(std::int64_t particles) {
    window->tools.deselect();
    Scene scene = preset(GetParam(), particles);
    scene.device = Device::cpu;
    window->editor.open({GetParam(), scene}, true);
    window->settle();
    ASSERT_EQ(window->take_errors(), "");
  }

  static Scene& scene() { return window->editor.scene(); }

  /// A short step, which is quick even where particles take individual ones, must leave a finite state that
  /// can be drawn.
  static void expect_it_runs() {
    const double before = window->status.time;
    window->runner.advance(scene().dt.value_or(1) / 16);
    window->settle();
    EXPECT_NE(window->status.time, before);
    window->with_session([](studio::Session& session) {
      const Particles particles = session.simulation().snapshot().particles;
      EXPECT_TRUE(std::ranges::all_of(particles.position,
                                      [](const Vec3& x) { return std::isfinite(glm::length(x)); }));
    });
    EXPECT_EQ(window->photograph(64, 36).rgb.size(), 3U * 64 * 36);
    EXPECT_EQ(window->take_errors(), "");
  }

  /// Performs the action, takes a step, and undoes the action. A refusal must mention one of the `names`, and
  /// leave the scene unchanged. Returns whether the action worked.
  static bool attempt(const std::string& action, const std::function<void()>& act,
                      const std::vector<std::string>& names = {}) {
    SCOPED_TRACE(action);
    const Scene before = scene();
    const std::size_t count = window->status.subject.identities->size();
    const int run = window->status.run;
    act();
    window->settle();
    const std::string refusal = window->take_errors();
    if (refusal.empty()) {
      expect_it_runs();
    } else {
      const auto is_named = [&](const std::string& name) { return refusal.find(name) != std::string::npos; };
      EXPECT_TRUE(std::ranges::any_of(names, is_named)) << refusal;
    }
    const auto is_back = [&] {
      Scene now = scene();
      now.view = now.view.with_camera_of(before.view);
      return now == before && window->status.run == run && window->status.subject.identities->size() == count;
    };
    for (int undone = 0; undone < 3 && !is_back(); ++undone) {
      window->history.undo();
      window->settle();
    }
    EXPECT_TRUE(is_back()) << "after undoing";
    EXPECT_EQ(window->take_errors(), "");
    return refusal.empty();
  }

  static bool attempt_setting(const std::string& key, const std::string& value) {
    const auto edit = [&] {
      assign(scene(), key, value);
      window->editor.commit();
    };
    return attempt(key + " = " + value, edit, {key.substr(key.rfind('.') + 1), value});
  }

  inline static std::unique_ptr<HeadlessWindow> window;
  Scratch scratch;
};

INSTANTIATE_TEST_SUITE_P(With, EveryPreset, testing::ValuesIn(io::preset_names()), [](const auto& test) {
  std::string name = test.param;
  std::ranges::replace(name, '-', '_');
  return name;
});

TEST_P(EveryPreset, TheRaceAndTheLabAnswer) {
  open(kEnoughToSample);
  const std::size_t count = window->status.subject.identities->size();
  std::vector<Contender> contenders;
  for (const MethodDescriptor& method : method_descriptors())
    contenders.push_back({method.method, Device::cpu});
  window->runner.compare(contenders);
  window->settle();
  window->runner.sweep(contenders, {300, 600});
  window->settle();
  ASSERT_EQ(window->status.comparison.size(), contenders.size());
  EXPECT_EQ(window->status.sweep.size(), 2 * contenders.size());
  for (const Measurement& result : window->status.comparison) {
    if (result.method != Method::direct && result.method != Method::blur) continue;
    EXPECT_LT(result.error_median, result.method == Method::direct ? 1e-3 : 0.03) << name_of(result.method);
  }
  for (const Device device : {Device::cpu, Device::gpu}) {
    window->runner.race(device, 0);
    window->settle();
    const Race race = window->status.race.value_or(Race());
    ASSERT_TRUE(race.is_finished()) << window->take_errors();
    EXPECT_EQ(race.challenger.device, device);
    EXPECT_TRUE(std::isnormal(race.laps[0].gain()));
    EXPECT_EQ(race.laps[0].direct.extrapolated_from, count > 4096 ? 4096U : 0U);
    EXPECT_LT(race.laps[0].challenger.error_median, race.challenger.method == Method::blur ? 0.03 : HUGE_VAL)
        << name_of(device);
  }
  EXPECT_EQ(window->take_errors(), "");
}

TEST_P(EveryPreset, TakesEveryMethodOnEveryDevice) {
  open(kFew);
  for (const MethodDescriptor& method : method_descriptors()) {
    for (const Device device : {Device::cpu, Device::gpu}) {
      const auto edit = [&] {
        std::tie(scene().method, scene().device) = std::pair(method.method, device);
        window->editor.commit();
      };
      const std::string name(name_of(method.method));
      attempt(name + " on the " + std::string(name_of(device)), edit, {name, "GPU"});
    }
  }
  for (const bool exact : {true, false}) {
    attempt(exact ? "exact" : "blur", [&] {
      window->editor.choose_exact(exact);
      window->settle();
      EXPECT_EQ(window->status.input.scene.method == Method::direct, exact);
    });
  }
  window->runner.race(Device::cpu, 0.2);  // enough time to try the larger counts too
  window->with_session([](studio::Session& session) {
    const bool allows_leapfrog = allows_integrator(session.simulation().scene(), Integrator::leapfrog, false);
    session.split(studio::Variant{Method::tree, allows_leapfrog ? Integrator::leapfrog : Integrator::hybrid});
  });
  expect_it_runs();
  EXPECT_EQ(window->status.variant_subject.time, window->status.time);

  // From the gallery, whatever device the last scene had.
  window->editor.open(
      {"on the GPU", {.particles = 1, .method = Method::direct, .device = Device::gpu, .bodies = {{}}}},
      true);
  window->settle();
  window->editor.open_preset(GetParam());
  window->settle();
  EXPECT_EQ(window->take_errors(), "");
  EXPECT_EQ(window->editor.name(), GetParam());
}

// Integrators, kinds of gas, profiles, colourings, field views, and all else that has a list or a tick box.
TEST_P(EveryPreset, TakesEveryChoice) {
  open(kFew);
  Scene listed = scene();
  for (const Setting& setting : settings_of(listed)) {
    // Other units would turn the same numbers into a different scene, and later galaxies have the same
    // choices as the first.
    const bool is_left_out =
        setting.key == "units" || setting.key == "device" || setting.key.starts_with("galaxy.2");
    std::vector<std::string> values;
    if (std::holds_alternative<bool*>(setting.value)) values = {"false", "true"};
    if (const Choice* const choice = std::get_if<Choice>(&setting.value))
      values = {choice->names.begin(), choice->names.end()};
    for (const std::string& value : values) {
      if (setting.applies && !is_left_out && value != text_of(setting)) attempt_setting(setting.key, value);
    }
  }
  const auto switch_dimensions = [&] {
    window->editor.set_dimensions(5 - scene().axes(), window->status.subject.stage);
  };
  attempt("2D or 3D", switch_dimensions, {"dimensions"});
}

TEST_P(EveryPreset, TakesEverySliderToBothEndsAndKeepsTheCamera) {
  open(kFew);
  const render::Camera camera = window->lens().camera();
  for (std::size_t galaxy = 0; galaxy < std::max<std::size_t>(scene().galaxies.size(), 1); ++galaxy) {
    const std::vector<studio::Tweak> tweaks =
        studio::tweaks_for(scene(), window->editor.original(), galaxy, false);
    EXPECT_GE(tweaks.size(), 4U);
    for (std::size_t i = 0; i < tweaks.size(); ++i) {
      // Later galaxies test one end of each slider, since building galaxies is most of this test's time.
      for (const bool is_high : {false, true}) {
        if (galaxy > 0 && is_high != (i % 2 == 0)) continue;
        const double value = is_high ? tweaks[i].high : tweaks[i].low;
        attempt(fmt::format("{} = {}", tweaks[i].key, value), [&] {
          studio::set_number(find_setting(settings_of(scene()), tweaks[i].key), scene(), value);
          window->editor.tweak(window->status.subject.stage, true);
          window->settle();
          EXPECT_NEAR(studio::number_of(find_setting(settings_of(scene()), tweaks[i].key), scene()), value,
                      1e-9 * std::abs(value));
          // A camera that follows a galaxy is centred on the new particles. A host starts where the age puts
          // it.
          if (scene().view.follow_host == 0) {
            EXPECT_LE(glm::distance(window->lens().camera().target(), camera.target()),
                      scene().view.follow > 0 ? camera.radius() / 10 : 0);
          }
          EXPECT_EQ(window->lens().camera().radius(), camera.radius());
        });
      }
    }
  }
}

TEST_P(EveryPreset, TakesEveryToolAndAddedPart) {
  open(kFew);
  const render::Stage stage = window->status.subject.stage;
  const std::vector<studio::MovablePart> parts = studio::movable_parts(scene());
  const render::Point middle = HeadlessWindow::kPane.centre();
  const render::Point from =
      parts.empty() ? middle : window->lens().to_pixel(parts[0].position).value_or(middle);
  for (int tool = 0; tool < app::Tools::kTools; ++tool) {
    const auto use = [&] {
      window->tools.choose(static_cast<app::Tools::Tool>(tool));
      window->settle();
      window->drag(from, from + render::Point(40, 25));
      window->tools.deselect();
    };
    attempt(fmt::format("tool {}", tool + 1), use, {"gas.model"});
  }
  attempt("no dark matter",
          [&] { window->with_session([](studio::Session& session) { session.set_dark_matter(false); }); });
  window->with_session([](studio::Session& session) { session.set_dark_matter(true); });
  window->settle();
  if (scene().cosmology.has_spectrum()) return;  // the window cannot add parts to a cosmological scene
  attempt("a galaxy", [&] { window->editor.add_galaxy(std::nullopt, stage); });
  attempt("a body", [&] { window->editor.add_body(stage); });
  attempt("a potential", [&] { window->editor.add_potential(stage); }, {"periodic"});
}

TEST_P(EveryPreset, RewindsRecordsSavesAndReopens) {
  open(kFew);
  const double start = window->status.time;
  expect_it_runs();
  expect_it_runs();
  window->with_session([](studio::Session& session) { session.seek(0); });
  window->settle();
  EXPECT_EQ(window->status.time, start);
  expect_it_runs();

  window->recorder.start(scratch.path("film.mp4"));
  for (const Stopwatch watch; window->recorder.frames() < 2 && watch.seconds() < 300;) window->frame();
  window->recorder.stop();
  window->settle();
  EXPECT_EQ(video_shape(scratch.path("film.mp4")), "64,36,2");

  const Scene saved = scene();
  const double time = window->status.time;
  window->with_session([&](studio::Session& session) { session.save(scratch.path("run.hdf5"), saved.view); });
  window->editor.open_file(scratch.path("run.hdf5"));
  window->settle();
  EXPECT_EQ(window->status.time, time);
  expect_it_runs();
  window->editor.open_file(scratch.write("scene.toml", io::scene_to_toml(saved)));
  window->settle();
  EXPECT_EQ(io::scene_to_toml(scene()), io::scene_to_toml(saved));
  expect_it_runs();
}

}  // namespace
}  // namespace sombrero::test
