#include "io/binary_extras.h"
#include "io/gadget/gadget4_setup.h"
#include "particles/columns.h"
#include "scene/fields.h"
#include "support/particle_files.h"

namespace sombrero::test {
namespace {

using testing::ElementsAre;

/// One gas particle and one star with individual masses, and two halo particles with a mass in the header.
struct Gadget {
  Packer pack;
  bool labelled = false;
  bool is_double = false;
  bool long_ids = false;
  bool gadget4 = false;
  std::uint32_t halo_count = 2;
  double time = 1.5;
  double redshift = 0;
  double box = 0;
  std::int32_t files = 0;
  std::vector<double> positions = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11};
  std::vector<double> masses = {0.25, 4};
  std::string after_header;
  std::string before_masses;

  [[nodiscard]] std::string record(const std::string& label, const std::string& contents) const {
    const auto size = static_cast<std::uint32_t>(contents.size());
    return (labelled ? pack.of({8}) + label + pack.of({size + 8, 8U}) : "") + pack.of({size}) + contents +
           pack.of({size});
  }

  [[nodiscard]] std::string header() const {
    const std::string table = pack.of<double>({0, 0.5, 0, 0, 0, 0, time, redshift});
    if (gadget4) {
      const std::string counts = pack.of<std::uint64_t>({1, halo_count, 0, 0, 1, 0});
      return counts + counts + table + pack.of({box}) + pack.of({files}) + std::string(20, '\0');
    }
    std::string bytes = pack.of<std::uint32_t>({1, halo_count, 0, 0, 1, 0}) + table + std::string(36, '\0') +
                        pack.of({files}) + pack.of({box});
    bytes.resize(168);
    bytes.resize(256, '\xE4');  // junk in the high words, as real files have
    return bytes;
  }

  [[nodiscard]] std::string bytes() const {
    return record("HEAD", header()) + after_header + record("POS ", pack.reals(is_double, positions)) +
           record("VEL ", pack.reals(is_double, {1, 0, 0, 0, 2, 0, 0, 0, 3, -4, 0, 0})) +
           record("ID  ", long_ids ? pack.of<std::uint64_t>({7, 3, 0, 1ULL << 40})
                                   : pack.of<std::uint32_t>({7, 3, 0, 4'000'000'000})) +
           before_masses + record("MASS", pack.reals(is_double, masses));
  }
};

void expect_the_four(const Gadget& gadget, const std::string& bytes) {
  const io::ParticleFile file = read_bytes(bytes);
  const Particles& particles = file.snapshot.particles;
  EXPECT_THAT(particles.mass, ElementsAre(0.25, 0.5, 0.5, 4));
  EXPECT_THAT(particles.id, ElementsAre(7, 3, 0, gadget.long_ids ? 1LL << 40 : 4'000'000'000));
  EXPECT_THAT(particles.component,
              ElementsAre(Component::gas, Component::halo, Component::halo, Component::star));
  EXPECT_EQ(particles.position[2], Vec3(6, 7, 8));
  EXPECT_EQ(particles.velocity[3], Vec3(-4, 0, 0));
  EXPECT_EQ(file.snapshot.time, 1.5);
  EXPECT_EQ(file.scene.gravity(), 43007.1);
  EXPECT_THAT(file.notes, ElementsAre(testing::HasSubstr("GADGET's are assumed")));
  EXPECT_THAT(file.warnings, testing::IsEmpty());
}

TEST(GadgetFile, EveryFormatByteOrderAndPrecisionGivesTheSameParticles) {
  for (int choice = 0; choice < 32; ++choice) {
    SCOPED_TRACE(choice);
    const auto bit = [&](int index) { return (choice >> index & 1) != 0; };
    const Gadget gadget{{bit(0)}, bit(1), bit(2), bit(3), bit(4)};
    expect_the_four(gadget, gadget.bytes() + gadget.record("U   ", gadget.pack.reals(gadget.is_double, {9})));
  }
}

TEST(GadgetFile, ExtraBlocksAreSkipped) {
  Gadget labelled{.labelled = true};
  labelled.after_header = labelled.record("INFO", std::string(48, 'x'));
  labelled.before_masses = labelled.record("AGE ", std::string(8, 'x'));
  expect_the_four(labelled, labelled.bytes());

  Gadget gizmo;
  gizmo.after_header = gizmo.record("", std::string(256, 'x'));
  gizmo.before_masses =
      gizmo.record("", gizmo.pack.of({0, 0, 5, 0})) + gizmo.record("", gizmo.pack.of({0, 0, 1, 0}));
  expect_the_four(gizmo, gizmo.bytes());
}

TEST(GadgetFile, ACosmologicalBoxIsPeriodicOnlyIfTheParticlesFillIt) {
  const io::ParticleFile whole = read_bytes(Gadget{.time = 0.25, .redshift = 3, .box = 10}.bytes());
  EXPECT_TRUE(whole.scene.cosmology.from_file);
  EXPECT_EQ(whole.scene.periodic, 10);
  const io::ParticleFile cut_out = read_bytes(Gadget{.box = 1000}.bytes());
  EXPECT_THAT(cut_out.notes,
              testing::AllOf(has_note("--periodic 1000"), testing::Not(has_note("expansion"))));
  EXPECT_EQ(cut_out.scene.periodic, 0);
}

TEST(GadgetFile, AnyPartOpensThemAll) {
  const Scratch scratch;
  const std::string first = scratch.write("snap.0", Gadget{.files = 2}.bytes());
  EXPECT_THAT([&] { read_path(first); }, throws_input_error("snap.1 is missing"));
  const std::string second = scratch.write("snap.1", Gadget{.files = 2, .masses = {8, 9}}.bytes());
  EXPECT_THAT(read_path(second).snapshot.particles.mass, ElementsAre(0.25, 0.5, 0.5, 4, 8, 0.5, 0.5, 9));
  EXPECT_THAT(read_path(scratch.write("cut", Gadget{.files = 2}.bytes())).notes, has_note("read alone"));
  const std::string unrelated = scratch.write("snap.1", Gadget{.time = 2, .files = 2}.bytes());
  EXPECT_THAT([&] { read_path(first); }, throws_input_error(unrelated + ": it is one of 2 parts at time 2"));
}

TEST(GadgetFile, TruncationAtAnyByteIsRefused) {
  for (const bool labelled : {false, true}) {
    const std::string bytes = Gadget{.labelled = labelled}.bytes();
    for (std::size_t size = 4; size < bytes.size(); ++size)
      EXPECT_THAT([&] { read_bytes(bytes.substr(0, size)); }, throws_input_error("snap: it is cut short"))
          << size;
  }
}

TEST(GadgetFile, ErrorsGiveTheirLocation) {
  Gadget not_finite;
  not_finite.positions[7] = NAN;
  std::string damaged = Gadget().bytes();
  damaged[264 + 4 + 48] = 1;
  const std::vector<std::pair<std::string, std::string>> cases = {
      {Gadget{.halo_count = 2'000'000'000}.bytes(),
       "2000000000 particles of type 1, which 416 bytes cannot hold"},
      {Gadget{.halo_count = 3}.bytes(),
       "the POS block at byte 264 has 48 bytes, but the header's 5 particles need 60 or 120"},
      {not_finite.bytes(), "snap: type 1, row 1 (counting from 0): the position is (6, nan, 8)"},
      {Gadget{.masses = {1, -2}}.bytes(), "type 4, row 0 (counting from 0): the mass is -2"},
      {Gadget{.time = NAN}.bytes(), "time is nan"},
      {damaged, "record at byte 264 opens with length 48 and closes with 1"},
      {Gadget().record("", std::string(256, '\0')), "no particles"}};
  for (const auto& refused : cases)
    EXPECT_THAT([&] { read_bytes(refused.first); }, throws_input_error(refused.second));
}

/// Format 1, with any header and any blocks after the ids. The particles are spread through a cube.
struct PlainGadget {
  std::array<std::uint32_t, 6> counts = {0, 8};
  std::array<std::uint32_t, 6> totals = {};
  std::array<double, 6> table = {0, 0.5};
  double side = 100;
  double redshift = 0;
  double omega = 0;
  std::int32_t has_ages_and_metals = 0;
  std::size_t rows = 8;
  std::vector<std::string> blocks = {};

  [[nodiscard]] std::string bytes() const {
    const auto raw = [](const auto& values) {
      return std::string(reinterpret_cast<const char*>(values.data()), sizeof(values));
    };
    const Packer pack;
    const Gadget frame;
    std::string header = raw(counts) + raw(table) + pack.of({1 / (1 + redshift), redshift}) +
                         pack.of({0, 0}) + raw(totals) + pack.of({0, 1}) +
                         pack.of({omega > 0 ? side : 0, omega, omega > 0 ? 1 - omega : 0, 0.7}) +
                         pack.of({has_ages_and_metals, has_ages_and_metals});
    header.resize(256);
    std::vector<double> positions;
    std::string ids;
    for (std::size_t i = 0; i < rows; ++i) {
      const double x = side * (static_cast<double>(i) + 0.3) / static_cast<double>(rows);
      positions.insert(positions.end(), {x, side - x, side / 3});
      ids += pack.of({static_cast<std::uint32_t>(i + 1)});
    }
    const std::string vectors = frame.record("", pack.reals(false, positions));
    std::string all = frame.record("", header) + vectors + vectors + frame.record("", ids);
    for (const std::string& block : blocks) all += frame.record("", block);
    return all;
  }
};

std::string singles(const std::vector<double>& values) { return Packer().reals(false, values); }

TEST(GadgetFile, ListedMassesOverrideAnOutdatedTable) {
  const std::vector<double> listed = {1, 2, 3, 4, 1, 2, 3, 4};
  for (const PlainGadget& stale :
       {PlainGadget{.blocks = {singles(listed)}},
        PlainGadget{.counts = {0, 5, 3}, .blocks = {singles(listed)}},
        PlainGadget{.counts = {2, 6}, .table = {900, 900}, .blocks = {singles(listed), singles({7, 7})}}}) {
    const io::ParticleFile file = read_bytes(stale.bytes());
    EXPECT_EQ(file.snapshot.particles.mass, listed);
    EXPECT_THAT(file.warnings, has_note("differ from those in the header"));
  }
  const io::ParticleFile repeated = read_bytes(PlainGadget{.blocks = {singles(std::vector(8, 0.5))}}.bytes());
  EXPECT_THAT(repeated.warnings, testing::IsEmpty());
  EXPECT_THAT(repeated.snapshot.extras->left_behind, testing::IsEmpty());
}

TEST(GadgetFile, PotentialsAndEnergiesAreNotTakenForMasses) {
  const io::ParticleFile potentials =
      read_bytes(PlainGadget{.blocks = {singles(std::vector(8, -0.6))}}.bytes());
  EXPECT_THAT(potentials.snapshot.particles.mass, testing::Each(0.5));
  EXPECT_THAT(potentials.warnings, testing::IsEmpty());
  EXPECT_THAT(potentials.snapshot.extras->left_behind,
              ElementsAre("the unlabelled block 4 after the header"));
  for (const double energy : {2.0, 1000.0}) {
    const io::ParticleFile gas = read_bytes(
        PlainGadget{.counts = {8}, .table = {0.5}, .blocks = {singles(std::vector(8, energy))}}.bytes());
    EXPECT_THAT(gas.snapshot.particles.mass, testing::Each(0.5));
    EXPECT_EQ(gas.snapshot.particles.optional_column("u")[7], energy);
    EXPECT_EQ(testing::Value(gas.warnings, has_note("could hold the particles' masses")), energy == 2);
  }
}

TEST(GadgetFile, AnAmbiguousBlockGivesAWarning) {
  const io::ParticleFile doubles =
      read_bytes(PlainGadget{.counts = {0, 4, 4}, .blocks = {Packer().reals(true, {1, 2, 3, 4})}}.bytes());
  EXPECT_THAT(doubles.snapshot.particles.mass, ElementsAre(0.5, 0.5, 0.5, 0.5, 1, 2, 3, 4));
  EXPECT_THAT(doubles.warnings, has_note("fits two readings"));
  const io::ParticleFile floats =
      read_bytes(PlainGadget{.counts = {0, 4, 4}, .blocks = {singles({1, 1, 1, 1, 5, 6, 7, 8})}}.bytes());
  EXPECT_THAT(floats.snapshot.particles.mass, ElementsAre(1, 1, 1, 1, 5, 6, 7, 8));
  EXPECT_THAT(floats.warnings, has_note("fits two readings"));
  EXPECT_THAT(read_bytes(PlainGadget{.rows = 16}.bytes()).warnings,
              has_note("look like 16 in single precision"));
}

TEST(GadgetFile, TotalsThatDisagreeWithTheCountsAreWarnedOf) {
  EXPECT_THAT(read_bytes(PlainGadget{.totals = {0, 16}}.bytes()).warnings,
              ElementsAre(testing::HasSubstr("a total of 16 particles of type 1, but 8 were read")));
  EXPECT_THAT(read_bytes(PlainGadget{.totals = {0, 8}}.bytes()).warnings, testing::IsEmpty());
}

TEST(GadgetFile, IntegerPositionsSpanTheBox) {
  const Gadget gadget{.labelled = true, .box = 16};
  std::string bytes = gadget.bytes();
  const std::size_t label = bytes.find("POS ");
  bytes.replace(label, 4, "IPOS").replace(label + 16, 12, gadget.pack.of({1U << 31, 1U << 30, 3U << 30}));
  EXPECT_EQ(read_bytes(bytes).snapshot.particles.position[0], Vec3(8, 4, 12));
}

io::ParticleFile through_gadget(const io::ParticleFile& file, io::Notes& notes) {
  const Scratch scratch;
  notes = io::write_particles(scratch.path("copy"), io::FileFormat::gadget, file.scene, file.snapshot);
  return read_path(scratch.path("copy"));
}

TEST(GadgetFile, ABoxInMegaparsecsKeepsItsGravityMassesAndCosmology) {
  const double mass = 0.3 * 27.7519737 * 1e6 / 8;
  io::ParticleFile file = read_bytes(PlainGadget{.table = {0, mass}, .redshift = 49, .omega = 0.3}.bytes());
  io::Notes notes;
  const io::ParticleFile copy = through_gadget(file, notes);
  EXPECT_THAT(notes, testing::IsEmpty());
  EXPECT_NEAR(copy.scene.gravity(), 43.0071, 1e-6);
  EXPECT_EQ(copy.snapshot.particles.mass[0], mass);
  for (const auto& [name, value] :
       {std::pair("Redshift", 49.0), {"Omega0", 0.3}, {"OmegaLambda", 0.7}, {"HubbleParam", 0.7}})
    EXPECT_EQ(carried_value(copy.snapshot, name), value) << name;

  file.scene.gravitational_constant = 43007.1;
  EXPECT_EQ(through_gadget(file, notes).scene.gravity(), 43007.1);
  EXPECT_THAT(notes, has_note("Omega0 is not written"));
}

TEST(GadgetFile, TheGasAndTheStarsKeepTheirOtherBlocks) {
  io::ParticleFile file = read_bytes(PlainGadget{
      .counts = {2, 4, 0, 0, 2},
      .table = {1, 1, 0, 0, 1},
      .has_ages_and_metals = 1,
      .blocks = {singles({10, 11}), singles({20, 21}), singles({30, 31}), singles({3, 4}),
                 singles({0.5, 0.25, 0.125,
                          1})}}.bytes());
  const auto value = [](const io::ParticleFile& in, const char* name, std::size_t i) {
    return io::CarriedValues(name, in.scene, in.snapshot, 1)[i];
  };
  io::Notes notes;
  for (const io::ParticleFile& read : {file, through_gadget(file, notes)}) {
    EXPECT_EQ(read.snapshot.particles.optional_column("u")[1], 11);
    EXPECT_EQ(value(read, "Density", 1), 21);
    EXPECT_EQ(value(read, "SmoothingLength", 0), 30);
    EXPECT_EQ(read.snapshot.particles.optional_column("birth_time")[7], 4);
    EXPECT_EQ(value(read, "Metallicity", 1), 0.25);
    EXPECT_EQ(value(read, "Metallicity", 6), 0.125);
  }
  EXPECT_THAT(notes, ElementsAre(testing::HasSubstr("last blocks are RHO, HSML, AGE, Z")));

  file.snapshot.time += 1;
  drop_derived_fields(file.snapshot.particles);
  make_optional_column(file.snapshot.particles, "metallicity")[3] = 0.5;
  const io::ParticleFile moved = through_gadget(file, notes);
  EXPECT_EQ(value(moved, "Density", 1), 0);
  EXPECT_EQ(value(moved, "Metallicity", 7), 1);
  EXPECT_THAT(notes,
              testing::AllOf(has_note("Density"), has_note("metallicity is not written for the halo")));
}

TEST(GadgetFile, BlocksThatAreNotReadAreNamedWhenItIsWritten) {
  const Gadget gadget{.labelled = true};
  const io::ParticleFile file = read_bytes(gadget.bytes() + gadget.record("BHMA", singles({1})) +
                                           gadget.record("Z   ", singles({0.5, 0.25})));
  EXPECT_EQ(file.snapshot.particles.optional_column("metallicity")[3], 0.25);
  io::Notes notes;
  through_gadget(file, notes);
  EXPECT_THAT(notes, has_note("the block BHMA"));
}

TEST(Gadget4Setup, WarnsOfCoincidentParticlesAsksForDoublesAndKeepsEdits) {
  const Scratch scratch;
  const auto set_up = [&](const std::vector<double>& positions) {
    const Snapshot snapshot{on_x_axis(positions, std::vector(positions.size(), 1.0))};
    return io::Gadget4Setup(scratch.path("ics.hdf5"), {.softening = 1}, snapshot, 10);
  };
  EXPECT_THAT(set_up({2, 1, 2, 2, 2}).warnings,
              ElementsAre(testing::HasSubstr("4 particles coincide at (2, 0, 0)")));
  const io::Gadget4Setup first = set_up({2, 1, 2, 2});
  EXPECT_THAT(first.warnings, testing::IsEmpty());
  EXPECT_THAT(first.config, testing::HasSubstr("\nOUTPUT_IN_DOUBLEPRECISION\n"));

  io::write_file(first.config_path, first.config);
  io::write_file(first.parameters_path, "MaxMemSize 9\n" + first.parameters);
  const io::Gadget4Setup second = set_up({1, 2});
  EXPECT_EQ(second.config_path, scratch.path("ics.config"));
  EXPECT_EQ(second.parameters_path, scratch.path("ics-2.param"));
  EXPECT_THAT(second.notes, has_note("it is kept"));
}

}  // namespace
}  // namespace sombrero::test
