#pragma once

// The table of force methods. Each method's solvers are in a folder of its own.

#include "gravity/solver.h"
#include "platform/big_vector.h"
#include "sombrero/core/field_sample.h"
#include "sombrero/core/scene.h"

namespace sombrero {

struct MethodDescriptor {
  Method method;
  /// One line for the window that says what the method is and when to use it.
  std::string_view use;

  std::unique_ptr<cpu::Solver> (*on_cpu)(const ForceSetup&);
  std::unique_ptr<gpu::Solver> (*on_gpu)(const ForceSetup&) = nullptr;
  /// Optional: computes forces at massless targets on the CPU, faster than by adding them as particles.
  BigVector<Record> (*at_targets)(const ForceSetup&, std::span<const Record> sources,
                                  std::span<const Record> targets, Progress&) = nullptr;
  /// For a method with a single mesh: samples that mesh at some points. `memory` is the running solver's
  /// memory().
  std::vector<FieldSample> (*probe_image)(const ForceSetup&, std::span<const Record> sources,
                                          std::span<const float> memory, std::span<const Record> points,
                                          Progress&) = nullptr;

  /// The scene keys that the window shows for the method. A key that ends in a dot stands for a whole table.
  std::vector<std::string_view> settings = {};

  /// Whether the cost scales as N^2, in which case the method is timed on a sample.
  bool is_quadratic = false;
  /// Whether the method's potential is that of the force law, including the additive constant.
  bool has_force_law_potential = true;
  /// Whether particles are attracted by the galaxies' centres, rather than by each other.
  bool acts_from_centres = false;
  /// Only the nearest image is softened, so the force law is discontinuous half a box away. If the softening
  /// exceeds this fraction of the box, the method is inaccurate, and `method_for_large_softening` is the
  /// method to recommend.
  double max_periodic_softening = HUGE_VAL;
  Method method_for_large_softening = Method::direct;
};

/// In the order that the window lists them.
std::span<const MethodDescriptor> method_descriptors();
/// Throws InputError for Method::automatic.
const MethodDescriptor& descriptor_of(Method method);

}  // namespace sombrero
