#include "fuzz.h"

// Goes through format detection, so that it and the NumPy reader are fuzzed too. A first line that starts
// with @ is used as --columns.
void sombrero::fuzz::try_input(const std::string& bytes) {
  const std::size_t start = bytes.starts_with('@') ? bytes.find('\n') + 1 : 0;
  const std::string columns = start > 0 ? bytes.substr(1, start - 2) : "";
  require_valid(io::read_particles({"fuzz", bytes.substr(start)}, columns));
}
