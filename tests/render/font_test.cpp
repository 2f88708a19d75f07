#include "render/font.h"

#include <gmock/gmock.h>

#include "platform/text.h"

namespace sombrero::test {
namespace {

TEST(Font, MeasuresCodePointsAndNotBytes) {
  const render::Font font(30);
  EXPECT_EQ(font.width_of("\u0410\u0412\u0415"), font.width_of("ABE"))
      << "Cyrillic letters of the same shapes";
  EXPECT_NEAR(font.width_of("银河"), 2 * 30 / 1.164, 0.1) << "a square em each, from another font";
}

TEST(Font, TextIsCutAndDecodedByWholeCodePoints) {
  EXPECT_EQ(render::code_points_of("a\xFF银\xE9"), U"a\uFFFD银\uFFFD");
  EXPECT_EQ(cut_short("银河", 5), "银");
  EXPECT_EQ(cut_short("银河", 6), "银河");
  EXPECT_EQ(cut_short("abc", 2), "ab");
}

}  // namespace
}  // namespace sombrero::test
