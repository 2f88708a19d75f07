#include "engine/propagator.h"

#include "gravity/blur/heavy_bodies.h"

namespace sombrero {
namespace {

/// The few that outweigh the rest, and the heaviest black holes. Other particles stand for many stars each.
std::vector<std::uint32_t> bodies_that_sink(ForceSetup setup, const Identities& particles,
                                            std::span<const Record> bodies) {
  constexpr std::size_t kMost = 64;
  find_heavy_bodies(bodies.first(setup.count), setup);
  std::vector<std::uint32_t> rows;
  for (std::uint32_t i = 0; i < setup.count; ++i) {
    if (bodies[i].w >= setup.lightest_heavy_body || particles.component[i] == Component::black_hole)
      rows.push_back(i);
  }
  std::ranges::stable_sort(rows, std::greater(), [&](std::uint32_t row) { return bodies[row].w; });
  rows.resize(std::min(rows.size(), kMost));
  return rows;
}

}  // namespace

Propagator::Propagator(const Scene& scene, Device device, const Frame& frame, const ForceSetup& setup,
                       const Identities& particles, std::span<const Record> bodies,
                       std::vector<RigidHalo> halos)
    : frame_(frame), halos_(std::move(halos)), forces_(scene.method, device, setup, halos_.size()) {
  ExternalPotentials all(scene, halos_, frame);
  std::unique_ptr<PotentialTerm> term =
      device == Device::gpu ? make_gpu_potential_term(std::move(all), setup, arrays())
                            : std::make_unique<PotentialTerm>(std::move(all), setup.count, arrays());
  potentials_ = term.get();
  forces_.add(std::move(term));
  stepper_ =
      stepper_for(scene, device).make({forces_, frame, setup, particles.mass, &potentials_->potentials()});
  if (scene.friction) {
    friction_.emplace(potentials_->potentials(), bodies_that_sink(setup, particles, bodies), setup.count,
                      scene.coulomb_logarithm);
  }
}

Phase Propagator::advance(const Phase& now, double length, const Scene& scene, Progress& progress) {
  stepper_->begin_step();
  if (scene.cosmology.expands()) return advance_comoving(now, length, scene, progress);
  if (!has_friction()) return stepper_->advance(now, length, scene, progress);
  return slowed(stepper_->advance(slowed(now, length / 2), length, scene, progress), length / 2);
}

bool Propagator::has_friction() const {
  return friction_ && !friction_->rows().empty() && !potentials_->potentials().empty();
}

Phase Propagator::slowed(Phase now, double duration) const {
  const std::span<const std::uint32_t> rows = friction_->rows();
  const std::shared_ptr<RecordSample> positions = arrays().sample(now.positions, rows);
  const std::shared_ptr<RecordSample> velocities = arrays().sample(now.velocities, rows);
  const std::vector<Vec3> kicks =
      friction_->kicks(positions->fetch_all(), velocities->fetch_all(), now.time, duration);
  const std::shared_ptr<FineState> fine = now.fine ? std::make_shared<FineState>(*now.fine) : nullptr;
  for (std::size_t k = 0; k < rows.size(); ++k) {
    if (kicks[k] == Vec3(0)) continue;
    const Vec3 velocity =
        fine ? fine->velocities[rows[k]] += kicks[k] : Vec3(velocities->fetch_all()[k]) + kicks[k];
    const Nudge change{.steered = rows[k], .wanted_velocity = velocity, .response = 1};
    now.velocities = arrays().nudge(now.positions, now.velocities, change, rows[k] + 1, false);
  }
  now.fine = fine;
  return now;
}

}  // namespace sombrero
