#pragma once

// For any input, a parser must either throw InputError or return a valid result.

#include "io/particle_checks.h"
#include "sombrero/core/errors.h"
#include "sombrero/core/setting_text.h"
#include "sombrero/io/particle_file.h"

namespace sombrero::fuzz {

/// Each target defines it.
void try_input(const std::string& bytes);

inline void require(bool holds) {
  if (!holds) std::abort();
}

inline void require_valid(const io::ParticleFile& file) {
  const Particles& particles = file.snapshot.particles;
  const std::size_t count = particles.size();
  require(count > 0 && particles.id.size() == count && particles.component.size() == count &&
          particles.galaxy.size() == count && particles.position.size() == count &&
          particles.velocity.size() == count && std::isfinite(file.snapshot.time));
  for (const Component component : particles.component)
    require(static_cast<std::size_t>(component) < kComponentNames.size());
  try {
    io::check_values(particles, {0, count}, "");
    validate(file.scene);
  } catch (const InputError&) {
    require(false);
  }
}

}  // namespace sombrero::fuzz

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  try {
    sombrero::fuzz::try_input({data, size});
  } catch (const sombrero::InputError&) {
    // Rejecting the input is allowed.
  }
  return 0;
}
