#include "engine/methods.h"

#include <omp.h>

#include "compute/cpu/cpu_arrays.h"
#include "compute/gl/context.h"
#include "compute/gl/gpu_arrays.h"
#include "engine/device_choice.h"
#include "sombrero/core/errors.h"

namespace sombrero {

bool is_gpu_worth_trying(std::size_t particles) {
  constexpr std::size_t kWorthDispatching = 1000;
  // Enough for blur's fixed steps on a Plummer sphere of a million particles, which two thirds of it is not.
  constexpr std::size_t kBytesPerParticle = 384;
  const gl::DeviceInfo* gpu = particles < kWorthDispatching ? nullptr : gl::find_device();
  return gpu != nullptr && !gpu->is_software && particles < gpu::max_records(*gpu) &&
         particles < gpu->memory / kBytesPerParticle;
}

Device resolve_device(Device wanted, std::size_t particles) {
  if (wanted != Device::automatic) return wanted;
  return is_gpu_worth_trying(particles) && !is_driver_distrusted() ? Device::gpu : Device::cpu;
}

bool runs_on(Method method, Device device) {
  return device != Device::gpu || method == Method::automatic || descriptor_of(method).on_gpu != nullptr;
}

void require_runs_on(Method method, Device device) {
  if (!runs_on(method, device)) {
    throw InputError(
        "{} runs only on the CPU; set the device to cpu or auto, or use blur or direct on the GPU",
        name_of(method));
  }
}

ForceSum gravity_alone(Method method, Device device, const ForceSetup& setup) {
  return {method, descriptor_of(method).on_gpu != nullptr ? resolve_device(device, setup.count) : Device::cpu,
          setup};
}

std::string describe_device(Device device) {
  if (device == Device::cpu)
    return fmt::format("{} threads, {}", omp_get_max_threads(), cpu::instruction_set());
  const gl::DeviceInfo& gpu = gl::require_device();
  return gpu.renderer + (gpu.is_software ? ", a software renderer" : "");
}

}  // namespace sombrero
