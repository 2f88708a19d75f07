#include <sys/resource.h>

#include <csignal>
#include <map>

#include "sombrero/core/random.h"
#include "support/particle_files.h"

namespace sombrero::test {
namespace {

using io::FileFormat;

/// Any count, scale, offset from the origin, mix of components, and ids that are unique but unsorted.
Snapshot random_snapshot(Random& random) {
  const double size = std::pow(10, random.uniform(-45, 45));
  const double mass = std::pow(10, random.uniform(-45, 45));
  const Vec3 centre = random.uniform() < 0.3 ? Vec3(1e6 * size) : Vec3(0);
  const bool equal_masses = random.uniform() < 0.5;
  const std::size_t kinds = 1 + random.bits() % kComponentNames.size();
  const std::int64_t id_step = random.uniform() < 0.5 ? 1 : -(1LL << 40);
  Snapshot snapshot{.time = random.uniform(-5, 500)};
  for (std::int64_t i = 0, count = 1 + static_cast<int>(random.bits() % 200); i < count; ++i) {
    snapshot.particles.add(equal_masses ? mass : (i % 7 == 3 ? 0 : mass * random.uniform(0.1, 1)),
                           centre + size * random.direction(3), random.direction(3),
                           static_cast<Component>(random.bits() % kinds));
    snapshot.particles.id.back() = (i * 97 % 211) * id_step;
  }
  return snapshot;
}

class RoundTrip : public testing::TestWithParam<FileFormat> {
 protected:
  [[nodiscard]] io::Notes write(const Scene& scene, const Snapshot& snapshot) const {
    return io::write_particles(path, GetParam(), scene, snapshot);
  }
  [[nodiscard]] static bool is_exact() {
    return GetParam() == FileFormat::hdf5 || GetParam() == FileFormat::table;
  }

  Scratch scratch;
  std::string path = scratch.path("no ending");
};

TEST_P(RoundTrip, RandomParticlesKeepTheirIdsAndDynamics) {
  Random random(6);
  for (int trial = 0; trial < 40; ++trial) {
    SCOPED_TRACE(trial);
    Scene scene{.units = static_cast<UnitSystem>(trial % 3)};
    if (trial % 4 == 0) scene.gravitational_constant = 6.674e-11;
    const Snapshot written = random_snapshot(random);
    const Particles& before = written.particles;
    const io::Notes notes = write(scene, written);
    const io::ParticleFile file = read_path(path);
    const Particles& after = file.snapshot.particles;
    ASSERT_EQ(file.format, GetParam());
    ASSERT_EQ(after.size(), before.size());
    EXPECT_DOUBLE_EQ(file.snapshot.time * units_of(file.scene.units).time_unit,
                     written.time * units_of(scene.units).time_unit);
    EXPECT_EQ(testing::Value(notes, has_note("masses are multiplied")),
              file.scene.gravity() != scene.gravity());
    if (is_exact()) {
      EXPECT_TRUE(are_identical(after, before));
      EXPECT_EQ(file.scene.gravity(), scene.gravity());
      continue;
    }
    std::map<std::int64_t, std::size_t> index_of_id;
    for (std::size_t j = 0; j < after.size(); ++j) index_of_id[after.id[j]] = j;
    const double size = before.size() > 1 ? glm::distance(before.position[0], before.position[1])
                                          : glm::length(before.position[0]);
    for (std::size_t i = 0; i < before.size(); ++i) {
      const std::size_t j = index_of_id.at(before.id[i]);
      const double gm = scene.gravity() * before.mass[i];
      ASSERT_NEAR(file.scene.gravity() * after.mass[j], gm, 1e-7 * gm);
      ASSERT_LE(glm::distance(after.position[j], before.position[i]), 1e-5 * size);
      ASSERT_LE(glm::distance(after.velocity[j], before.velocity[i]), 1e-7);
      ASSERT_EQ(after.component[j] == Component::halo, before.component[i] == Component::halo);
    }
  }
}

TEST_P(RoundTrip, RepeatedIdsAreKeptOrRenumberedWithANote) {
  Snapshot snapshot{on_x_axis({1, 2, 3}, {1, 1, 1})};
  snapshot.particles.id = {-1, -1, -1};
  EXPECT_EQ(testing::Value(write({}, snapshot), has_note("the id -1 repeats")),
            GetParam() != FileFormat::table);
  EXPECT_EQ(read_path(path).snapshot.particles.id,
            (is_exact() ? snapshot.particles.id : std::vector<std::int64_t>{1, 2, 3}));
}

TEST_P(RoundTrip, AFullDiskAtAnyPointIsAnErrorAndLeavesTheOldFile) {
  const Snapshot snapshot{plummer_ball(500)};
  std::ignore = write({}, snapshot);
  const std::string old = io::read_file(path);
  const auto entries = [&] {
    return std::distance(std::filesystem::directory_iterator(scratch.path("")), {});
  };
  const auto entries_before = entries();

  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  for (std::size_t part = 0; part <= 16; ++part) {
    const rlimit tight{(old.size() - 1) * part / 16, usual.rlim_max};
    std::string message;
    setrlimit(RLIMIT_FSIZE, &tight);
    try {
      std::ignore = write({}, snapshot);
    } catch (const Failure& failure) {
      message = failure.what();
    }
    setrlimit(RLIMIT_FSIZE, &usual);
    EXPECT_THAT(message, testing::HasSubstr("writing failed: File too large")) << part;
    EXPECT_TRUE(io::read_file(path) == old);
    EXPECT_EQ(entries(), entries_before);
  }
  std::signal(SIGXFSZ, handler);
  std::ignore = write({}, Snapshot{plummer_ball(9)});
  EXPECT_EQ(read_path(path).snapshot.particles.size(), 9U);
}

constexpr std::array kFormatNames = {"table", "hdf5", "gadget", "tipsy"};
INSTANTIATE_TEST_SUITE_P(As, RoundTrip,
                         testing::Values(FileFormat::table, FileFormat::hdf5, FileFormat::gadget,
                                         FileFormat::tipsy),
                         [](const auto& test) { return kFormatNames[test.index]; });

TEST(OutputFile, LeavesTheOldFileUntilCommitted) {
  const Scratch scratch;
  const std::string path = scratch.write("kept", "old");
  io::OutputFile(path).write("abandoned");
  EXPECT_EQ(io::read_file(path), "old");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(scratch.path("")), {}), 1);

  io::OutputFile full("/dev/full");
  full.write("anything");
  EXPECT_THROW(full.commit(), Failure);
}

TEST(OutputFile, KeepsLinksAndPermissions) {
  const Scratch scratch;
  const std::string path = scratch.write("kept", "old");
  constexpr auto kPrivate = std::filesystem::perms::owner_read | std::filesystem::perms::owner_write;
  std::filesystem::permissions(path, kPrivate);
  std::filesystem::create_symlink(path, scratch.path("link"));
  io::write_file(scratch.path("link"), "new");
  EXPECT_EQ(io::read_file(path), "new");
  EXPECT_EQ(std::filesystem::status(path).permissions(), kPrivate);
}

TEST(OutputFile, OnlyADeadProcesssDraftsAreCleared) {
  const Scratch scratch;
  const io::OutputFile living(scratch.path("out"));
  const std::string dead = scratch.write(".out.999999999-0.part", "");
  const std::string other = scratch.write(".out.999999999-0.part.notes", "");
  io::remove_abandoned_drafts(scratch.path("out"));
  EXPECT_FALSE(std::filesystem::exists(dead));
  EXPECT_TRUE(std::filesystem::exists(other) && std::filesystem::exists(living.draft()));
}

}  // namespace
}  // namespace sombrero::test
