// Each test loops over the table of particle fields, so a module's new field joins it without an edit.

#include "scene/fields.h"

#include "engine/timeline.h"
#include "particles/columns.h"
#include "sombrero/core/setting_text.h"
#include "sombrero/engine/loading.h"
#include "sombrero/engine/saving.h"
#include "studio/observer.h"
#include "support/particle_files.h"

namespace sombrero::test {
namespace {

class EveryField : public testing::Test {
 protected:
  static Simulation with_all_fields() {
    Particles particles = plummer_ball(50);
    for (const ParticleField& field : particle_fields()) {
      std::vector<double>& column = make_optional_column(particles, field.name);
      for (std::size_t i = 0; i < column.size(); ++i) column[i] = i % 2 == 0 ? 0.125 : 0.5;
    }
    Scene scene = scene_with(Method::direct, Device::cpu, 0.125);
    scene.units = UnitSystem::galactic;
    scene.own_softenings = true;
    return simulate(scene, particles);
  }

  void expect_all_fields(const Particles& found) {
    for (const ParticleField& field : particle_fields()) {
      EXPECT_THAT(
          found.optional_columns.at(std::string(field.name)),
          testing::Pointwise(testing::DoubleNear(1e-12), start.optional_columns.at(std::string(field.name))))
          << field.name;
    }
  }

  Simulation simulation = with_all_fields();
  const Particles start = simulation.snapshot().particles;
};

TEST_F(EveryField, IsSavedInTablesAndHdf5) {
  const Scratch scratch;
  for (const char* name : {"run.csv", "run.hdf5"}) {
    save_run(scratch.path(name), simulation, {});
    expect_all_fields(open_source(scratch.path(name)).particles->particles);
  }
}

TEST_F(EveryField, IsRestoredByRewinding) {
  Timeline timeline(1 << 20);
  timeline.keep(simulation, {});
  simulation.step();
  expect_all_fields(timeline.recall(0).first.particles);
}

TEST_F(EveryField, CanColourTheParticles) {
  for (const ParticleField& field : particle_fields()) {
    Scene scene = simulation.scene();
    assign(scene, "view.colour", field.name);
    EXPECT_EQ(text_of(find_setting(settings_of(scene), "view.colour")), field.name);
    if (scene.view.colour != Colouring::column) continue;  // density has its own estimate, for all particles
    studio::Observer observer({});
    observer.refresh(simulation, scene.view, 1);
    const render::Shading& shading = *observer.subject(simulation).shading;
    EXPECT_THAT(shading.scale.title, testing::StartsWith(std::string(field.name)));
    EXPECT_GT(shading.parts[1], shading.parts[0] + 0.3) << field.name;
  }
}

TEST(Fields, ConvertByTheirUnits) {
  Particles particles = on_x_axis({0}, {1});
  for (const char* name : {"metallicity", "birth_time", "u", "density", "eps"})
    make_optional_column(particles, name) = {1};
  convert_fields(particles, {.length = 2, .mass = 16, .speed = 3, .time = 5});
  EXPECT_EQ(particles.mass[0], 16);
  for (const auto& [name, value] :
       {std::pair("metallicity", 1), {"birth_time", 5}, {"u", 9}, {"density", 2}, {"eps", 2}})
    EXPECT_EQ(particles.optional_column(name)[0], value) << name;
  EXPECT_EQ(unit_label(find_field("density")->units, Scene()), "Msun/kpc^3");
  EXPECT_EQ(unit_label(find_field("u")->units, Scene()), "(km/s)^2");
}

}  // namespace
}  // namespace sombrero::test
