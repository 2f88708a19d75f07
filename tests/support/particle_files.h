#pragma once

// Binary files built byte by byte, sharing no code with the writers.

#include <algorithm>
#include <cstring>

#include "sombrero/io/particle_file.h"
#include "support/process.h"
#include "support/samples.h"

namespace sombrero::test {

struct Packer {
  bool big_endian = false;

  template <class T>
  [[nodiscard]] std::string of(std::initializer_list<T> values) const {
    std::string bytes;
    for (const T value : values) {
      std::string one(sizeof(T), '\0');
      std::memcpy(one.data(), &value, sizeof(T));
      if (big_endian != (std::endian::native == std::endian::big)) std::ranges::reverse(one);
      bytes += one;
    }
    return bytes;
  }

  [[nodiscard]] std::string reals(bool is_double, const std::vector<double>& values) const {
    std::string bytes;
    for (const double value : values) bytes += is_double ? of({value}) : of({static_cast<float>(value)});
    return bytes;
  }
};

inline io::ParticleFile read_path(const std::string& path) { return io::read_particles(io::InputFile(path)); }
inline io::ParticleFile read_bytes(const std::string& bytes) { return io::read_particles({"snap", bytes}); }

inline auto has_note(const std::string& text) { return testing::Contains(testing::HasSubstr(text)); }

inline bool are_identical(const Particles& a, const Particles& b) {
  return a.id == b.id && a.mass == b.mass && a.component == b.component && a.galaxy == b.galaxy &&
         a.position == b.position && a.velocity == b.velocity;
}

}  // namespace sombrero::test
