#pragma once

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>
#include <numbers>

namespace sombrero {

using Vec3 = glm::dvec3;

/// One particle's entry in a solver array, laid out as std430's vec4. The fourth float is G times the mass in
/// a position record, and the potential in an acceleration record.
using Record = glm::vec4;

/// A simple loop over at most this many records is faster on one thread.
inline constexpr std::size_t kRecordsWorthThreads = 8192;

inline constexpr double kPi = std::numbers::pi;

template <class T>
constexpr T square(T x) {
  return x * x;
}

constexpr int integer_power(int base, int exponent) {
  return exponent == 0 ? 1 : base * integer_power(base, exponent - 1);
}

template <class T>
constexpr T divide_up(T count, T size) {
  return (count + size - 1) / size;
}

/// The minimum-image offset in a periodic box; `offset` itself when the side is 0.
inline Vec3 nearest_image(const Vec3& offset, double side) {
  return side > 0 ? offset - side * glm::round(offset / side) : offset;
}

inline double largest_coordinate(const Vec3& x) {
  return glm::max(glm::abs(x.x), glm::max(glm::abs(x.y), glm::abs(x.z)));
}

}  // namespace sombrero
