#pragma once

// The table of physics modules, and what each tells the rest of the program about itself.

#include "scene/fields.h"
#include "scene/setting_section.h"

/// One row for each folder of src/modules, in the order in which they act. A folder defines
/// `modules::NAME::declaration()` in its declaration.cpp, and `modules::NAME::make()` (physics/module.h).
#define SOMBRERO_MODULES(ROW) \
  ROW(sph)                    \
  ROW(cooling)                \
  ROW(supernovae)             \
  ROW(star_formation)         \
  ROW(ageing)                 \
  ROW(spray)                  \
  ROW(friction)               \
  ROW(mass_loss)

namespace sombrero {

struct Snapshot;

/// A setting that needs no member in Scene. Its value is in Scene::parameters.
struct ModuleParameter {
  std::string_view key;
  std::string_view label;
  std::variant<bool, double> default_value;  // a number applies only while the module is on
  std::string_view help;
  Quantity quantity = Quantity::none;
  Range range = {};
};

/// The part of a module that scenes and files need. declaration.cpp is compiled into the layer `scene`.
struct ModuleDeclaration {
  bool (*is_on)(const Scene&);
  /// Lists its settings that have members in Scene.
  void (*describe)(const Section&, Scene&) = nullptr;
  std::span<const ModuleParameter> parameters = {};
  /// Throws InputError, naming the keys, if it is on and cannot run with the scene's other settings.
  void (*check)(const Scene&) = nullptr;
  /// Resolves its `auto` settings from the particles, and fills in the fields that they lack. It is called
  /// even when the module is off. Throws InputError for particles that it cannot use.
  void (*prepare)(Scene&, Snapshot&) = nullptr;
  std::span<const ParticleField> fields = {};
  std::span<const ArrayLayout* const> arrays = {};
  /// Whether it adds forces within the leapfrog. Each particle then has its own step.
  bool adds_forces = false;
  /// What to try if a run with this module diverges.
  std::string_view advice = {};
};

std::span<const ModuleDeclaration> module_declarations();

/// The first module that is on and adds forces, or null.
const ModuleDeclaration* module_with_forces(const Scene& scene);
/// Calls each module's prepare().
void prepare_modules(Scene& scene, Snapshot& snapshot);

/// Lists every module's settings.
void describe_modules(const Section& add, Scene& scene);

template <class T>
T value_of(const ModuleParameter& parameter, const Scene& scene) {
  return std::get<T>(scene.parameters.at(parameter.key));
}

}  // namespace sombrero
