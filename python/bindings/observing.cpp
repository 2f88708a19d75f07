// Mock observations of a run.

#include <nanobind/stl/map.h>
#include <nanobind/stl/variant.h>

#include "run.h"
#include "sombrero/core/setting_text.h"
#include "studio/mock_view.h"

namespace sombrero::python {
namespace {

/// The telescope's settings, as the command takes them.
using TelescopeTexts = std::map<std::string, std::string>;

MockObservation observation_of(Run& run, const Scene& viewed, const TelescopeTexts& texts) {
  Telescope telescope;
  const std::vector<Setting> settings = telescope_settings(telescope);
  for (const auto& [key, text] : texts) assign(find_setting(settings, key), text);
  return studio::observe_view(run.simulation(), viewed.view, run.stage(), telescope, say);
}

/// Each image's array and header, by its name.
nb::dict observation_as_arrays(Run& run, const Scene& viewed, const TelescopeTexts& texts) {
  MockObservation seen = without_gil([&](Progress&) { return observation_of(run, viewed, texts); });
  nb::dict images;
  for (MockImage& image : seen.images) {
    nb::dict header;
    for (const io::FitsHeader::Card& card : image.header.cards())
      header[card.key.c_str()] = nb::cast(card.value);
    const std::size_t count = image.values.size();
    images[image.name.c_str()] = nb::make_tuple(to_numpy<double>(std::move(image.values), {count}), header);
  }
  return images;
}

}  // namespace

void bind_observing(nb::module_& module) {
  module.def("telescope_quantities", [] {
    Telescope telescope;
    TelescopeTexts quantities;
    for (const Setting& setting : telescope_settings(telescope))
      quantities[setting.key] = quantity_name(setting.quantity);
    return quantities;
  });
  module.def("observe", observation_as_arrays);
  module.def("save_observation",
             [](Run& run, const Scene& viewed, const TelescopeTexts& texts, const nb::bytes& name) {
               const io::Path path = to_path(name);
               without_gil([&](Progress&) { save_fits(path, observation_of(run, viewed, texts)); });
             });
}

}  // namespace sombrero::python
