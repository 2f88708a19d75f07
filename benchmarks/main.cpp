#include <algorithm>

#include "benchmarks.h"
#include "engine/methods.h"
#include "platform/memory.h"

int main(int argc, char** argv) {
  using namespace sombrero::benchmarks;
  using Group = std::pair<std::string_view, bool (*)()>;
  constexpr auto kGroups = std::to_array<Group>({{"direct", direct_speed},
                                                 {"blur", blur_speed},
                                                 {"tree", tree_speed},
                                                 {"chart", time_against_error},
                                                 {"contest", blur_against_tree},
                                                 {"traffic", gpu_traffic},
                                                 {"gpu", gpu_speed},
                                                 {"gpu-large", large_gpu_speed},
                                                 {"generation", generation_speed},
                                                 {"drawing", drawing_speed},
                                                 {"reading", reading_speed},
                                                 {"measuring", measuring_speed},
                                                 {"accuracy", blur_accuracy},
                                                 {"tree-accuracy", tree_accuracy},
                                                 {"validation", validation},
                                                 {"steps", step_speed},
                                                 {"orbits", orbit_speed},
                                                 {"live-halo", live_halo},
                                                 {"friction", friction},
                                                 {"core-collapse", core_collapse},
                                                 {"clusters", few_bodies},
                                                 {"encounters", encounter_speed},
                                                 {"gas", gas_speed},
                                                 {"gas-validation", gas_validation},
                                                 {"star-formation", star_formation},
                                                 {"cosmology", cosmology}});
  const std::vector<std::string_view> wanted(argv + 1, argv + argc);
  const auto find = [&](std::string_view name) { return std::ranges::find(kGroups, name, &Group::first); };
  if (wanted.empty() ||
      std::ranges::any_of(wanted, [&](std::string_view name) { return find(name) == kGroups.end(); })) {
    std::string usage = "usage: sombrero-benchmarks GROUP...\ngroups:";
    for (const Group& group : kGroups) usage.append(" ").append(group.first);
    std::fprintf(stderr, "%s\n", usage.c_str());
    return 2;
  }
  try {
    sombrero::platform::release_large_blocks_when_freed();
    std::setvbuf(stdout, nullptr, _IOLBF, 0);
    fmt::print("CPU: {}\n", describe_device(sombrero::Device::cpu));
    bool met = true;
    for (const std::string_view name : wanted) {
      fmt::print("\n## {}\n", name);
      met = find(name)->second() && met;
    }
    return met ? 0 : 1;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 1;
  }
}
