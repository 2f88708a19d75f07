#pragma once

// The headers named *.glsl.h hold the structs, constants and binding numbers that C++ and GLSL have in
// common. C++ includes them as they are, and shaders get a translation. They use only this subset of C++:
//
//   struct, without initialisers    the same, to be used in std430 blocks
//   int, float, glm::vec4 ...       the same, without any namespace
//   std::uint32_t                   uint
//   std::array<T, N>                T[N]; four std::uint8_t are one uint
//   constexpr int, enum             a macro, since GLSL 4.30 takes only literals in layout qualifiers
//   any other constexpr             const
//   inline function                 the same; a parameter `const T&` is passed by value
//
// std430 aligns a vec2 to 8 bytes and a vec4 to 16, and C++ does not, so a struct must need no hidden
// padding. tests/compute/shared_header_test.cpp compares each struct with the driver's layout.

#include <map>
#include <string>

namespace sombrero::gl {

/// Translates the headers of one shader. Each header must be given after those that it includes.
class HeaderTranslator {
 public:
  /// Throws Failure for an integer that is neither a plain number nor an earlier constant.
  std::string as_glsl(std::string header);

 private:
  /// Makes a #define from `name = value`. A missing value is the previous one plus 1, as in an enum.
  std::string macro_for(const std::string& definition);
  std::string macros_for_enum(const std::string& declaration);

  std::map<std::string, int> integers_;
  int next_ = 0;
};

}  // namespace sombrero::gl
