#include "modules/modules.h"

#include "scene/module_declaration.h"

namespace sombrero {

#define DECLARE(name)                                            \
  namespace modules::name {                                      \
  std::unique_ptr<Module> make(const RunContext&, const Store&); \
  }
SOMBRERO_MODULES(DECLARE)
#undef DECLARE

Modules make_modules(const RunContext& context, const Store& state) {
#define MAKER(name) modules::name::make,
  constexpr std::array kMakers = {SOMBRERO_MODULES(MAKER)};
#undef MAKER
  Modules all;
  for (std::size_t k = 0; k < kMakers.size(); ++k) {
    if (module_declarations()[k].is_on(context.scene)) all.push_back(kMakers[k](context, state));
  }
  return all;
}

}  // namespace sombrero
