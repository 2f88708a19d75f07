#include "io/crash_guard.h"
#include "support/hdf5_editor.h"
#include "support/particle_files.h"

namespace sombrero::test {
namespace {

using testing::ElementsAre;

void set_text(const std::string& path, const char* group, const char* name, const std::string& text) {
  Hdf5Editor(path).attribute(group, name, {0});
  const hid_t file = H5Fopen(path.c_str(), H5F_ACC_RDWR, H5P_DEFAULT);
  const hid_t owner = H5Oopen(file, group, H5P_DEFAULT);
  H5Adelete(owner, name);
  const hid_t type = H5Tcopy(H5T_C_S1);
  H5Tset_size(type, text.size());
  const hid_t space = H5Screate(H5S_SCALAR);
  const hid_t made = H5Acreate2(owner, name, type, space, H5P_DEFAULT, H5P_DEFAULT);
  EXPECT_GE(H5Awrite(made, type, text.data()), 0);
  for (const hid_t id : {made, space, type, owner, file}) H5Idec_ref(id);
}

/// Closes `space` and `creation`.
void add_dataset(const std::string& path, const char* name, hid_t space, hid_t creation,
                 const double* values) {
  const hid_t file = H5Fopen(path.c_str(), H5F_ACC_RDWR, H5P_DEFAULT);
  const hid_t made = H5Dcreate2(file, name, H5T_IEEE_F64LE, space, H5P_DEFAULT, creation, H5P_DEFAULT);
  EXPECT_GE(made, 0);
  if (values != nullptr) H5Dwrite(made, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values);
  for (const hid_t id : {made, space, creation, file}) H5Idec_ref(id);
}

class Hdf5File : public testing::Test {
 protected:
  /// Two particles of dark matter, and no header at all.
  static void start(const std::string& name) {
    std::filesystem::remove(name);
    Hdf5Editor(name)
        .dataset("PartType1/Coordinates", {2, 3}, {1, 2, 3, 4, 5, 6}, H5T_IEEE_F32BE)
        .dataset("PartType1/Velocities", {2, 3}, {0, 0, 1, 0, 2, 0})
        .dataset("PartType1/Masses", {2}, {7, 8});
  }
  void SetUp() override { start(path); }

  Scratch scratch;
  std::string path = scratch.path("snap");
};

TEST_F(Hdf5File, WithNoHeaderItIsInGadgetsUnits) {
  const io::ParticleFile file = read_path(path);
  EXPECT_THAT(file.snapshot.particles.position, ElementsAre(Vec3(1, 2, 3), Vec3(4, 5, 6)));
  EXPECT_THAT(file.snapshot.particles.velocity, ElementsAre(Vec3(0, 0, 1), Vec3(0, 2, 0)));
  EXPECT_THAT(file.snapshot.particles.mass, ElementsAre(7, 8));
  EXPECT_EQ(file.scene.gravity(), 43007.1);
  EXPECT_THAT(file.notes, ElementsAre(testing::HasSubstr("states no units, so GADGET's are assumed")));
}

TEST_F(Hdf5File, ACutOutWithWrongCountsAndMissingPiecesOpens) {
  Hdf5Editor(path)
      .attribute("Header", "NumPart_ThisFile", {9, 9, 9})
      .attribute("Header", "NumFilesPerSnapshot", {600})
      .attribute("Header", "MassTable", {0, 0.5, 0})
      .remove("PartType1/Masses")
      .remove("PartType1/Velocities")
      .dataset("PartType1/ParticleIDs", {2}, {5e12, 3})
      .dataset("PartType3/ParentID", {1}, {1});
  const io::ParticleFile file = read_path(path);
  EXPECT_THAT(file.snapshot.particles.mass, ElementsAre(0.5, 0.5));
  EXPECT_THAT(file.snapshot.particles.id, ElementsAre(5'000'000'000'000, 3));
  EXPECT_THAT(file.notes, testing::AllOf(has_note("read alone"), has_note("at rest"),
                                         has_note("PartType3 has no Coordinates")));
  EXPECT_THAT(file.warnings, has_note("NumPart_ThisFile counts 9 of type 0 where there are 0"));
}

TEST_F(Hdf5File, EaglesNamesCompressionAndUnitsOnTheDataset) {
  Hdf5Editor(path)
      .dataset("PartType4/Coordinates", {1, 3}, {9, 9, 9}, H5T_IEEE_F64LE, true)
      .dataset("PartType4/Velocity", {1, 3}, {3, 2, 1}, H5T_IEEE_F32LE, true)
      .dataset("PartType4/Mass", {1}, {2}, H5T_IEEE_F32LE, true)
      .dataset("PartType4/ParticleIDs", {1}, {0x1p63 + 2048}, H5T_STD_U64LE)
      .attribute("PartType4/Coordinates", "CGSConversionFactor", {3.085678e24});
  const io::ParticleFile file = read_path(path);
  EXPECT_EQ(file.snapshot.particles.velocity.at(2), Vec3(3, 2, 1));
  EXPECT_EQ(file.snapshot.particles.mass[2], 2);
  EXPECT_EQ(static_cast<std::uint64_t>(file.snapshot.particles.id[2]), (1ULL << 63) + 2048);
  EXPECT_NEAR(file.scene.gravity(), 43.0071, 1e-9);
  EXPECT_THAT(file.notes, has_note("1000 kpc"));

  const std::string copy = scratch.path("copy");
  io::write_particles(copy, io::FileFormat::hdf5, file.scene, file.snapshot);
  EXPECT_EQ(Hdf5Editor(copy).value_of("Header", "UnitLength_in_cm"), 3.085678e24);
}

TEST_F(Hdf5File, SwiftsUnitsBoxAndBlackHoles) {
  Hdf5Editor(path)
      .attribute("Header", "BoxSize", {6.5, 6.5, 6.5})
      .attribute("Cosmology", "Cosmological run", {1})
      .attribute("Units", "Unit length in cgs (U_L)", {3.085678e24})
      .attribute("Units", "Unit mass in cgs (U_M)", {1.989e43})
      .attribute("Units", "Unit time in cgs (U_t)", {3.085678e18})
      .dataset("PartType5/Coordinates", {1, 3}, {0, 0, 0})
      .dataset("PartType5/DynamicalMasses", {1}, {3})
      .dataset("PartType6/Coordinates", {1, 3}, {1, 1, 1})
      .dataset("PartType6/Masses", {1}, {4});
  const io::ParticleFile file = read_path(path);
  EXPECT_THAT(file.snapshot.particles.mass, ElementsAre(7, 8, 3, 4));
  EXPECT_EQ(file.snapshot.particles.component[2], Component::black_hole);
  EXPECT_NEAR(file.scene.gravity(), 0.430071, 1e-9);
  EXPECT_EQ(file.scene.periodic, 6.5);
  EXPECT_TRUE(file.scene.cosmology.from_file);

  Hdf5Editor(path).attribute("PhysicalConstants/InternalUnits", "newton_G", {0.4301});
  EXPECT_EQ(read_path(path).scene.gravity(), 0.4301);
}

TEST_F(Hdf5File, Gadget4sParametersGiveG) {
  Hdf5Editor(path).attribute("Parameters", "GravityConstantInternal", {0});
  EXPECT_EQ(read_path(path).scene.gravity(), 43007.1);
  Hdf5Editor(path).attribute("Parameters", "GravityConstantInternal", {1});
  EXPECT_EQ(read_path(path).scene.gravity(), 1);
}

TEST_F(Hdf5File, SwiftsFactorsOnTheDatasetsGiveGAndOverrideTheHeader) {
  const std::string factor = "Conversion factor to CGS (not including cosmological corrections)";
  Hdf5Editor(path).attribute("PartType1/Coordinates", factor, {3.085678e24});
  EXPECT_NEAR(read_path(path).scene.gravity(), 43.0071, 1e-9);
  EXPECT_THAT(read_path(path).notes, has_note("states no unit of mass or velocity"));

  Hdf5Editor(path)
      .attribute("Header", "UnitLength_in_cm", {3.085678e21})
      .attribute("Header", "GravityConstantInternal", {43000})
      .dataset("PartType4/Coordinates", {1, 3}, {1000, 0, 0})
      .attribute("PartType4/Coordinates", factor, {3.085678e21})
      .dataset("PartType4/Masses", {1}, {1});
  const io::ParticleFile file = read_path(path);
  EXPECT_NEAR(file.scene.gravity(), 43, 1e-9);
  EXPECT_NEAR(file.snapshot.particles.position.at(2).x, 1, 1e-12);
  EXPECT_THAT(file.warnings, has_note("unit of length"));
}

TEST_F(Hdf5File, SwiftsGIsInTheUnitsThatItRanIn) {
  for (const auto& [group, length] : {std::pair("Units", 3.085678e21), {"InternalCodeUnits", 3.085678e24}}) {
    Hdf5Editor(path)
        .attribute(group, "Unit length in cgs (U_L)", {length})
        .attribute(group, "Unit mass in cgs (U_M)", {1.989e43})
        .attribute(group, "Unit time in cgs (U_t)", {length / 1e5});
  }
  Hdf5Editor(path).attribute("PhysicalConstants/InternalUnits", "newton_G", {43.009});
  EXPECT_NEAR(read_path(path).scene.gravity(), 43009, 1e-6);
}

TEST_F(Hdf5File, SwiftsPeriodicFlagOverrulesHowTheBoxIsFilled) {
  Hdf5Editor(path).attribute("Header", "BoxSize", {100, 100, 100});
  set_text(path, "Parameters", "InitialConditions:periodic", "1");
  EXPECT_EQ(read_path(path).scene.periodic, 100);

  Hdf5Editor(path).dataset("PartType1/Coordinates", {2, 3}, {1, 2, 3, 99, 5, 6});
  set_text(path, "Parameters", "InitialConditions:periodic", "0");
  const io::ParticleFile file = read_path(path);
  EXPECT_EQ(file.scene.periodic, 0);
  EXPECT_THAT(file.snapshot.particles.position, ElementsAre(Vec3(1, 2, 3), Vec3(99, 5, 6)));
}

TEST_F(Hdf5File, SwiftsSinksAreNeitherABulgeNorDarkMatter) {
  Hdf5Editor(path).dataset("PartType3/Coordinates", {1, 3}, {0, 0, 0}).dataset("PartType3/Masses", {1}, {1});
  EXPECT_EQ(read_path(path).snapshot.particles.component.at(2), Component::bulge);
  set_text(path, "Header", "Code", "SWIFT");
  EXPECT_EQ(read_path(path).snapshot.particles.component.at(2), Component::star);
  EXPECT_THAT(read_path(path).notes, has_note("sinks"));
}

TEST_F(Hdf5File, Pkdgrav3HasGOfOneAndACentredUnitBox) {
  Hdf5Editor(path)
      .attribute("Units", "KpcUnit", {1})
      .attribute("Units", "MsolUnit", {2.325e5})
      .attribute("Header", "BoxSize", {25})
      .attribute("Cosmology", "Cosmological run", {1})
      .dataset("PartType1/Coordinates", {2, 3}, {-0.45, 0, 0, 0.45, 0, 0});
  const io::ParticleFile file = read_path(path);
  EXPECT_EQ(file.scene.gravity(), 1);
  EXPECT_EQ(file.scene.periodic, 1);
  EXPECT_NEAR(file.snapshot.stated_units.value_or(CgsUnits()).velocity, 1e5, 10);
}

TEST_F(Hdf5File, TheHeadersDensityGivesGWhereNoUnitsAreStated) {
  const double mass = 0.3 * 27.7537 * 1e6 / 2;
  Hdf5Editor(path)
      .attribute("Header", "BoxSize", {100})
      .attribute("Header", "Omega0", {0.3})
      .attribute("Header", "Redshift", {49})
      .dataset("PartType1/Coordinates", {2, 3}, {5, 2, 3, 95, 5, 6})
      .dataset("PartType1/Masses", {2}, {mass, mass});
  EXPECT_NEAR(read_path(path).scene.gravity(), 43.0071, 1e-9);
}

TEST_F(Hdf5File, IntegerCoordinatesSpanTheBox) {
  for (const auto& [type, whole] : {std::pair(H5T_STD_U32LE, 0x1p32), {H5T_STD_U64LE, 0x1p64}}) {
    Hdf5Editor(path)
        .remove("PartType1/Coordinates")
        .attribute("Header", "BoxSize", {40})
        .dataset("PartType1/IntCoordinates", {2, 3}, {whole / 4, 0, 0, whole / 2, whole / 8, 0}, type);
    EXPECT_THAT(read_path(path).snapshot.particles.position, ElementsAre(Vec3(10, 0, 0), Vec3(20, 5, 0)));
  }
  Hdf5Editor(path).attribute("Header", "BoxSize", {0});
  EXPECT_THAT([&] { read_path(path); }, throws_input_error("has no BoxSize"));

  Hdf5Editor(path)
      .attribute("Parameters", "UnitLength_in_cm", {3.085678e21})
      .attribute("PartType1/IntCoordinates", "to_cgs", {3.085678e21 * 0x1p-60});
  EXPECT_EQ(read_path(path).snapshot.particles.position[0], Vec3(4, 0, 0));
  EXPECT_EQ(read_path(path).scene.gravity(), 43007.1);
}

TEST_F(Hdf5File, ListedMassesOverrideTheTableUnlessTheyAreAllZero) {
  Hdf5Editor(path).attribute("Header", "MassTable", {0, 0.5});
  EXPECT_THAT(read_path(path).snapshot.particles.mass, ElementsAre(7, 8));
  EXPECT_THAT(read_path(path).notes, has_note("over the MassTable's 0.5"));
  Hdf5Editor(path).dataset("PartType1/Masses", {2}, {0, 0});
  EXPECT_THAT(read_path(path).snapshot.particles.mass, ElementsAre(0.5, 0.5));
}

TEST_F(Hdf5File, ACutOutIsJoinedButASavedRunIsLeftAsItWas) {
  Hdf5Editor(path)
      .attribute("Header", "BoxSize", {1000})
      .dataset("PartType1/Coordinates", {2, 3}, {1, 2, 3, 998, 5, 6});
  io::ParticleFile file = read_path(path);
  EXPECT_THAT(file.snapshot.particles.position, ElementsAre(Vec3(1, 2, 3), Vec3(-2, 5, 6)));

  file.scene.periodic = 1000;
  file.snapshot.particles.position[1].x = 998;
  io::write_particles(path, io::FileFormat::hdf5, file.scene, file.snapshot);
  EXPECT_EQ(read_path(path).snapshot.particles.position[1].x, 998);
}

TEST_F(Hdf5File, TotalsThatDisagreeAndValuesNeverWrittenAreWarnedOf) {
  Hdf5Editor(path)
      .attribute("Header", "NumPart_Total", {0, 2, 0})
      .attribute("Header", "NumPart_Total_HighWord", {0, 0, 228});
  EXPECT_THAT(read_path(path).warnings, testing::IsEmpty());
  Hdf5Editor(path)
      .attribute("Header", "NumPart_Total", {0, 120, 0})
      .dataset("PartType1/Velocities", {2, 3}, {});
  EXPECT_THAT(read_path(path).warnings,
              testing::AllOf(has_note("NumPart_Total counts 120 of type 1 where there are 2"),
                             has_note("PartType1/Velocities: some of its values were never written")));
}

TEST_F(Hdf5File, AVirtualDatasetNeedsAllItsParts) {
  const auto join_masses = [&](hsize_t parts) {
    Hdf5Editor(path).remove("PartType1/Masses");
    const hsize_t one = 1;
    const hid_t whole = H5Screate_simple(1, std::array<hsize_t, 1>{2}.data(), nullptr);
    const hid_t single = H5Screate_simple(1, &one, nullptr);
    const hid_t creation = H5Pcreate(H5P_DATASET_CREATE);
    for (hsize_t part = 0; part < parts; ++part) {
      H5Sselect_hyperslab(whole, H5S_SELECT_SET, &part, nullptr, &one, nullptr);
      H5Pset_virtual(creation, whole, fmt::format("100%% part {}", part).c_str(), "/PartType1/Masses",
                     single);
    }
    add_dataset(path, "PartType1/Masses", whole, creation, nullptr);
    H5Sclose(single);
  };
  const std::string second = scratch.path("100% part 1");
  Hdf5Editor(scratch.path("100% part 0")).dataset("PartType1/Masses", {1}, {3});
  join_masses(1);
  EXPECT_THAT([&] { read_path(path); }, throws_input_error("give only 1 of its 2 values"));
  join_masses(2);
  EXPECT_THAT([&] { read_path(path); }, throws_input_error("its part 100% part 1 is missing"));
  Hdf5Editor(second).dataset("PartType0/Masses", {1}, {4});
  EXPECT_THAT([&] { read_path(path); }, throws_input_error("has no /PartType1/Masses"));
  Hdf5Editor(second).dataset("PartType1/Masses", {1}, {});
  EXPECT_THAT([&] { read_path(path); }, throws_input_error("holds too few"));
  Hdf5Editor(second).dataset("PartType1/Masses", {1}, {4});
  EXPECT_THAT(read_path(path).snapshot.particles.mass, ElementsAre(3, 4));
  EXPECT_THAT(read_path(path).companions, testing::Contains(io::Path(second)));
}

TEST_F(Hdf5File, AnUnknownFilterIsNamed) {
  const auto add_packed = [&](const char* name) {
    constexpr H5Z_filter_t kFilter = 300;  // in the range reserved for tests
    const H5Z_class2_t filter = {H5Z_CLASS_T_VERS,
                                 kFilter,
                                 1,
                                 1,
                                 "squash",
                                 nullptr,
                                 nullptr,
                                 [](unsigned, std::size_t, const unsigned*, std::size_t bytes, std::size_t*,
                                    void**) { return bytes; }};
    H5Zregister(&filter);
    const hsize_t rows = 2;
    const hid_t creation = H5Pcreate(H5P_DATASET_CREATE);
    H5Pset_chunk(creation, 1, &rows);
    H5Pset_filter(creation, kFilter, H5Z_FLAG_MANDATORY, 0, nullptr);
    add_dataset(path, name, H5Screate_simple(1, &rows, nullptr), creation, std::array{1.0, 2.0}.data());
    H5Zunregister(kFilter);
  };
  add_packed("PartType1/Age");
  EXPECT_THAT(read_path(path).warnings, has_note("PartType1/Age: it is compressed with the filter squash"));
  Hdf5Editor(path).remove("PartType1/Masses");
  add_packed("PartType1/Masses");
  EXPECT_THAT([&] { read_path(path); },
              throws_input_error("Masses: it is compressed with the filter squash (number 300)"));
}

TEST_F(Hdf5File, AnyPartOpensThemAll) {
  for (const double part : {0, 1}) {
    const std::string name = scratch.path(fmt::format("snap.{}.hdf5", part));
    start(name);
    Hdf5Editor(name)
        .attribute("Header", "NumFilesPerSnapshot", {2})
        .dataset("PartType1/Masses", {2}, {part, 5});
  }
  EXPECT_THAT(read_path(scratch.path("snap.1.hdf5")).snapshot.particles.mass, ElementsAre(0, 5, 1, 5));
}

TEST_F(Hdf5File, ErrorsGiveTheirLocation) {
  const auto expect_refused = [&](const std::string& cause) {
    EXPECT_THAT([&] { read_path(path); }, throws_input_error("snap: " + cause));
    start(path);
  };
  for (const bool compressed : {false, true}) {
    Hdf5Editor(path).dataset("PartType1/Coordinates", {50'000'000, 3}, {}, H5T_IEEE_F32LE, compressed);
    expect_refused("PartType1/Coordinates: it claims 50000000 rows, which the file does not hold");
  }
  Hdf5Editor(path).dataset("PartType1/Velocities", {1, 3}, {1, 2, 3});
  expect_refused("PartType1/Velocities: its shape is 1 by 3, not 2 by 3");
  Hdf5Editor(path).dataset("PartType1/Masses", {2}, {1, NAN});
  expect_refused("PartType1, row 1 (counting from 0): the mass is nan");
  Hdf5Editor(path).attribute("Header", "MassTable", {0, -1}).remove("PartType1/Masses");
  expect_refused("PartType1, row 0 (counting from 0): the mass is -1");
  Hdf5Editor(path).remove("PartType1/Masses");
  expect_refused("PartType1: it has no Masses");
  Hdf5Editor(path).remove("PartType1");
  expect_refused("it holds no particles");
  std::filesystem::resize_file(path, std::filesystem::file_size(path) - 1);
  expect_refused("it is cut short");
}

TEST_F(Hdf5File, AGalacticSceneIsWrittenInTheUnitsThatOtherProgramsAssume) {
  Snapshot snapshot{.time = 977.8};
  snapshot.particles.add(3e10, {8, 0, 0}, {0, 220, 0}, Component::disc);
  io::write_particles(path, io::FileFormat::hdf5, {}, snapshot);
  const Hdf5Editor file(path);
  EXPECT_THAT(file.values_of("PartType4/Masses"), ElementsAre(3));
  EXPECT_THAT(file.values_of("PartType4/Velocities"), ElementsAre(0, 220, 0));
  EXPECT_NEAR(file.value_of("Header", "Time"), 1, 1e-4);
  EXPECT_NEAR(file.value_of("Header", "Time_GYR"), 0.9778, 1e-6);
  EXPECT_NEAR(6.6743e-8 * file.value_of("Header", "UnitMass_in_g") /
                  file.value_of("Header", "UnitLength_in_cm") /
                  square(file.value_of("Header", "UnitVelocity_in_cm_per_s")),
              file.value_of("Header", "GravityConstantInternal"), 0.01);
}

TEST(CrashGuard, TurnsACrashIntoBadInputOnlyWhileItExists) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto crash = [](bool guarded) {
    std::optional<io::CrashGuard> guard(std::in_place, "snap is damaged");
    if (!guarded) guard.reset();
    std::abort();
  };
  EXPECT_EXIT(crash(true), testing::ExitedWithCode(2), "snap is damaged");
  EXPECT_EXIT(crash(false), testing::KilledBySignal(SIGABRT), "");
}

}  // namespace
}  // namespace sombrero::test
