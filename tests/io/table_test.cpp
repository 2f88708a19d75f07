#include "io/table/table.h"

#include "sombrero/core/random.h"
#include "support/process.h"
#include "support/samples.h"

namespace sombrero::test {
namespace {

io::ParticleFile read(std::string_view bytes, std::string_view columns = "") {
  const Scratch scratch;
  return io::read_particles(io::InputFile(scratch.write("t.csv", bytes)), columns);
}

void expect_the_pair(std::string_view bytes, std::string_view columns = "") {
  SCOPED_TRACE(bytes);
  const Particles particles = read(bytes, columns).snapshot.particles;
  EXPECT_EQ(particles.mass, std::vector({1.5, 2.0}));
  EXPECT_EQ(particles.position, std::vector<Vec3>({{-1, 0.25, 3}, {4, 5, 6}}));
  EXPECT_EQ(particles.velocity, std::vector<Vec3>({{0, 0, 1e-3}, {7, 8, 9}}));
}

TEST(Table, EveryWayOfSavingGivesTheSameParticles) {
  for (const char* text : {
           "mass,x,y,z,vx,vy,vz\n1.5,-1,0.25,3,0,0,1e-3\n2,4,5,6,7,8,9",
           "\xEF\xBB\xBFMass; X; Y; Z; VX; VY; VZ\r\n1,5;-1;0,25;3;0;0;0,001\r\n;;;;;;\r\n2;4;5;6;7;8;9\r\n",
           "Run 3, 2026-01-02\n\n# m x [kpc] y (kpc) z v_x v_y v_z\n 1.5  -1 .25 +3 0 0 1.0D-03\r2 4 5 6 7 8 "
           "9 # last\n",
           "name\tvz\tvy\tvx\tz\ty\tx\tm\tnote\nthe Sun\t1E-3\t0\t0\t3\t0.25\t\xE2\x88\x92"
           "1\t1.5\t\nb\t9\t8\t7\t6\t5\t4\t2\tx, y\n",
           "\"mass\",\"x\",\"y\",\"z\",\"vx\",\"vy\",\"vz\",\n\"1,5\",\"-1\",\"0,25\",3,0,0,\"0,001\",\n2,4,"
           "5,6,7,8,9,\n",
           ",mass,x,y,z,vx,vy,vz\n0,1.5,-1,0.25,3,0,0,1e-3\n1,2,4,5,6,7,8,9\nTotal,3.5,3,5.25,9,7,8,9\n",
           "```\nnote,m,x,y,z,vx,vy,vz\n5\" "
           "disc,1.5,-1,0.25,3,0,0,1e-3\n\"two\n\nlines\",2,4,5,6,7,8,9\n```\n",
           "1,5 -1 0,25 3 0 0 0,001\n2 4 5 6 7 8 9\n",
           "-1 1.5 -1 0.25 3 0 0 1e-3\n-1 2 4 5 6 7 8 9\n",
           // Lined up with tabs: the header, the rows, both, and among spaces.
           "#\tm\tx\t\ty\t\t\tz\tvx\t\tvy\tvz\n1.5\t-1\t0.25\t3\t0\t0\t1e-3\n2\t4\t5\t6\t7\t8\t9\n",
           "1.5\t\t-1\t0.25\t3\t\t0\t0\t1e-3\n\t2\t4\t\t5\t6\t7\t8\t9\n",
           "m\t\tx\ty\tz\tvx\tvy\tvz\n1.5\t\t-1\t0.25\t3\t0\t0\t1e-3\n2.0000000\t4\t\t5\t6\t7\t8\t9\n",
           "id\tm\tx\ty\tz\tvx vy vz\n0\t1.5\t-1\t0.25\t3\t0 0 1e-3\n1\t2\t4\t5\t6\t7 8 9\n",
           // Tabs around cells that are truly empty.
           "\tm\tx\ty\tz\tvx\tvy\tvz\tage\n0\t1.5\t-1\t0.25\t3\t0\t0\t1e-3\t\n1\t2\t4\t5\t6\t7\t8\t9\t5\n",
           "age\t\tm\tx\ty\tz\tvx\tvy\tvz\n5\t\t1.5\t-1\t0.25\t3\t0\t0\t1e-3\n\t\t2\t4\t5\t6\t7\t8\t9\n",
           // Names.
           "# m x y z vx vy vz\n# x and y are in the disc\n1.5 -1 0.25 3 0 0 1e-3\n2 4 5 6 7 8 9\n",
           "name,rank,m,x,y,z,vx,vy,vz\na,#1,1.5,-1,0.25,3,0,0,1e-3\nb,#2,2,4,5,6,7,8,9\n",
           "mass_msun,x_kpc,y "
           "kpc,z.kpc.,x_err,vx_km/s,vy_km_s,vzkms\n1.5,-1,0.25,3,9,0,0,1e-3\n2,4,5,6,9,7,8,9\n",
           "m_g,M,X_gc,Y_gc,Z_gc,U_LSR,V_LSR,W_LSR\n17,1.5,-1,0.25,3,0,0,1e-3\n18,2,4,5,6,7,8,9\n",
           "# m kg x / m y / m z / m vx m/s vy m/s vz m/s\n1.5 -1 0.25 3 0 0 1e-3\n2 4 5 6 7 8 9\n",
           "# (1)m (2)x (3)y [4] z [5] vx vy vz\n1.5 -1 0.25 3 0 0 1e-3\n2 4 5 6 7 8 9\n",
           // Row names with no heading.
           "\"m\" \"x\" \"y\" \"z\" \"vx\" \"vy\" \"vz\"\n\"a b\" 1.5 -1 0.25 3 0 0 1e-3\n\"c\" 2 4 5 6 7 8 "
           "9\n",
           "m,x,y,z,vx,vy,vz\n7,1.5,-1,0.25,3,0,0,1e-3\n3,2,4,5,6,7,8,9\n",
           // Counts first.
           "2\n3\n0.0\n1.5 -1 0.25 3 0 0 1e-3\n2 4 5 6 7 8 9\n",
           "2 0.0 0.01 10\n1.5 -1 0.25 3 0 0 1e-3\n2 4 5 6 7 8 9\n",
           "# m x y z vx vy vz\n2\n1.5 -1 0.25 3 0 0 1e-3\n2 4 5 6 7 8 9\n",
           "2,,,,,,\nm,x,y,z,vx,vy,vz\n1.5,-1,0.25,3,0,0,1e-3\n2,4,5,6,7,8,9\n",
       }) {
    expect_the_pair(text);
  }
  expect_the_pair("-1 0.25 3 0 0 1e-3 1.5\n4 5 6 7 8 9 2\n", "x,y,z,vx,vy,vz,m");
  expect_the_pair("2 0.0\n1.5 -1 0.25 3 0 0 1e-3\n2 4 5 6 7 8 9\n", "m,x,y,z,vx,vy,vz");
  expect_the_pair("1.5,-1,0.25,3,0,0,1e-3,5,\n2,4,5,6,7,8,9,5,6\n", "m,x,y,z,vx,vy,vz");
  std::string utf16 = "\xFF\xFE";
  for (const char c : std::string("m,x,y,z,vx,vy,vz\r\n1.5,-1,0.25,3,0,0,1e-3\r\n2,4,5,6,7,8,9"))
    utf16 += {c, '\0'};
  expect_the_pair(utf16);
}

/// The text after a byte-order mark, in UTF-16 or UTF-32.
template <class Unit>
std::string encoded(const std::basic_string<Unit>& text, bool is_big_endian) {
  std::string bytes;
  for (const Unit unit : Unit{0xFEFF} + text) {
    for (std::size_t i = 0; i < sizeof(Unit); ++i)
      bytes += static_cast<char>(unit >> 8 * (is_big_endian ? sizeof(Unit) - 1 - i : i));
  }
  return bytes;
}

TEST(TextEncoding, UnicodeIsConvertedInEitherByteOrder) {
  for (const bool is_big_endian : {false, true}) {
    EXPECT_EQ(io::plain_text(encoded<char16_t>(u"é銀🌌\r\n", is_big_endian), ""), "é銀🌌\n");
    EXPECT_EQ(io::plain_text(encoded<char32_t>(U"é銀🌌\r\n", is_big_endian), ""), "é銀🌌\n");
    EXPECT_EQ(io::plain_text(encoded<char16_t>(u"\uFEFFa", is_big_endian), ""), "a");
    EXPECT_EQ(io::plain_text(encoded<char16_t>(u"", is_big_endian), ""), "");
  }
}

TEST(TextEncoding, ACharacterMaySpanTwoBlocks) {
  constexpr std::size_t kUnitsBefore = (1 << 19) - 1;
  const std::string bytes = encoded(std::u16string(kUnitsBefore, u'a') + u"🌌", false);
  EXPECT_TRUE(io::plain_text(bytes, "") == std::string(kUnitsBefore, 'a') + "🌌");
}

TEST(TextEncoding, OtherBytesPassUnchanged) {
  EXPECT_EQ(io::plain_text("caf\xE9", ""), "caf\xE9");
  EXPECT_EQ(io::plain_text("\xEF\xBB\xBF# caf\xE9", ""), "# caf\xE9");
}

TEST(TextEncoding, BrokenUtf16IsRefused) {
  for (const std::string& bytes :
       {encoded<char16_t>(u"ab", false) + "c", encoded<char16_t>(u"ab\xD83C", false),
        encoded<char16_t>(u"a\xDF0Cz", false)}) {
    EXPECT_THAT([&] { io::plain_text(bytes, "t.csv"); },
                throws_input_error("t.csv: its UTF-16LE is broken near byte"));
  }
}

TEST(Table, SaysWhatItAssumed) {
  EXPECT_THAT(read("1 2 3 4 5 6 7").notes, testing::Contains(testing::HasSubstr("mass,x,y,z,vx,vy,vz")));
  EXPECT_THAT(read("m,x,y\n--,--,--\n1,2,3").notes,
              testing::Contains(testing::HasSubstr("line 2 has no numbers")));
  const io::ParticleFile flat = read("# G = 4.5\nm,x,y\n1,2,3");
  EXPECT_EQ(flat.scene.dimensions, 2);
  EXPECT_EQ(flat.scene.gravity(), 4.5);
  EXPECT_THAT(flat.notes, testing::Contains(testing::HasSubstr("at rest")));
  EXPECT_EQ(read("# decimal = comma\nm;x;y\n1,234;2;3").snapshot.particles.mass[0], 1.234);
}

TEST(Table, RefusesWhatIsWrongOrAmbiguous) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"", "t.csv: no particles"},
      {"mass,x,y,z\n", "t.csv: no particles"},
      {"m,x,y\n1,0,0\n1,nan,0", "t.csv:3: x is 'nan'"},
      {"m,x,y\n1,1e999,0", "t.csv:2: x is '1e999'"},
      {"m,x,y\na,b,3\n1,0,0", "t.csv:2: mass is 'a'"},
      {"m,x,y\n1,,\n1,0,0", "t.csv:2: x is missing"},
      {"m,x,y\n-1,0,0", "t.csv:2: mass is -1"},
      {"m,x,y,z\n1,0,0,0\n1,0", "t.csv:3: y is missing"},
      {"m,x,y\n1,5,2,5,3,5", "t.csv:2: the row has 6 cells"},
      {"# x y positions of the stars\n1 2 3", "t.csv:1: no column is named mass"},
      {"m,x,y,x\n1,2,3,4", "two columns are named x"},
      {"m,x,y,z,vx,vy\n1,2,3,4,5,6", "no column is named vz"},
      {"a b c d e f g\n1 2 3 4 5 6 7", "t.csv:1: this looks like a header"},
      {"1 2 3 4 5 6", "6 columns and no header"},
      {"m;x;y\n1,234;2;3", "decimals or thousands"},
      {"m;x;y\n1,23;2.5;3", "one decimal mark"},
      {"m,x,y\n1,0,0\n#DIV/0!,0,0", "t.csv:3: mass is '#DIV/0!'"},
      {"m,x,y,note\n1,0,0,\"open\n1,0,0,", "t.csv:2: a quoted cell is never closed"},
      {"m,x,y\n1,1e200,0", "t.csv:2: x is 1e+200, and the limit is"},
      {"m,x,y\nTotal,1,2", "t.csv: it holds no particles"},
      {"# Sombrero particles\n# particles = 3\nm,x,y\n1,0,0\n1,0,0.1",
       "t.csv:5: it has 2 of the 3 particles"},
      {"\x1F\x8B\x08", "compressed"},
      {"PK\x03\x04", "save it as CSV"},
      {"PK\x03\x04 arr_0.npy", "NumPy .npz"},
      {"SIMPLE  =                    T", "FITS"},
      {"\x92\x0B"
       "c",
       "NEMO"},
      {"\x09\x92(", "NEMO"},
      {"m,x,y\n1,2,3\n" + std::string((1 << 20) + 1, '1') + "\n", "t.csv:3: this line is longer than 1 MiB"},
      {std::string("\1\0\0\0", 4), "binary file"}};
  for (const auto& refused : cases)
    EXPECT_THAT([&] { read(refused.first); }, throws_input_error(refused.second)) << refused.first;
}

TEST(Table, AnEndlessDeviceIsRefused) {
  EXPECT_THAT([] { io::InputFile(io::Path("/dev/zero")); }, throws_input_error("a device"));
  EXPECT_EQ(io::InputFile(io::Path("/dev/null")).size(), 0U);
}

TEST(Table, WhatIsWrittenReadsBackExactly) {
  Random random(4);
  Snapshot written{.time = 12.5};
  for (int i = 0; i < 10'000; ++i) {
    const double scale = std::pow(10, random.uniform(-30, 30));
    written.particles.add(scale, scale * random.direction(3), random.direction(3),
                          static_cast<Component>(i % kComponentNames.size()));
    written.particles.id.back() = static_cast<std::int64_t>(random.bits());
  }
  const Scene scene{.dt = 0.3, .softening = 0.1, .power = 1.5, .periodic = 7};
  const Scratch scratch;
  io::OutputFile file(scratch.path("t.csv"));
  io::write_table(file, scene, written);
  file.commit();

  const io::ParticleFile back = read(io::read_file(scratch.path("t.csv")));
  EXPECT_TRUE(back.snapshot.particles.position == written.particles.position &&
              back.snapshot.particles.velocity == written.particles.velocity);
  EXPECT_TRUE(back.snapshot.particles.id == written.particles.id &&
              back.snapshot.particles.mass == written.particles.mass &&
              back.snapshot.particles.component == written.particles.component);
  EXPECT_EQ(back.snapshot.time, 12.5);
  Scene expected = scene;
  expected.gravitational_constant = scene.gravity();
  EXPECT_TRUE(back.scene == expected);
}

TEST(Table, LinesAreCountedAcrossBlocksWhateverTheirEnds) {
  for (const std::string end : {"\n", "\r\n", "\r"}) {
    // Each shift puts another byte of a row at the edge of the reader's block.
    for (int shift = 0; shift < 7; ++shift) {
      std::string text = "m,x,y" + std::string(shift, ' ') + end;
      for (int row = 0; row < 180'000; ++row) text += "1,2,3" + end;
      EXPECT_THAT([&] { read(text + "1,x,3"); }, throws_input_error("t.csv:180002: x is 'x'"));
    }
  }
}

}  // namespace
}  // namespace sombrero::test
