#include "engine/gas_check.h"

#include "compute/gl/context.h"
#include "engine/driver_cache.h"
#include "numerics/quantile.h"
#include "particles/columns.h"
#include "sombrero/core/random.h"
#include "sombrero/core/setting_text.h"
#include "sombrero/engine/simulation.h"

namespace sombrero {
namespace {

constexpr std::size_t kCloudGas = 600;

/// A kiloparsec of turbulent gas that cools, with young stars that explode and age. It has no gravity, which
/// has its own check.
Particles turbulent_cloud(int dimensions) {
  constexpr std::size_t kStars = 12;
  Particles cloud;
  Random random(1);
  for (std::size_t i = 0; i < kCloudGas + kStars; ++i) {
    const Vec3 x{random.uniform(), random.uniform(), dimensions == 3 ? random.uniform() : 0};
    const bool is_gas = i < kCloudGas;
    cloud.add(100, x, 40.0 * random.direction(dimensions), is_gas ? Component::gas : Component::star);
    make_optional_column(cloud, is_gas ? "u" : "birth_time").back() =
        is_gas ? random.uniform(300, 3000) : -4.5;
  }
  return cloud;
}

}  // namespace

double gas_disagreement(const Scene& scene) {
  const Particles start = turbulent_cloud(scene.axes());
  const auto end_on = [&](Device device) {
    Scene trial;
    std::tie(trial.method, trial.device, trial.dimensions) =
        std::tuple(Method::direct, device, scene.dimensions);
    std::tie(trial.dt, trial.softening, trial.gravitational_constant) = std::tuple(1.0, 0.01, 0.0);
    trial.periodic = scene.periodic > 0 ? 1 : 0;
    trial.gas.model = GasModel::galactic;
    assign(trial, "gas.ageing", "true");
    Simulation simulation(trial, {start});
    simulation.step();
    return simulation.snapshot().particles;
  };
  const Particles trusted = end_on(Device::cpu), found = end_on(Device::gpu);
  const auto ratio = [](double error, double size) {
    return error == 0 ? 0 : (std::isfinite(error) ? std::abs(error / size) : HUGE_VAL);
  };
  std::array<std::vector<double>, 4> errors;
  for (std::size_t i = 0; i < kCloudGas; ++i) {
    const auto error_in = [&](std::string_view name) {
      const std::span<const double> expected = trusted.optional_column(name),
                                    values = found.optional_column(name);
      return values.empty() ? HUGE_VAL : ratio(values[i] - expected[i], expected[i]);
    };
    errors[0].push_back(ratio(glm::distance(found.velocity[i], trusted.velocity[i]),
                              glm::distance(trusted.velocity[i], start.velocity[i])));
    errors[1].push_back(error_in("u"));
    errors[2].push_back(error_in("density"));
    errors[3].push_back(ratio(found.mass[i] - trusted.mass[i],
                              std::max(trusted.mass[i] - start.mass[i], 1e-3 * start.mass[i])));
  }
  double worst = 0;
  for (std::vector<double>& of_one : errors) worst = std::max(worst, quantile(of_one, 0.9));
  return worst;
}

DeviceChoice after_gas_check(const Scene& scene, DeviceChoice choice) {
  if (scene.device != Device::automatic || choice.device != Device::gpu || !scene.gas.flows()) return choice;
  const std::string& card = gl::require_device().renderer;
  const std::string key = fmt::format("gas_{}d_{}", scene.axes(), scene.periodic > 0 ? "periodic" : "open");
  std::string verdict = read_driver_cache(key);
  if (verdict.empty()) {
    try {
      verdict = gas_disagreement(scene) <= kMaxGasDisagreement ? "right" : "wrong";
    } catch (const GpuFailure& failure) {
      return {Device::cpu,
              fmt::format("auto took the CPU, since {} failed with gas: {}", card, failure.what())};
    } catch (const Diverged&) {
      verdict = "wrong";
    }
    write_driver_cache(key, verdict);
  }
  if (verdict == "right") return choice;
  return {Device::cpu,
          fmt::format("auto took the CPU, since the gas of {} disagrees with it. Please report this with "
                      "`sombrero bench --report FILE`; delete {} to try the card again",
                      card, driver_cache_path())};
}

}  // namespace sombrero
