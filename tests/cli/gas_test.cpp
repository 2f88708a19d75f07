// Gas in saved runs, other formats and the log.

#include "io/hdf5/hdf5_node.h"
#include "sombrero/io/particle_file.h"
#include "support/commands.h"

namespace sombrero::test {
namespace {

class GasCommands : public Commands {
 protected:
  [[nodiscard]] io::ParticleFile read(const std::string& name) const {
    return io::read_particles(io::InputFile(scratch.path(name)), "");
  }
  void succeed(const std::string& line) const { std::ignore = report(line); }

  const std::string burst = "run spiral-gas --particles 3000 --method tree --set gas.efficiency=1 ";
};

TEST_F(GasCommands, ResumesExactlyThroughBirthsAndSupernovae) {
  succeed(burst + "--steps 12 --output @whole.csv");
  succeed(burst + "--steps 4 --output @part.hdf5");
  succeed("run @part.hdf5 --steps 8 --output @resumed.csv");
  EXPECT_TRUE(text_of("whole.csv") == text_of("resumed.csv"));
  EXPECT_GT(std::ranges::count(read("whole.csv").snapshot.particles.component, Component::star), 20);
}

TEST_F(GasCommands, EveryFormatKeepsItInItsOwnUnits) {
  succeed(burst + "--steps 4 --output @run.hdf5");
  // Means that no unit of mass changes: the energy, the volume and the time of birth in kpc / (km/s).
  const auto means_in = [&](const std::string& name) {
    const io::ParticleFile file = read(name);
    const Particles& all = file.snapshot.particles;
    Vec3 sum(0);
    for (std::size_t i = 0; i < all.size(); ++i) {
      if (all.component[i] == Component::gas)
        sum += Vec3(all.optional_column("u")[i], all.mass[i] / all.optional_column("density")[i], 0);
      sum.z += std::fmax(all.optional_column("birth_time")[i], 0) * units_of(file.scene.units).time_unit;
    }
    return sum;
  };
  const Vec3 expected = means_in("run.hdf5");
  for (const std::string name : {"out.gadget", "out.tipsy", "out.csv"}) {
    succeed("convert @run.hdf5 @" + name);
    EXPECT_EQ(read(name).scene.gas.model, GasModel::galactic) << name;
    EXPECT_LT(largest_coordinate(means_in(name) / expected - 1.0), 1e-3) << name;
  }
  const io::Hdf5Node root = io::Hdf5Node::open(scratch.path("run.hdf5"));
  const auto first = [&](std::string_view type, std::string_view name) {
    return root.at(type).at(name).read_all<std::vector<double>>(3000).back();
  };
  EXPECT_NEAR(4 * kPi / 3 * std::pow(first("PartType0", "SmoothingLength"), 3) *
                  first("PartType0", "Density") / first("PartType0", "Masses"),
              64, 2);
  EXPECT_NEAR(first("PartType4", "BirthTime") / first("PartType4", "StellarFormationTime"), 977.8, 0.1);
}

TEST_F(GasCommands, TipsyKeepsItsEnergyWithoutUnits) {
  std::ignore = scratch.write("in.csv", "mass,x,y,z,u,component\n1,0,0,0,3,gas\n1,1,0,0,5,gas\n");
  succeed("convert @in.csv --set gas.model=adiabatic --set gas.gamma=1.5 @out.tipsy");
  EXPECT_THAT(read("out.tipsy").snapshot.particles.optional_columns.at("u"), testing::ElementsAre(3, 5));
}

TEST_F(GasCommands, TheLogKeepsItsColumnsAsStarsAreBorn) {
  succeed(burst + "--steps 4 --log @log.csv");
  std::istringstream log(text_of("log.csv"));
  std::string header, row;
  std::getline(log, header);
  EXPECT_THAT(header, testing::EndsWith("thermal_energy,gas_mass,star_formation_rate"));
  while (std::getline(log, row)) EXPECT_EQ(std::ranges::count(row, ','), std::ranges::count(header, ','));
}

TEST_F(GasCommands, Gadget4GetsItsGammaOrARefusal) {
  const std::string convert =
      "convert spiral-gas --particles 500 --set galaxy.halo.mode=live --gadget4 --until 9 @g.hdf5 ";
  EXPECT_THAT(run(convert + "--set gas.gamma=1.4").err, testing::HasSubstr("it will not cool"));
  EXPECT_THAT(text_of("g.config"), testing::HasSubstr("GAMMA=1.4"));
  EXPECT_THAT(run(convert + "--set gas.model=isothermal").err,
              testing::HasSubstr("cannot go on with isothermal gas"));
}

}  // namespace
}  // namespace sombrero::test
