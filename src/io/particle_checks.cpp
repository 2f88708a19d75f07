#include "io/particle_checks.h"

#include "sombrero/core/errors.h"

namespace sombrero::io {

void check_count(std::uint64_t count, std::string_view name) {
  constexpr std::uint64_t kMaxParticles = 2'000'000'000;  // solvers index them in 32 bits
  if (count == 0) throw InputError("{}: it holds no particles", name);
  try {
    require_memory_for(count);
  } catch (const InputError& error) {
    throw InputError("{}: {}", name, error.what());
  }
  if (count > kMaxParticles)
    throw InputError("{}: it holds {} particles, and the limit is {}", name, count, kMaxParticles);
}

void check_values(const Particles& particles, IndexRange range, std::string_view location) {
  for (std::size_t i = range.begin; i < range.end; ++i) {
    const double mass = particles.mass[i];
    const Vec3& x = particles.position[i];
    const Vec3& v = particles.velocity[i];
    if (mass >= 0 && is_usable(mass) && is_usable(x) && is_usable(v)) continue;

    const std::string particle = fmt::format("{}, row {} (counting from 0)", location, i - range.begin);
    if (mass < 0) throw InputError("{}: the mass is {:g}; it cannot be negative", particle, mass);
    const Vec3& vector = is_usable(x) ? v : x;
    const std::string fault =
        !is_usable(mass) ? fmt::format("mass is {:g}", mass)
                         : fmt::format("{} is ({:g}, {:g}, {:g})", is_usable(x) ? "velocity" : "position",
                                       vector.x, vector.y, vector.z);
    throw InputError("{}: the {}; values must be finite, and within {:g}", particle, fault, kLargestValue);
  }
}

void check_time(double time, std::string_view name) {
  if (!is_usable(time)) throw InputError("{}: the header's time is {:g}, not a finite number", name, time);
}

}  // namespace sombrero::io
