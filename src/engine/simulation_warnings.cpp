// Warnings about settings that do not suit a Simulation's present state.

#include "engine/cosmic_start.h"
#include "engine/simulation_states.h"
#include "engine/step_check.h"
#include "gravity/distant_groups.h"
#include "scene/particle_softening.h"

namespace sombrero {

std::vector<std::string> Simulation::warnings(Progress& progress) {
  const double longest = longest_step(*this, progress);
  std::vector<std::string> messages;
  double softening = HUGE_VAL;  // the smallest
  double largest = 0;
  const ParticleSoftenings softening_of(scene_, *state().columns);
  for (std::size_t i = 0, count = softening_of.are_uniform() ? 1 : size(); i < count; ++i) {
    softening = std::min(softening, softening_of(i));
    largest = std::max(largest, softening_of(i));
  }
  const double resolved = propagator().forces().solver().resolved_softening() * frame().length;
  if (resolved > softening * 1.001) {
    messages.push_back(
        fmt::format("blur resolves a softening of {:.3g} in places, not the {:g} asked for; "
                    "{}, or use tree or direct",
                    resolved, softening, scene_.close_pairs ? "raise refinement" : "turn close_pairs on"));
  }
  const MethodDescriptor& method = descriptor_of(scene_.method);
  const double widest = method.max_periodic_softening;
  if (frame().periodic && largest > 1.001 * widest * scene_.periodic) {
    messages.push_back(
        fmt::format("a softening above {:g}% of the box can put {} several percent off the exact sum "
                    "where matter is nearly uniform; use {:.2g} or less, or {}",
                    100 * widest, name_of(scene_.method), widest * scene_.periodic,
                    name_of(method.method_for_large_softening)));
  }
  if (!state().has(kPositions64) && (device_ == Device::cpu || steps() == 0) &&
      has_distant_cluster(propagator().context().setup, arrays().read(state().positions()))) {
    messages.emplace_back(
        "a compact group lies so far from the rest that float32 positions cannot resolve it; use individual "
        "stepping on the CPU, without gas");
  }
  const RunContext& context = propagator().context();
  const double dt =
      std::min(*scene_.dt, context.clock.longest_interval(time() / frame().time) * frame().time);
  if (context.clock.expands()) {
    if (const std::optional<std::string> warning = density_warning(scene_, *state().columns))
      messages.push_back(*warning);
  }
  for (const auto& module : propagator().modules()) module->add_warnings(state(), dt, messages);
  if (step_counts().stepping == "fixed" && dt > longest) {
    messages.push_back(
        fmt::format("dt = {:g} is too long for a softening of {:g}, so energy will drift; use {:.2g} or "
                    "less, or individual stepping",
                    *scene_.dt, softening, longest / 2));
  }
  return messages;
}

}  // namespace sombrero
