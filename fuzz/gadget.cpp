#include "io/gadget/gadget.h"

#include "fuzz.h"

void sombrero::fuzz::try_input(const std::string& bytes) { require_valid(io::read_gadget({"fuzz", bytes})); }
