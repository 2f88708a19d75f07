#include "studio/method_style.h"

#include <fmt/format.h>

#include "compute/gl/context.h"
#include "engine/fitting.h"
#include "gravity/methods.h"
#include "render/number_text.h"
#include "render/palette.h"

namespace sombrero::studio {

render::Colour colour_of(Method method) {
  return method == Method::automatic ? render::kInk
                                     : render::distinct_colour(static_cast<std::size_t>(method));
}

std::string_view use_of(Method method) {
  return method == Method::automatic
             ? "Times direct, tree and blur, and takes the fastest that is good enough."
             : descriptor_of(method).use;
}

bool is_emulated(Device device) {
  const gl::DeviceInfo* const gpu = device == Device::gpu ? gl::find_device() : nullptr;
  return gpu != nullptr && gpu->is_software;
}

std::string_view label_of(Device device) { return is_emulated(device) ? "emulated gpu" : name_of(device); }

std::string label_of(const Contender& contender) {
  return fmt::format("{}, {}", name_of(contender.method), label_of(contender.device));
}

std::string label_of(const Variant& variant) {
  if (variant.universe)
    return fmt::format("omega matter {:g}, sigma8 {:g}", variant.universe->omega_matter,
                       variant.universe->sigma8);
  return fmt::format("{}, {}", name_of(variant.method), name_of(variant.integrator));
}

std::string crossover_text(double count) { return "about " + render::grouped_number(two_digits(count)); }

}  // namespace sombrero::studio
