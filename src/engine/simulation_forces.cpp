// A Simulation's forces, and what they say of its settings.

#include <numeric>

#include "engine/cosmic_start.h"
#include "engine/propagator.h"
#include "engine/step_check.h"
#include "gravity/force_setup.h"
#include "sombrero/engine/simulation.h"

namespace sombrero {

const Array& Simulation::accelerations(Progress& progress) {
  verify_last_step();
  return propagator_->stepper().accelerations(phase(), progress);
}

std::vector<glm::dvec4> Simulation::in_scene_units(std::vector<glm::dvec4> forces, bool of_particles) const {
  const glm::dvec4 units(Vec3(frame_.acceleration()), square(frame_.speed));
  const std::vector<double>& masses = identities_->mass;
  const double shift = potential_shift(scene_, frame_);
  const double total_mass = shift != 0 ? std::accumulate(masses.begin(), masses.end(), 0.0) : 0;
#pragma omp parallel for if (forces.size() > kRecordsWorthThreads)
  for (std::size_t i = 0; i < forces.size(); ++i) {
    const double others = total_mass - (of_particles ? masses[i] : 0);
    forces[i] = units * forces[i] + glm::dvec4(0, 0, 0, shift * others);
  }
  return forces;
}

std::vector<glm::dvec4> Simulation::forces(Progress& progress) {
  verify_last_step();
  const std::span<const glm::dvec4> fine = propagator_->stepper().fine_accelerations(phase(), progress);
  if (!fine.empty()) return in_scene_units({fine.begin(), fine.end()}, true);
  const std::span<const Record> records = read(accelerations(progress)).first(size());
  return in_scene_units({records.begin(), records.end()}, true);
}

std::vector<glm::dvec4> Simulation::forces_at(std::span<const Vec3> points, Progress& progress) {
  if (points.empty()) return {};
  std::vector<Record> targets(points.size());
  for (std::size_t i = 0; i < points.size(); ++i) {
    const Vec3& point = points[i];
    targets[i] = target_record(frame_, {point.x, point.y, scene_.dimensions == 3 ? point.z : 0}, i);
  }
  verify_last_step();
  const Array answer = propagator_->forces().evaluate({now_.positions, phase().time, targets}, progress);
  return in_scene_units({answer->host_records().begin(), answer->host_records().end()}, false);
}

std::optional<EnergySums> Simulation::sum_energies(Progress& progress) {
  const Array& present = accelerations(progress);
  return propagator_->potentials().sum_energies(now_.positions, now_.velocities, present, phase().time);
}

double Simulation::time_forces(Progress& progress) {
  propagator_->stepper().forget_accelerations();
  finish();
  const Stopwatch watch;
  accelerations(progress);
  finish();
  return watch.seconds();
}

void Simulation::measure_forces(bool on) {
  measures_forces_ = on;
  propagator_->forces().time_by_waiting(on);
}

double Simulation::force_seconds() const { return propagator_->forces().seconds(); }

bool Simulation::forces_were_cut_short() const { return propagator_->forces().was_cut_short(); }

std::vector<std::string> Simulation::warnings(Progress& progress) {
  const double longest = longest_step(*this, progress);
  std::vector<std::string> messages;
  double softening = HUGE_VAL;  // the least, and the greatest
  double softest = 0;
  for (const Component component : identities_->component) {
    softening = std::min(softening, scene_.softening_of(component));
    softest = std::max(softest, scene_.softening_of(component));
  }
  const double resolved = propagator_->forces().solver().resolved_softening() * frame_.length;
  if (resolved > softening * 1.001) {
    messages.push_back(
        fmt::format("blur resolves a softening of {:.3g} in places, not the {:g} asked for; "
                    "{}, or use tree or direct",
                    resolved, softening, scene_.close_pairs ? "raise refinement" : "turn close_pairs on"));
  }
  const MethodDescriptor& method = descriptor_of(scene_.method);
  const double widest = method.widest_softening_in_box;
  if (frame_.periodic && softest > 1.001 * widest * scene_.periodic) {
    messages.push_back(fmt::format(
        "a softening above {:g}% of the box can put {} several percent off the exact sum "
        "where matter is nearly uniform; use {:.2g} or less, or {}",
        100 * widest, name_of(scene_.method), widest * scene_.periodic, name_of(method.softer_in_box)));
  }
  if (scene_.friction && !propagator_->has_friction()) {
    messages.emplace_back(
        "friction does nothing here: it acts on rigid halos, black holes and heavy bodies, in a rigid halo "
        "or a [[potential]]. A live halo raises its own wake");
  }
  // Early on, expansion shortens the steps.
  double dt = *scene_.dt;
  if (scene_.cosmology.expands()) {
    dt = std::min(dt, scene_.cosmology.step / Expansion(scene_).at_time(time()).pace);
    if (const std::optional<std::string> warning = density_warning(scene_, *identities_))
      messages.push_back(*warning);
  }
  if (now_.gas && now_.gas->particles.empty())
    messages.emplace_back("gas.model does nothing here, since no particle has the component gas");
  if (now_.gas && !now_.gas->particles.empty() && step_counts().stepping == "fixed") {
    const double wanted = scale_factor() * frame_.time *
                          std::ranges::min(now_.gas->particles, {}, &GasParticle::wanted_step).wanted_step;
    if (dt > 2 * wanted)
      messages.push_back(
          fmt::format("dt = {:g} is too long for sound to be followed through the gas; use {:.2g} or less, "
                      "or individual stepping",
                      *scene_.dt, wanted));
  }
  if (step_counts().stepping == "fixed" && dt > longest) {
    messages.push_back(
        fmt::format("dt = {:g} is too long for a softening of {:g}, so energy will drift; use {:.2g} or "
                    "less, or individual stepping",
                    *scene_.dt, softening, longest / 2));
  }
  return messages;
}

}  // namespace sombrero
