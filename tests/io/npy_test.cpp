#include "support/particle_files.h"

namespace sombrero::test {
namespace {

std::string npy(const std::string& type, const std::string& shape, const std::string& data,
                bool is_fortran = false, char version = 1) {
  const std::string header = fmt::format("{{'descr': {}, 'fortran_order': {}, 'shape': {}, }}   \n", type,
                                         is_fortran ? "True" : "False", shape);
  const std::string length = Packer().of({static_cast<std::uint32_t>(header.size())});
  return std::string("\x93NUMPY") + version + '\0' + length.substr(0, version == 1 ? 2 : 4) + header + data;
}

io::ParticleFile read_array(const std::string& bytes, std::string_view columns = "") {
  return io::read_particles({"a.npy", bytes}, columns);
}

TEST(Npy, PlainArraysAreReadInEveryLayout) {
  constexpr std::size_t kRows = 20'000;  // more than a batch of doubles
  Particles expected;
  std::vector<double> by_row;
  std::vector<double> by_column(7 * kRows);
  for (std::size_t row = 0; row < kRows; ++row) {
    const double r = static_cast<double>(row) / 2;
    expected.add(1 + r, {-r, r + 2, r + 3}, {r + 4, r + 5, -r - 6});
    by_row.insert(by_row.end(), {1 + r, -r, r + 2, r + 3, r + 4, r + 5, -r - 6});
    for (std::size_t k = 0; k < 7; ++k) by_column[k * kRows + row] = by_row[7 * row + k];
  }
  for (int form = 0; form < 16; ++form) {
    const bool is_big = (form & 1) != 0;
    const bool is_double = (form & 2) != 0;
    const bool is_fortran = (form & 4) != 0;
    const bool is_transposed = (form & 8) != 0;
    const io::ParticleFile file =
        read_array(npy(fmt::format("'{}f{}'", is_big ? '>' : '<', is_double ? 8 : 4),
                       is_transposed ? "(7, 20000)" : "(20000, 7)",
                       Packer{is_big}.reals(is_double, is_fortran != is_transposed ? by_column : by_row),
                       is_fortran, static_cast<char>(1 + form % 3)));
    EXPECT_TRUE(are_identical(file.snapshot.particles, expected)) << form;
    EXPECT_THAT(file.notes, has_note("taken as mass,x,y,z,vx,vy,vz"));
  }
}

TEST(Npy, ColumnsMayNameTheFirstFew) {
  const io::ParticleFile file =
      read_array(npy("'>i2'", "(1L, 4L)", Packer{true}.of<std::int16_t>({-300, 2, 3, 4})), "x,y,m");
  EXPECT_EQ(file.snapshot.particles.position[0], Vec3(-300, 2, 0));
  EXPECT_EQ(file.snapshot.particles.mass[0], 3);
  EXPECT_THAT(file.notes, has_note("skipped columns: number 4"));
}

TEST(Npy, StructuredArraysAreReadByFieldName) {
  constexpr std::int64_t kId = (std::int64_t{1} << 60) + 1;
  const std::string row = Packer().of({kId}) + "pad" + Packer().of<std::uint16_t>({0x3E00}) +
                          Packer{true}.reals(true, {1, 2, 3}) + Packer().of<std::int8_t>({-4, 5, 6}) +
                          Packer().of<std::uint32_t>({'g', 'a', 's', 0}) +
                          Packer().reals(false, {0.25, 9, 9, 9, 9});
  const io::ParticleFile file = read_array(npy(
      "[('id', '<i8'), ('', '|V3'), (('Title', 'mass'), '<f2'), ('pos', '>f8', (3,)), "
      "('vel', [('x', '|i1'), ('y', '|i1'), ('z', '|u1')]), ('component', '<U4'), ('metallicity', '<f4'), "
      "('mags', '<f4', (2, 2))]",
      "(2,)", row + row));
  const Particles& particles = file.snapshot.particles;
  ASSERT_EQ(particles.size(), 2U);
  EXPECT_EQ(particles.id[1], kId);
  EXPECT_EQ(particles.mass[1], 1.5);
  EXPECT_EQ(particles.position[1], Vec3(1, 2, 3));
  EXPECT_EQ(particles.velocity[1], Vec3(-4, 5, 6));
  EXPECT_EQ(particles.component[1], Component::gas);
  EXPECT_THAT(particles.optional_column("metallicity"), testing::ElementsAre(0.25, 0.25));
  EXPECT_THAT(file.notes, has_note("skipped columns: mags"));
}

TEST(Npy, RefusesArraysThatAreNotTables) {
  const std::string seven = Packer().reals(true, {1, 2, 3, 4, 5, 6, 7});
  const std::vector<std::pair<std::string, std::string>> cases = {
      {npy("'<f8'", "(2, 7)", seven), "cut short"},
      {npy("'<f8'", "(9999999999999, 9999999999999)", seven), "cut short"},
      {npy("'<f8'", "(1, 7)", seven).substr(0, 30), "cut short"},
      {npy("'<f8'", "(0, 7)", ""), "no particles"},
      {npy("'<f4'", "(2, 2, 2)", seven), "shape (2, 2, 2)"},
      {npy("'<f8'", "(1, 2)", seven), "2 columns with no names"},
      {npy("'|O'", "(1, 7)", seven), "Python objects"},
      {npy("'<c8'", "(1, 7)", seven), "NumPy type c8"},
      {npy("[('a', '<f8'), ('b', '<f8')]", "(1,)", seven), "no column is named x"},
      {npy("[('x', '|S8'), ('y', '<f8')]", "(1,)", seven), "x has the NumPy type S8"},
      {npy("'<f8'", "(1, 7)", seven, false, 4), "version 4"},
      {npy("'<f8'", "(-1, 7)", seven), "NumPy header cannot be read"},
      {npy("'<f8'", "(2, 7)", seven + Packer().reals(true, {1, NAN, 3, 4, 5, 6, 7})),
       "guessed to be mass,x,y,z,vx,vy,vz; --columns"}};
  for (const auto& refused : cases)
    EXPECT_THAT([&] { read_array(refused.first); }, throws_input_error(refused.second));
  EXPECT_THAT(read_array(npy("'<f8'", "(1, 7)", seven + seven)).warnings, has_note("56 bytes follow"));
}

}  // namespace
}  // namespace sombrero::test
