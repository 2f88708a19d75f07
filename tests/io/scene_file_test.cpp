#include "sombrero/io/scene_file.h"

#include "io/scene/catalogue.h"
#include "io/scene/settings_file.h"
#include "sombrero/core/random.h"
#include "sombrero/core/setting_text.h"
#include "support/process.h"
#include "support/samples.h"

namespace sombrero::test {
namespace {

auto parsing(const char* text) {
  return [text] { io::parse_scene(text, "my.toml"); };
}

std::string repeated(std::string_view part, int times) {
  std::string text;
  while (times-- > 0) text += part;
  return text;
}

TEST(SceneFile, ReadsTablesListsAndShortVectors) {
  const Scene scene =
      io::parse_scene("particles = 1e5\nG = 2\n[[galaxy]]\nposition = [1, 2]\n[[galaxy]]\ndisc.mass = 3", "");
  EXPECT_EQ(scene.particles, 100'000);
  EXPECT_EQ(scene.gravity(), 2);
  ASSERT_EQ(scene.galaxies.size(), 2U);
  EXPECT_EQ(scene.galaxies[0].position, Vec3(1, 2, 0));
  EXPECT_EQ(scene.galaxies[1].disc.mass, 3);
  EXPECT_EQ(io::parse_scene("[galaxy.disc]\nmass = 4", "").galaxies.at(0).disc.mass, 4);
}

TEST(SceneFile, ErrorsNameTheLineAndTheFix) {
  EXPECT_THAT(parsing("seed = 1\nsoftning = 2"),
              throws_input_error("my.toml:2: unknown key 'softning'; the nearest is 'softening'"));
  EXPECT_THAT(parsing("[view]\nparticles = 5"), throws_input_error("the nearest is 'particles'"));
  EXPECT_THAT(parsing("[[galaxy]]\ndisc.mass = -1"),
              throws_input_error("my.toml:2: galaxy.1.disc.mass must be a number of 0 or more"));
  EXPECT_THAT(parsing("method = 'fast'"), throws_input_error("one of direct, blur"));
  EXPECT_THAT(parsing("dt = nan"), throws_input_error("dt must be auto or a number above 0"));
  EXPECT_THAT(parsing("particles = 1.5"), throws_input_error("a whole number"));
  EXPECT_THAT(parsing("field = [1, 2, 3, 4]"), throws_input_error("[x, y, z]"));
  EXPECT_THAT(parsing("\n\ndt = 0,5"), throws_input_error("my.toml:3:"));
}

TEST(SceneFile, ANewerFormatVersionIsRefusedByName) {
  EXPECT_EQ(io::parse_scene("format_version = 1\nseed = 3", "").seed, 3);
  EXPECT_THAT(
      parsing("a_later_key = 1\nformat_version = 4"),
      throws_input_error("my.toml:2: it has format version 4, and this Sombrero reads up to version 3"));
  EXPECT_THAT(parsing("format_version = 'one'"), throws_input_error("should be from 1 to 3"));
}

TEST(SceneFile, TextPastedFromAPageIsRead) {
  EXPECT_EQ(io::parse_scene("```toml\nseed\u00A0= 3\n```", "").seed, 3);
  EXPECT_EQ(io::parse_scene("description = 'M\u00A0104'", "").description, "M\u00A0104");
}

TEST(SceneFile, DeepNestingIsRefusedWithItsLine) {
  const std::string deep = repeated("a.", 50'000) + "a";
  for (const auto& [line, message] : std::vector<std::pair<std::string, std::string>>{
           {deep + " = 1", "my.toml:2: 'a.a.a."},
           {repeated("'a' . \"b\".", 50'000) + "a = 1", "nests more than 32 deep"},
           {"[" + deep + "]", "nests more than 32 deep"},
           {"view = {" + deep + " = 1}", "my.toml:2: 'view' nests"},
           {"description = '''a''''\n" + deep + " = 1", "my.toml:3: 'a.a."},
           {"field = " + repeated("[\n", 50'000),
            "my.toml:258: Error while parsing value: exceeded maximum nested"},
           {"view = " + repeated("{a = ", 50'000),
            "my.toml:2: Error while parsing value: exceeded maximum nested"},
           // The deepest tree that both limits allow.
           {repeated(repeated("a.", 31) + "a = {", 255) + "a = 1" + repeated("}", 255), "my.toml:2: "},
           {"field = [" + std::string(1 << 24, '1'), "my.toml:2: Error while parsing"}}) {
    const std::string text = "seed = 1\n" + line;
    EXPECT_THAT(parsing(text.c_str()), throws_input_error(message));
  }
  EXPECT_FALSE(io::is_scene_text("```\n" + deep + " = 1"));
  Scene scene;
  EXPECT_THAT([&] { assign(scene, deep, "1"); }, throws_input_error("a....'; the nearest"));
  EXPECT_THAT([&] { assign(scene, "field", repeated("[", 50'000)); }, throws_input_error("[[...'"));
}

TEST(SceneFile, TextAndLongListsDoNotCountAsNesting) {
  Scene scene;
  scene.description = repeated("a.[{\"'\\#", 5000);
  EXPECT_TRUE(io::parse_scene("# " + scene.description + "\n" + io::scene_to_toml(scene), "") == scene);
  EXPECT_EQ(io::parse_scene("body = [" + repeated("{mass = 1.5, position = [0.5, 0.5]},", 100) + "]", "")
                .bodies.size(),
            100U);
}

TEST(SettingsFile, OneNestedTooDeeplyIsSetAside) {
  const Scratch scratch;
  const std::string path = scratch.write("s.toml", repeated("a.", 50'000) + "a = 1");
  double size = 3;
  const std::vector<Setting> settings = {{.key = "size", .value = &size}};
  EXPECT_THAT(io::read_settings(path, settings), testing::ElementsAre(testing::HasSubstr("nests more than")));
  io::write_settings(path, settings);
  EXPECT_THAT(io::read_settings(path, settings), testing::IsEmpty());
  EXPECT_TRUE(std::filesystem::exists(path + ".unreadable"));
}

TEST(SettingsFile, NewFoldersArePrivate) {
  namespace fs = std::filesystem;
  const Scratch scratch;
  fs::create_directory(scratch.path("home"));
  fs::permissions(scratch.path("home"), fs::perms::all);
  io::write_settings(scratch.path("home/config/sombrero/s.toml"), {});
  EXPECT_EQ(fs::status(scratch.path("home")).permissions(), fs::perms::all);
  EXPECT_EQ(fs::status(scratch.path("home/config")).permissions(), fs::perms::owner_all);
  EXPECT_EQ(fs::status(scratch.path("home/config/sombrero")).permissions(), fs::perms::owner_all);
}

TEST(SceneFile, SetTakesTheFirstGalaxyUnlessNumbered) {
  Scene scene = preset("antennae", 100);
  assign(scene, "galaxy.disc.mass", "1");
  assign(scene, "galaxy.2.disc.mass", "2");
  EXPECT_EQ(scene.galaxies[0].disc.mass, 1);
  EXPECT_EQ(scene.galaxies[1].disc.mass, 2);
  EXPECT_THAT([&] { assign(scene, "galaxy.3.disc.mass", "2"); }, throws_input_error("unknown key"));
}

TEST(SceneFile, RandomSettingsSurviveBeingWrittenAsText) {
  Random random(3);
  for (int trial = 0; trial < 20; ++trial) {
    Scene scene;
    scene.galaxies.resize(trial % 3);
    scene.bodies.resize(trial % 4);
    for (const Setting& setting : settings_of(scene)) {
      const double number =
          random.uniform(std::max(setting.range.min, -1e20), std::min(setting.range.max, 1e20));
      if (random.uniform() < 0.3) continue;
      if (const auto* choice = std::get_if<Choice>(&setting.value))
        choice->set(random.bits() % choice->names.size());
      if (const auto* value = std::get_if<double*>(&setting.value)) **value = number;
      if (const auto* value = std::get_if<std::optional<double>*>(&setting.value)) **value = number;
      if (const auto* value = std::get_if<std::int64_t*>(&setting.value)) **value = std::llround(number);
      if (const auto* value = std::get_if<Vec3*>(&setting.value)) **value = random.direction(3);
      if (const auto* value = std::get_if<bool*>(&setting.value)) **value = true;
      if (const auto* value = std::get_if<std::string*>(&setting.value))
        **value = "a \"quoted\"\n[name] \\ é";
    }
    Scene copy;
    copy.galaxies.resize(scene.galaxies.size());
    copy.bodies.resize(scene.bodies.size());
    for (const Setting& setting : settings_of(scene)) assign(copy, setting.key, text_of(setting));
    EXPECT_TRUE(copy == scene) << trial;
    EXPECT_TRUE(io::parse_scene(io::scene_to_toml(scene), "") == scene) << trial;
  }
}

TEST(SceneFile, EveryPresetHasAGroupAndATitleAndTheSombreroLeads) {
  std::vector<std::string> names;
  for (const io::CatalogueEntry& entry : io::preset_catalogue()) names.push_back(entry.name);
  EXPECT_THAT(names, testing::UnorderedElementsAreArray(io::preset_names()));
  EXPECT_EQ(io::title_of(names.front()), "The Sombrero");
}

TEST(SceneFile, OnlySettingsWithAnEffectApplyAndTheirLabelsFitThePanel) {
  Scene scene = *io::find_preset("sombrero-3d");
  scene.potentials.emplace_back();
  const std::vector<Setting> settings = settings_of(scene);
  for (const Setting& setting : settings) EXPECT_LE(setting.label.size(), 21U) << setting.key;
  for (const char* key :
       {"galaxy.bulge.sersic_index", "galaxy.halo.speed", "galaxy.halo.mass", "galaxy.gas.mass", "tolerance"})
    EXPECT_TRUE(find_setting(settings, key).applies) << key;
  for (const char* key :
       {"galaxy.bulge.king_w0", "galaxy.halo.share", "galaxy.gas.height", "theta", "gas.gamma"})
    EXPECT_FALSE(find_setting(settings, key).applies) << key;
}

}  // namespace
}  // namespace sombrero::test
