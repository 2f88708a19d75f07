#include "modules/modules.h"

#include "modules/gpu/gas_module.h"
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
  constexpr std::array kOfGas = {modules::sph::make, modules::cooling::make, modules::supernovae::make,
                                 modules::star_formation::make, modules::ageing::make};
  Modules all, of_gas;
  for (std::size_t k = 0; k < kMakers.size(); ++k) {
    const bool is_of_gas = context.device == Device::gpu && std::ranges::count(kOfGas, kMakers[k]) > 0;
    if (module_declarations()[k].is_on(context.scene))
      (is_of_gas ? of_gas : all).push_back(kMakers[k](context, state));
  }
  if (!of_gas.empty()) all.insert(all.begin(), gas::device::make_module(context, std::move(of_gas)));
  return all;
}

}  // namespace sombrero
