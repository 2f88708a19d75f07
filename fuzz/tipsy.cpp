#include "io/tipsy/tipsy.h"

#include "fuzz.h"
#include "io/tipsy/tipsy_conventions.h"

// The same bytes are tried as the ids and the parameters of three particles, then as a snapshot.
void sombrero::fuzz::try_input(const std::string& bytes) {
  const io::InputFile input("fuzz", bytes);
  io::ParticleFile file;
  file.snapshot.particles.resize(3);
  io::read_tipsy_ids(input, file);
  for (const bool is_log : {false, true}) {
    io::apply_tipsy_parameters({input, is_log}, "fuzz", file, {});
    require_valid(file);
  }
  require_valid(io::read_tipsy(input));
}
