// At the limits of its range and of float64, every numeric setting must give a finite step, or an error that
// names it. A new setting is tested automatically, or fails the last test until some scene here uses it.

#include <gmock/gmock.h>

#include <regex>
#include <set>

#include "engine/run_loop.h"
#include "sombrero/core/setting_text.h"
#include "sombrero/engine/diagnostics.h"
#include "sombrero/engine/loading.h"
#include "sombrero/io/scene_file.h"

namespace sombrero::test {
namespace {

struct ExtremeTrial {
  std::string name;
  std::string scene;
  std::string keys;  // a regular expression for the prefixes of the keys to try
  bool is_quick = false;
};

std::vector<ExtremeTrial> extreme_trials() {
  const std::string flat = "dimensions = 2\nparticles = 30\nmethod = 'direct'\n";
  const std::string round = "particles = 30\nmethod = 'direct'\n";
  const std::string cloud = "cloud = {mass = 1e10, size = 10, dispersion = 10}\n";
  const std::string star = "body = [{mass = 1e3, position = [8, 0, 1], velocity = [0, 200, 0]}]\n";
  const std::string host = "{black_hole.mass = 1e10, halo = {mode = 'rigid', mass = 1e11}}";
  const std::string sky =
      "sky = {ra = 229, dec = 0, distance = 22, pmra = -2, pmdec = -2, radial_velocity = -58}";
  const std::string satellite = round + "age = 10\ndt = 5\npotential.kind = 'mw2014'\n[[galaxy]]\n" + sky +
                                "\nbulge = {mass = 1e8, radius = 0.1, profile = 'plummer'}\n";
  std::vector<ExtremeTrial> trials = {
      {"Spray", satellite + "stream.model = 'spray'", "galaxy.1.(sky|stream)|age"},
      {"Arrival", satellite, "arrival"},
      {"BodyOnTheSky", "integrator = 'rkn8'\npotential.kind = 'mw2014'\n[[body]]\nmass = 1\n" + sky,
       "body.1.sky|step_tolerance", true},
      {"Catalogue",
       "potential.kind = 'mw2014'\ncatalogue = {distance = 1, pmra = 1, pmdec = 1, radial_velocity = 1}\n"
       "[[file]]\npath = '" SOMBRERO_SOURCE_DIR "/tests/fixtures/positions-on-the-sky.csv'\n" +
           sky,
       "catalogue|file.1.sky", true},
      {"Growing",
       star + "dt = 1\npotential = {kind = 'plummer', mass = 1e11, growth_time = 10, velocity = [1, 0, 0]}",
       "potential.1.(epoch|growth)", true},
      {"Recoiling", star + "potential = {kind = 'plummer', mass = 1e11, recoil = true}",
       "potential.1.inertia", true},
      {"Relativity",
       "integrator = 'hermite'\nrelativity = true\nbody = [{mass = 1e10}, {mass = 1e6, position = [8, 0, 1], "
       "velocity = [0, 70, 0]}]",
       "speed_of_light", true},
      {"Cloud", "particles = 30\n" + cloud + "body = [{mass = 1e9}]",
       R"(cloud|body(?!.1.sky.[rp]|.1.sky.dec)|[a-zG_]+$|softenings)"},
      {"Lattice", flat + "periodic = 10\ncloud = {mass = 1e10, shape = 'lattice'}", "cloud|periodic"},
      {"Tree", "particles = 30\nmethod = 'tree'\n" + cloud, "theta", true},
      {"Classic", "dimensions = 2\nparticles = 30\nmethod = 'blur-classic'\ngrid = 32\n" + cloud, "classic",
       true},
      {"GivenStep", round + cloud + "dt = 1\nstepping = 'individual'", "cloud|dt|softening$|G$|step_accuracy",
       true},
      {"Bodies", "body = [{mass = 1e10}, {mass = 1e6, position = [8, 0, 1], velocity = [0, 70, 0]}]",
       "body.1.(mass|velocity)|dt|G$|softening$|step_accuracy", true},
      {"Gas",
       flat + "gas.model = 'galactic'\ngas.ageing = true\ngalaxy = {gas.mass = 1e9, black_hole.mass = 1e10}",
       "gas|galaxy.1.gas|G$|softening$"},
      {"Isothermal", flat + "gas.model = 'isothermal'\ngalaxy.gas.mass = 1e9", "gas.(sound|temperature)"},
      {"Adiabatic", flat + "gas.model = 'adiabatic'\ngalaxy.gas.mass = 1e9", "gas.gamma"},
      {"Disc", flat + "galaxy = {disc.mass = 5e10, arms.strength = 1, bar.length = 3, black_hole.mass = 1e7}",
       "galaxy.1.(disc|arms|bar|black|[a-z_]+$)"},
      {"Parts",
       flat + "galaxy = {dust.mass = 1e7, black_hole.mass = 1e10, clusters.count = 1, tracers.share = 1}",
       "galaxy.1.(dust|clusters|tracers)"},
      {"Heights", round + "galaxy = {disc.mass = 5e10, dust.mass = 1e7, gas.mass = 1e9}", ".*height"},
      {"Sersic", round + "galaxy = {black_hole.mass = 1, bulge = {mass = 1e10, profile = 'sersic'}}",
       "galaxy.1.bulge"},
      {"King", flat + "galaxy.bulge = {mass = 1e10, profile = 'king'}", "galaxy.1.bulge.king"},
      {"Stars",
       "mass_loss = true\ngalaxy = {bulge = {mass = 10, radius = 0.001, profile = 'plummer'}, "
       "stars.masses = 'kroupa'}",
       "galaxy.1.(stars|bulge.mass)|supernova_kick"},
      {"Halo", round + "galaxy = {black_hole.mass = 1, halo.mass = 1e12}", "galaxy.1.halo"},
      {"Virial", flat + "softening = 1\ngalaxy = {black_hole.mass = 1, halo.virial_mass = 1e12}",
       "galaxy.1.halo.(virial|concentration|overdensity|hubble|cutoff)"},
      {"Rigid",
       flat + "galaxy = {tracers.share = 1, halo = {profile = 'logarithmic', speed = 200, mode = 'rigid'}}",
       "galaxy.1.halo.(speed|radius|cutoff)", true},
      {"Orbit", fmt::format("orbit.pericentre = 10\ngalaxy = [{0}, {0}]", host),
       "orbit|coulomb|galaxy.1.(halo.mass|black)"},
      {"File", star + "file = [{path = '" SOMBRERO_SOURCE_DIR "/tests/fixtures/run-v1-later.csv'}]",
       "file(?!.1.sky.[rp]|.1.sky.dec)"},
      {"Universe",
       "particles = 8\nmethod = 'direct'\nperiodic = 20000\ncosmology = {omega_matter = 0.3, sigma8 = 0.8}",
       "cosmology|periodic|softening$"},
      {"Expansion",
       "particles = 8\nmethod = 'direct'\nunits = 'n-body'\nperiodic = 1\ncloud = {mass = 1, shape = "
       "'lattice'}\n"
       "cosmology = {omega_matter = 1, redshift = 10}",
       "cosmology.hubble_rate"}};
  for (const std::string kind :
       {"point", "plummer", "hernquist", "nfw", "logarithmic", "miyamoto-nagai", "power-law", "bar"}) {
    trials.push_back({kind.substr(0, kind.find('-')),
                      fmt::format("{}potential = [{{kind = '{}', {}}}]", star, kind,
                                  kind == "logarithmic" ? "speed = 200" : "mass = 1e11"),
                      "potential", true});
  }
  return trials;
}

bool is_numeric(const Setting& setting) {
  return std::holds_alternative<double*>(setting.value) ||
         std::holds_alternative<std::optional<double>*>(setting.value) ||
         std::holds_alternative<Vec3*>(setting.value) || std::holds_alternative<std::int64_t*>(setting.value);
}

bool is_tried(const Setting& setting, const ExtremeTrial& trial) {
  return is_numeric(setting) && std::regex_search(setting.key, std::regex("^(" + trial.keys + ")"));
}

std::set<double> extremes_of(const Setting& setting, bool thoroughly) {
  std::set<double> values = {1e300, -1e300, 1e-300};
  // Most of the other values generate a whole scene, which is slow.
  if (!thoroughly)
    return setting.quantity == Quantity::none && setting.range.max < 1e300 ? std::set{1e300, -1e300} : values;
  values.insert(0);
  if (setting.quantity != Quantity::none || setting.key == "G") values.insert({1e25, 1e-25});
  // At their limits, these settings only need more time or memory.
  if (!std::regex_match(setting.key, std::regex("particles|grid|step_accuracy|gas.courant|cosmology.step")))
    values.insert({setting.range.min, setting.range.max});
  return values;
}

void try_extreme_values(const ExtremeTrial& trial, bool thoroughly) {
  Scene base = io::parse_scene("device = 'cpu'\n" + trial.scene, "");
  ASSERT_NO_THROW(start_simulation(base));
  for (const Setting& setting : settings_of(base)) {
    for (const double value :
         is_tried(setting, trial) ? extremes_of(setting, thoroughly) : std::set<double>()) {
      const std::string text =
          fmt::format("{}{}", value, std::holds_alternative<Vec3*>(setting.value) ? ",0" : "");
      SCOPED_TRACE(setting.key + " = " + text);
      try {
        Scene scene = base;
        assign(scene, setting.key, text);
        Simulation simulation = start_simulation(scene);
        follow_plan(simulation, {.steps = 1}, {}, Progress::unwatched());
        EXPECT_TRUE(std::isfinite(measure_energies(simulation).total()));
      } catch (const std::runtime_error& error) {
        // Setting a scene's only mass to zero leaves it empty. An error may name a key without its table's
        // prefix.
        EXPECT_THAT(error.what(),
                    testing::AnyOf(testing::HasSubstr(setting.key.substr(setting.key.rfind('.') + 1)),
                                   testing::HasSubstr("has no particles")));
      }
    }
  }
}

class ExtremeSettings : public testing::TestWithParam<ExtremeTrial> {};

TEST_P(ExtremeSettings, WorkOrAreRefusedByName) { try_extreme_values(GetParam(), GetParam().is_quick); }

// It takes half a minute: run it with --gtest_also_run_disabled_tests.
TEST_P(ExtremeSettings, DISABLED_AlsoAtZeroAndTheirLimits) { try_extreme_values(GetParam(), true); }

INSTANTIATE_TEST_SUITE_P(, ExtremeSettings, testing::ValuesIn(extreme_trials()),
                         [](const auto& each) { return each.param.name; });

TEST(ExtremeTrials, CoverEveryNumericSettingOfThePhysics) {
  Scene whole = io::parse_scene("galaxy = [{}]\nbody = [{}]\npotential = [{}]\nfile = [{}]", "");
  std::set<std::string> untried;
  for (const Setting& setting : settings_of(whole)) {
    if (is_numeric(setting) && setting.effect != Effect::redraws) untried.insert(setting.key);
  }
  for (const ExtremeTrial& trial : extreme_trials()) {
    Scene scene = io::parse_scene(trial.scene, "");
    for (const Setting& setting : settings_of(scene)) {
      if (setting.applies && is_tried(setting, trial)) untried.erase(setting.key);
    }
  }
  EXPECT_THAT(untried, testing::IsEmpty());
}

}  // namespace
}  // namespace sombrero::test
