// A Simulation's forces, and what they say of its settings.

#include <numeric>

#include "engine/cosmic_start.h"
#include "engine/propagator.h"
#include "engine/step_check.h"
#include "gravity/distant_groups.h"
#include "gravity/force_setup.h"
#include "scene/particle_softening.h"
#include "sombrero/engine/simulation.h"

namespace sombrero {
namespace {

/// In the scene's units. The uniform field's potential is then zero at the scene's origin, not the frame's.
glm::dvec4 of_hosts(const glm::dvec4& value, const Scene& scene, const Frame& frame) {
  return {Vec3(value) * frame.acceleration(),
          value.w * square(frame.speed) - glm::dot(scene.field, frame.origin)};
}

}  // namespace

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
  std::vector<glm::dvec4> all = forces_with_own_potential(progress);
  if (propagator_->potentials().potentials().empty()) return all;
  const std::vector<glm::dvec4> hosts = host_forces();
  for (std::size_t i = 0; i < all.size(); ++i) all[i].w += hosts[i].w;
  return all;
}

std::vector<glm::dvec4> Simulation::host_forces(std::span<const std::size_t> rows) {
  constexpr std::size_t kBatch = 1 << 16;  // so that the positions take little memory
  std::vector<glm::dvec4> values(rows.empty() ? size() : rows.size(), glm::dvec4(0));
  const PotentialTerm& hosts = propagator_->potentials();
  if (hosts.potentials().empty()) return values;
  verify_last_step();
  const std::span<const Record> bodies = read(now_.positions);
  for (std::size_t first = 0; first < values.size(); first += kBatch) {
    std::vector<Vec3> positions;
    std::vector<float> softenings;
    for (std::size_t k = first; k < std::min(first + kBatch, values.size()); ++k) {
      const std::size_t row = rows.empty() ? k : rows[k];
      positions.push_back(now_.fine ? now_.fine->positions[row] : Vec3(bodies[row]));
      softenings.push_back(static_cast<float>(hosts.softenings()[row]));
    }
    std::ranges::transform(hosts.values_at(positions, bodies.subspan(size()), phase().time, {softenings}),
                           &values[first],
                           [&](const glm::dvec4& value) { return of_hosts(value, scene_, frame_); });
  }
  return values;
}

std::vector<glm::dvec4> Simulation::forces_with_own_potential(Progress& progress) {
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
  std::vector<glm::dvec4> all =
      in_scene_units({answer->host_records().begin(), answer->host_records().end()}, false);
  if (propagator_->potentials().potentials().empty()) return all;
  const std::vector<glm::dvec4> hosts =
      propagator_->potentials().values_at(std::vector<Vec3>(targets.begin(), targets.end()),
                                          read(now_.positions).subspan(size()), phase().time, {});
  for (std::size_t i = 0; i < all.size(); ++i) all[i].w += of_hosts(hosts[i], scene_, frame_).w;
  return all;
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
  const ParticleSoftenings softening_of(scene_, *columns_);
  for (std::size_t i = 0; i < size(); ++i) {
    softening = std::min(softening, softening_of(i));
    softest = std::max(softest, softening_of(i));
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
  if (!now_.fine && (device_ == Device::cpu || steps() == 0) &&
      has_distant_cluster(propagator_->setup(), read(now_.positions))) {
    messages.emplace_back(
        "a compact group lies so far from the rest that float32 positions cannot resolve it; use individual "
        "stepping on the CPU, without gas");
  }
  if (scene_.friction == true && !propagator_->has_friction()) {
    messages.emplace_back(
        "friction does nothing here: it acts on galaxies, black holes and heavy bodies, in a rigid halo "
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
