#include "support/particle_files.h"

namespace sombrero::test {
namespace {

using testing::ElementsAre;

/// One gas particle and one star with masses of their own, and two of the halo with a mass in the header.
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
  EXPECT_THAT(file.notes, ElementsAre(testing::HasSubstr("collisionless")));
}

TEST(GadgetFile, EveryFormatByteOrderAndPrecisionGivesTheSameParticles) {
  for (int choice = 0; choice < 32; ++choice) {
    SCOPED_TRACE(choice);
    const auto bit = [&](int place) { return (choice >> place & 1) != 0; };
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
  EXPECT_THAT(whole.notes, has_note("without expansion"));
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
  const std::string stranger = scratch.write("snap.1", Gadget{.time = 2, .files = 2}.bytes());
  EXPECT_THAT([&] { read_path(first); }, throws_input_error(stranger + ": it is one of 2 parts at time 2"));
}

TEST(GadgetFile, ACutAtAnyByteIsRefused) {
  for (const bool labelled : {false, true}) {
    const std::string bytes = Gadget{.labelled = labelled}.bytes();
    for (std::size_t size = 4; size < bytes.size(); ++size)
      EXPECT_THAT([&] { read_bytes(bytes.substr(0, size)); }, throws_input_error("snap: it is cut short"))
          << size;
  }
}

TEST(GadgetFile, FaultsAreNamedWithTheirPlace) {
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

}  // namespace
}  // namespace sombrero::test
