#pragma once

// The functions that the table of methods refers to. Each is defined in its method's folder.

#include "gravity/methods.h"

namespace sombrero::cpu {

std::unique_ptr<Solver> make_blur(const ForceSetup& setup);
std::unique_ptr<Solver> make_central(const ForceSetup& setup);
std::unique_ptr<Solver> make_classic(const ForceSetup& setup);
std::unique_ptr<Solver> make_direct(const ForceSetup& setup);
std::unique_ptr<Solver> make_tree(const ForceSetup& setup);
/// Blur, with the tree for the steps that few particles take.
std::unique_ptr<Solver> make_blur_with_short_steps(const ForceSetup& setup);

/// Samples the deposited mass and the field of blur-classic's image. It serves runs on either device.
std::vector<FieldSample> probe_classic(const ForceSetup& setup, std::span<const Record> bodies,
                                       std::span<const float> memory, std::span<const Record> points,
                                       Progress& progress);

}  // namespace sombrero::cpu

namespace sombrero::gpu {

std::unique_ptr<Solver> make_blur(const ForceSetup& setup);
/// The same, with a moving tree for short substeps.
std::unique_ptr<Solver> make_blur_with_tree(const ForceSetup& setup);
std::unique_ptr<Solver> make_central(const ForceSetup& setup);
std::unique_ptr<Solver> make_classic(const ForceSetup& setup);
std::unique_ptr<Solver> make_direct(const ForceSetup& setup);

}  // namespace sombrero::gpu
