#pragma once

#include "gravity/methods.h"

namespace sombrero {

MethodDescriptor classic_method();

namespace cpu {
std::unique_ptr<Solver> make_classic(const ForceSetup& setup);
/// Samples the deposited mass and the field of blur-classic's image. It serves runs on either device.
std::vector<FieldSample> probe_classic(const ForceSetup& setup, std::span<const Record> bodies,
                                       std::span<const float> memory, std::span<const Record> points,
                                       Progress& progress);
}  // namespace cpu
namespace gpu {
std::unique_ptr<Solver> make_classic(const ForceSetup& setup);
}

}  // namespace sombrero
