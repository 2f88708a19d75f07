#include "fuzz.h"

// Through the choice of format, which is fuzzed with it.
void sombrero::fuzz::try_input(const std::string& bytes) {
  require_sound(io::read_particles({"fuzz", bytes}));
}
