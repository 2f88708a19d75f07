#pragma once

#include "io/hdf5/hdf5_node.h"
#include "scene/gas_state.h"

namespace sombrero::io {

void write_gas(const Hdf5Node& group, const GasState& gas);
/// Throws InputError for values that no run could have left.
std::shared_ptr<const GasState> read_gas(const Hdf5Node& group, std::size_t most_particles);

}  // namespace sombrero::io
