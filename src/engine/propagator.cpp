#include "engine/propagator.h"

#include <map>

namespace sombrero {

Propagator::Propagator(const Scene& scene, Device device, const Frame& frame, const ForceSetup& setup,
                       const Identities& particles, std::span<const Record> bodies,
                       std::vector<RigidHalo> halos)
    : frame_(frame),
      setup_(setup),
      halos_(std::move(halos)),
      forces_(scene.method, device, setup, halos_.size()),
      friction_(scene, frame, setup, particles, bodies, halos_, arrays()),
      steps_are_fixed_(stepper_for(scene, device).name == "fixed") {
  const bool can_be_pushed = has_friction() || !halos_.empty() || (setup.count > 1 && setup.total_mass > 0);
  ExternalPotentials all(scene, halos_, frame, least_core_for(can_be_pushed));
  std::unique_ptr<PotentialTerm> term =
      device == Device::gpu ? make_gpu_potential_term(std::move(all), setup, arrays())
                            : std::make_unique<PotentialTerm>(std::move(all), setup, arrays());
  potentials_ = term.get();
  forces_.add(std::move(term));
  auto meter = std::make_unique<WorkMeter>(scene, *potentials_, arrays(), frame, halos_);
  work_ = meter.get();
  forces_.add(std::move(meter));
  stepper_ = stepper_for(scene, device)
                 .make({forces_, frame, setup, particles.mass, &potentials_->potentials(), work_});
}

Phase Propagator::advance(const Phase& now, double length, const Scene& scene, std::span<const double> masses,
                          Progress& progress) {
  stepper_->begin_step();
  if (scene.cosmology.expands()) return advance_comoving(now, length, scene, progress);
  if (!has_friction()) return advance_metered(now, length, scene, masses, progress);

  // Friction acts for half a part before and after each part. Each ends the steps of all particles, so only
  // few can afford many parts; but the dt of many particles is short.
  const double most_parts =
      steps_are_fixed_ ? 1 : std::clamp(std::floor(16384 / static_cast<double>(masses.size())), 1.0, 256.0);
  Phase next = now;
  for (double left = length; left != 0;) {
    const double wanted =
        most_parts > 1 ? friction_.longest_step(next.positions, next.velocities, next.time) : HUGE_VAL;
    const double parts = std::ceil(std::abs(left) / std::max(wanted, std::abs(length) / most_parts));
    const double part = parts > 1 ? left / parts : left;
    next =
        slowed(advance_metered(slowed(std::move(next), part / 2), part, scene, masses, progress), part / 2);
    left -= part;
  }
  return next;
}

Phase Propagator::advance_metered(const Phase& now, double length, const Scene& scene,
                                  std::span<const double> masses, Progress& progress) {
  work_->begin(
      {now.positions, now.velocities, now.time, length, scene.drag * frame_.time, !steps_are_fixed_, masses});
  Phase next = stepper_->advance(now, length, scene, progress);
  const WorkMeter::Work done = work_->finish(next.positions, next.velocities, now.time + length);
  next.work = now.work + done.total;
  next.massless_work = now.massless_work + done.massless;
  return next;
}

Phase Propagator::slowed(Phase now, double duration) const {
  constexpr std::size_t kMostNudges = 8;  // beyond which it is quicker to fetch a GPU's array
  const std::vector<Friction::Kick> kicks =
      friction_.kicks(now.positions, now.velocities, now.time, duration);
  if (kicks.empty()) return now;
  std::vector<std::uint32_t> rows(kicks.size());
  std::ranges::transform(kicks, rows.begin(), &Friction::Kick::row);
  const std::shared_ptr<RecordSample> bodies = arrays().sample(now.positions, rows);
  const std::shared_ptr<FineState> fine = now.fine ? std::make_shared<FineState>(*now.fine) : nullptr;
  const bool nudges = now.velocities->host_records().empty() && kicks.size() <= kMostNudges;
  BigVector<Record> velocities = nudges ? BigVector<Record>() : arrays().copy_of(now.velocities);
  std::map<std::uint32_t, Record> nudged;
  if (nudges) {
    const std::shared_ptr<RecordSample> sample = arrays().sample(now.velocities, rows);
    for (std::size_t k = 0; k < rows.size(); ++k) nudged[rows[k]] = sample->fetch_all()[k];
  }

  double gain = 0;
  for (std::size_t k = 0; k < kicks.size(); ++k) {
    const auto& [row, change] = kicks[k];
    Record& record = nudges ? nudged[row] : velocities[row];
    const Vec3 before = fine ? fine->velocities[row] : Vec3(record);
    record = Record(before + change, record.w);
    const Vec3 after = fine ? fine->velocities[row] += change : Vec3(record);
    gain += bodies->fetch_all()[k].w * glm::dot(after - before, after + before) / 2;
  }
  for (const auto& [row, velocity] : nudged) {
    const Nudge change{.steered = row, .wanted_velocity = velocity, .response = 1};
    now.velocities = arrays().nudge(now.positions, now.velocities, change, row + 1, false);
  }
  if (!nudges) now.velocities = arrays().upload(std::move(velocities));
  now.fine = fine;
  now.work += gain * frame_.mass * square(frame_.speed);
  return now;
}

}  // namespace sombrero
