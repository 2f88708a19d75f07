#include "scene/module_declaration.h"

namespace sombrero {

#define DECLARE(name)              \
  namespace modules::name {        \
  ModuleDeclaration declaration(); \
  }
SOMBRERO_MODULES(DECLARE)
#undef DECLARE

std::span<const ModuleDeclaration> module_declarations() {
#define CALL(name) modules::name::declaration(),
  static const std::array kAll = {SOMBRERO_MODULES(CALL)};
#undef CALL
  return kAll;
}

ModuleParameters default_module_parameters() {
  ModuleParameters values;
  for (const ModuleDeclaration& module : module_declarations()) {
    for (const ModuleParameter& parameter : module.parameters)
      values[parameter.key] = parameter.default_value;
  }
  return values;
}

void describe_modules(const Section& add, Scene& scene) {
  for (const ModuleDeclaration& module : module_declarations()) {
    if (module.describe != nullptr) module.describe(add, scene);
    for (const ModuleParameter& parameter : module.parameters) {
      const bool applies = std::holds_alternative<bool>(parameter.default_value) || module.is_on(scene);
      std::visit(
          [&](auto& value) {
            add.when(applies)({parameter.key, parameter.label}, &value, parameter.help, parameter.quantity,
                              parameter.range);
          },
          scene.parameters.at(parameter.key));
    }
  }
}

const ModuleDeclaration* module_with_forces(const Scene& scene) {
  for (const ModuleDeclaration& module : module_declarations()) {
    if (module.adds_forces && module.is_on(scene)) return &module;
  }
  return nullptr;
}

void prepare_modules(Scene& scene, Snapshot& snapshot) {
  for (const ModuleDeclaration& module : module_declarations()) {
    if (module.prepare != nullptr) module.prepare(scene, snapshot);
  }
}

}  // namespace sombrero
