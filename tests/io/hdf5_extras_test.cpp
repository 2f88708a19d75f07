// A file's extra data must either be written out with the particles, or be reported as lost.

#include "io/hdf5/hdf5_node.h"
#include "sombrero/engine/loading.h"
#include "sombrero/engine/saving.h"
#include "sombrero/models/generate.h"
#include "support/hdf5_editor.h"
#include "support/particle_files.h"

namespace sombrero::test {
namespace {

using testing::ElementsAre;

class Hdf5Extras : public testing::Test {
 protected:
  /// Four gas particles, whose values are derived from their ids 1 to 4, and two types of dark matter.
  void SetUp() override {
    Hdf5Editor(input)
        .attribute("Header", "Time", {0.25})
        .attribute("Header", "Redshift", {3})
        .attribute("Header", "Flag_Sfr", {1})
        .attribute("Header", "Seed", {42})
        .attribute("Header", "MassTable", {1e-6, 1e-6, 8e-6})
        .attribute("Parameters", "Omega0", {0.3})
        .attribute("Parameters", "HubbleParam", {0.7})
        .dataset("Cells/Counts", {1}, {6})
        .dataset("PartType0/Coordinates", {4, 3}, {1, 0, 0, 2, 0, 0, 3, 0, 0, 4, 0, 0})
        .dataset("PartType0/ParticleIDs", {4}, {1, 2, 3, 4})
        .dataset("PartType0/InternalEnergy", {4}, {100, 200, 300, 400})
        .attribute("PartType0/InternalEnergy", "to_cgs", {1e10})
        .dataset("PartType0/Density", {4}, {5, 5, 5, 5})
        .dataset("PartType0/Field", {4, 2}, {1, -1, 2, -2, 3, -3, 4, -4}, H5T_IEEE_F32BE)
        .attribute("PartType0/Field", "a_scaling", {-2})
        .dataset("PartType0/Elements/Iron", {4}, {10, 20, 30, 40}, H5T_STD_I16LE)
        .dataset("PartType0/Short", {3}, {1, 2, 3})
        .dataset("PartType1/Coordinates", {1, 3}, {0, 5, 0})
        .dataset("PartType1/ParticleIDs", {1}, {5})
        .dataset("PartType1/Host", {1}, {}, H5T_STD_U64LE)
        .dataset("PartType2/Coordinates", {1, 3}, {0, 9, 0})
        .dataset("PartType2/ParticleIDs", {1}, {6})
        .dataset("PartType2/Host", {1}, {7}, H5T_STD_U64LE);
    const std::uint64_t beyond_double = UINT64_MAX;
    const hid_t file = H5Fopen(input.c_str(), H5F_ACC_RDWR, H5P_DEFAULT);
    const hid_t host = H5Dopen2(file, "PartType1/Host", H5P_DEFAULT);
    H5Dwrite(host, H5T_NATIVE_UINT64, H5S_ALL, H5S_ALL, H5P_DEFAULT, &beyond_double);
    for (const hid_t id : {host, file}) H5Idec_ref(id);
  }

  [[nodiscard]] io::Notes convert(const std::string& from,
                                  io::FileFormat format = io::FileFormat::hdf5) const {
    const io::ParticleFile file = read_path(from);
    return io::write_particles(output, format, file.scene, file.snapshot);
  }
  [[nodiscard]] Simulation start(std::int64_t particles = 6) const {
    Source source = open_source(input);
    source.scene.device = Device::cpu;
    source.scene.particles = particles;
    source.scene.cosmology.from_file = false;
    source.scene.gas.model = GasModel::off;
    return start_simulation(source);
  }
  [[nodiscard]] std::vector<double> written(const std::string& dataset) const {
    return Hdf5Editor(output).values_of(dataset);
  }

  Scratch scratch;
  std::string input = scratch.path("in.hdf5");
  std::string output = scratch.path("out.hdf5");
};

TEST_F(Hdf5Extras, RepeatedConversionKeepsDatasetsTypesAndAttributes) {
  const io::Notes notes = convert(input);
  EXPECT_THAT(notes, testing::AllOf(has_note("PartType0/Short, which has no row"),
                                    has_note("the datasets in /Cells")));
  const std::string once = io::read_file(output);
  std::ignore = convert(output);
  EXPECT_TRUE(io::read_file(output) == once);

  EXPECT_THAT(written("PartType0/InternalEnergy"), ElementsAre(100, 200, 300, 400));
  EXPECT_THAT(written("PartType0/Density"), ElementsAre(5, 5, 5, 5));
  EXPECT_THAT(written("PartType0/Field"), ElementsAre(1, -1, 2, -2, 3, -3, 4, -4));
  EXPECT_THAT(written("PartType0/Elements/Iron"), ElementsAre(10, 20, 30, 40));
  EXPECT_THAT(written("PartType1/OriginalType"), ElementsAre(1, 2));
  {
    const io::Hdf5Node root = io::Hdf5Node::open(output);
    EXPECT_THAT(root.at("PartType1").at("Host").read_all<std::vector<std::uint64_t>>(2),
                ElementsAre(UINT64_MAX, 7));
    EXPECT_EQ(root.at("PartType0").at("Field").number_type(), NumberType::f32);
  }
  const Hdf5Editor file(output);
  for (const auto& [name, value] :
       {std::pair("Redshift", 3.0), {"Omega0", 0.3}, {"HubbleParam", 0.7}, {"Flag_Sfr", 1}, {"Seed", 42}})
    EXPECT_EQ(file.value_of("Header", name), value) << name;
  EXPECT_EQ(file.value_of("Sombrero/Source/Parameters", "Omega0"), 0.3);
  EXPECT_EQ(file.value_of("PartType0/Field", "a_scaling"), -2);
  EXPECT_EQ(file.value_of("PartType0/InternalEnergy", "to_cgs"), 1e10);
  EXPECT_EQ(file.value_of("PartType0/Coordinates", "h-scale-exponent"), -1);
}

TEST_F(Hdf5Extras, ValuesFollowTheirParticlesThroughThinningAndAdding) {
  Simulation simulation = start(4);
  Particles more = read_path(input).snapshot.particles.select(std::array<std::size_t, 1>{0});
  more.position[0].z = 3;
  simulation.add(more);
  const io::Notes notes = save_run(output, simulation, {});
  EXPECT_THAT(notes, testing::AllOf(has_note("not reweighted"), has_note("get NaN, or 0 for integers")));

  const std::vector<double> ids = written("PartType0/ParticleIDs");
  ASSERT_THAT(ids.size(), testing::AllOf(testing::Gt(1U), testing::Lt(5U)));
  for (std::size_t i = 0; i + 1 < ids.size(); ++i) {
    EXPECT_EQ(written("PartType0/Elements/Iron").at(i), 10 * ids[i]);
    EXPECT_EQ(written("PartType0/Field").at(2 * i + 1), -ids[i]);
    EXPECT_EQ(written("PartType0/InternalEnergy").at(i), 100 * ids[i]);
  }
  EXPECT_EQ(written("PartType0/Elements/Iron").back(), 0);
  EXPECT_TRUE(std::isnan(written("PartType0/Field").back()));
}

TEST_F(Hdf5Extras, PositionDependentDatasetsAreDroppedAfterAStepAndResumingIsExact) {
  Simulation whole = start();
  whole.step();
  EXPECT_THAT(save_run(output, whole, {}),
              testing::AllOf(has_note("no longer hold, and are left out: Density"),
                             has_note("have not evolved: Elements/Iron, Field and Host"),
                             has_note("input's redshift")));
  EXPECT_THAT(written("PartType0/Density"), testing::IsEmpty());
  EXPECT_THAT(written("PartType0/Elements/Iron"), ElementsAre(10, 20, 30, 40));

  Simulation resumed = start_simulation(open_source(output));
  whole.step();
  resumed.step();
  save_run(output, whole, {});
  const std::string expected = io::read_file(output);
  save_run(output, resumed, {});
  EXPECT_TRUE(io::read_file(output) == expected);
}

TEST_F(Hdf5Extras, OtherFormatsNameWhatTheyLack) {
  for (const io::FileFormat format : {io::FileFormat::gadget, io::FileFormat::tipsy, io::FileFormat::table}) {
    const io::Notes notes = convert(input, format);
    EXPECT_THAT(notes, testing::AllOf(has_note("PartType0/Short"), has_note("/Parameters")));
    EXPECT_EQ(testing::Value(notes, has_note("Elements/Iron, Field, Host")), format != io::FileFormat::table);
    EXPECT_THAT(notes, testing::Not(has_note("Redshift = 3")));
    EXPECT_THAT(notes, testing::Not(has_note("the column u ")));
  }
}

TEST_F(Hdf5Extras, ATableHasThemAsColumnsWhileTheyAreValid) {
  std::ignore = convert(input, io::FileFormat::table);
  const std::string text = io::read_file(output);
  for (const char* part :
       {",vz,u,density,input_Elements_Iron,input_Field_0,input_Field_1,input_Host,input_OriginalType\n",
        ",200,5,20,2,-2,nan,0\n", ",nan,18446744073709551615,1\n"})
    EXPECT_THAT(text, testing::HasSubstr(part));
  EXPECT_EQ(read_path(output).snapshot.particles.position, read_path(input).snapshot.particles.position);
  std::ignore = convert(output);
  EXPECT_EQ(Hdf5Editor(output).value_of("Header", "Redshift"), 3);

  Simulation simulation = start();
  simulation.step();
  EXPECT_THAT(save_run(scratch.path("later.csv"), simulation, {}),
              has_note("lacks the input's datasets Density"));
  EXPECT_THAT(io::read_file(scratch.path("later.csv")), testing::HasSubstr(",u,input_Elements_Iron,"));
}

TEST_F(Hdf5Extras, SnapshotsHavePotentialSofteningAndNamedLabels) {
  Scene scene = scene_with(Method::direct, Device::cpu, 3);
  scene.field = {2, 0, 0};
  Particles particles = on_x_axis({0, 4}, {5, 10});
  particles.component = {Component::tracer, Component::disc};
  particles.galaxy = {0, 1};
  Simulation simulation = simulate(scene, particles);
  save_run(output, simulation, {});
  for (int copy = 0; copy < 2; ++copy) {
    EXPECT_THAT(written("PartType4/Potential"),
                ElementsAre(testing::DoubleNear(-2, 1e-5), testing::DoubleNear(-9, 1e-5)));
    EXPECT_THAT(written("PartType4/Softening"), ElementsAre(3, 3));
    EXPECT_THAT(written("PartType4/Component"), ElementsAre(7, 1));
    EXPECT_THAT(written("PartType4/Galaxy"), ElementsAre(0, 1));
    EXPECT_THAT(convert(output), testing::IsEmpty());
  }
  std::vector<std::string> unread;
  const CarriedAttributes labels =
      io::Hdf5Node::open(output).at("PartType4").at("Component").attributes(unread);
  EXPECT_EQ(std::ranges::find(labels, "Names", &CarriedAttribute::name)->texts.at(7), "tracer");

  io::ParticleFile softer = read_path(output);
  softer.scene.softening = 9;
  io::write_particles(output, io::FileFormat::hdf5, softer.scene, softer.snapshot);
  EXPECT_THAT(written("PartType4/Potential"), testing::IsEmpty());
  EXPECT_THAT(written("PartType4/Softening"), ElementsAre(9, 9));
}

TEST_F(Hdf5Extras, AnInterruptedEvaluationIsNotStartedAgainForThePotentials) {
  Simulation simulation = simulate(scene_with(Method::tree, Device::cpu, 0.1), plummer_ball(500));
  Progress cancelled;
  cancelled.cancel();
  EXPECT_THROW(simulation.forces(cancelled), Cancelled);
  EXPECT_THAT(save_run(output, simulation, {}), has_note("potentials are left out"));
  simulation.step();
  EXPECT_THAT(save_run(output, simulation, {}), testing::IsEmpty());
}

TEST_F(Hdf5Extras, StarsTogetherAreOneTypeAndASavedRunStillKnowsThem) {
  const Scene scene = preset("antennae", 240);
  const Snapshot snapshot = generate(scene);
  const auto count = [](const Particles& particles, Component kind) {
    return std::ranges::count(particles.component, kind);
  };
  const auto stars = count(snapshot.particles, Component::disc) + count(snapshot.particles, Component::bulge);
  ASSERT_GT(stars, 0);

  io::write_particles(output, io::FileFormat::hdf5, scene, snapshot, {.stars_together = true});
  EXPECT_EQ(std::ssize(written("PartType4/Masses")), stars);
  EXPECT_TRUE(are_identical(read_path(output).snapshot.particles, snapshot.particles));

  EXPECT_THAT(io::write_particles(output, io::FileFormat::gadget, scene, snapshot, {.stars_together = true}),
              has_note("which galaxy each particle is from, nor which are disc or bulge"));
  EXPECT_EQ(count(read_path(output).snapshot.particles, Component::star), stars);
}

}  // namespace
}  // namespace sombrero::test
