#include "engine/checkpoint.h"

namespace sombrero {

bool has_component_arrays(const Store& store) {
  return std::ranges::any_of(store.entries(),
                             [](const Store::Entry& entry) { return entry.layout->component.has_value(); });
}

ParticleView Checkpoint::view() const {
  const Store& store = solver.store;
  const Frame& frame = solver.frame;
  ParticleView all{
      *store.columns,
      VectorView::of(store.view(kPositions), store.view(kPositions64), frame.origin, frame.length),
      VectorView::of(store.view(kVelocities), store.view(kVelocities64), Vec3(0), frame.speed), header.halos,
      header.time};
  for (std::size_t h = 0; h < all.halos.size(); ++h) {
    all.halos[h].position = all.position[all.size() + h];
    all.halos[h].velocity = all.velocity[all.size() + h];
  }
  return all;
}

std::shared_ptr<const Particles> Checkpoint::columns() const {
  if (!has_component_arrays(solver.store)) return solver.store.columns;
  auto all = std::make_shared<Particles>(*solver.store.columns);
  solver.store.export_fields(scene_units_of(solver.frame, solver.scene), *all);
  return all;
}

Snapshot Checkpoint::snapshot() const {
  ParticleView now = view();
  Snapshot result = header;
  Particles& particles = result.particles;
  particles.reserve(now.size());  // on huge pages, which the assignment keeps
  particles = now.columns;
  particles.position.resize(now.size());
  particles.velocity.resize(now.size());
  now.position.copy_to(particles.position);
  now.velocity.copy_to(particles.velocity);
  result.halos = std::move(now.halos);
  solver.store.export_fields(scene_units_of(solver.frame, solver.scene), particles);
  return result;
}

Snapshot Checkpoint::saved_state() const {
  Snapshot result = snapshot();
  result.solver = std::make_shared<SolverState>(solver);
  return result;
}

}  // namespace sombrero
