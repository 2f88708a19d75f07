// Starting a Simulation, and changing its physics or its particles on the way.

#include <numeric>

#include "engine/cosmic_start.h"
#include "engine/device_choice.h"
#include "engine/fitting.h"
#include "engine/gas_start.h"
#include "engine/preset_step.h"
#include "engine/propagator.h"
#include "engine/step_check.h"
#include "gravity/distant_groups.h"
#include "gravity/force_setup.h"
#include "io/particle_checks.h"
#include "particles/columns.h"
#include "physics/gas/gas_columns.h"
#include "scene/combinations.h"
#include "scene/magnitudes.h"
#include "scene/particle_softening.h"
#include "sombrero/core/setting_text.h"
#include "sombrero/engine/simulation.h"

namespace sombrero {

struct Records {
  BigVector<Record> positions;
  BigVector<Record> velocities;
  std::shared_ptr<const FineState> fine = {};
};

namespace {

void require_sound(const Particles& particles) {
  const std::size_t count = particles.size();
  for_required_columns(
      [&](const auto& column) {
        if (column.size() == count) return;
        throw InputError(
            "the particles have {} masses, but another column has {} entries; fill them with add() or "
            "resize()",
            count, column.size());
      },
      particles);
  if (count == 0) throw InputError("there are no particles to simulate");
  io::check_values(particles, {0, count}, "the particles");
}

Records records_of(const Snapshot& snapshot, const Frame& frame) {
  const Particles& particles = snapshot.particles;
  const std::size_t count = particles.size();
  BigVector<Record> positions(count + snapshot.halos.size());
  BigVector<Record> velocities(positions.size());
#pragma omp parallel for if (count > kRecordsWorthThreads)
  for (std::size_t i = 0; i < count; ++i) {
    positions[i] = frame.position_record(particles.position[i], particles.mass[i]);
    velocities[i] = Record(particles.velocity[i] / frame.speed, 0);
  }
  for (std::size_t h = 0; h < snapshot.halos.size(); ++h) {
    positions[count + h] = frame.position_record(snapshot.halos[h].position, snapshot.halos[h].mass);
    velocities[count + h] = Record(snapshot.halos[h].velocity / frame.speed, 0);
  }
  return {std::move(positions), std::move(velocities)};
}

FineState fine_state_of(const Snapshot& snapshot, const Frame& frame) {
  FineState fine{snapshot.particles.position, snapshot.particles.velocity};
  for (const RigidHalo& halo : snapshot.halos) {
    fine.positions.push_back(halo.position);
    fine.velocities.push_back(halo.velocity);
  }
  for (Vec3& x : fine.positions) {
    x = (x - frame.origin) / frame.length;
    if (frame.periodic) x -= glm::floor(x + 0.5);
  }
  for (Vec3& v : fine.velocities) v /= frame.speed;
  return fine;
}

void free_motion(Particles& particles) {
  particles.position = std::vector<Vec3>();
  particles.velocity = std::vector<Vec3>();
}

/// Solvers want a total mass near 1. Changing the unit of mass by 4^k changes that of speed by 2^k, which
/// rounds no record.
void fit_unit_of_mass(double total_mass, Frame& frame, Records& records) {
  const double total = total_mass / frame.mass;
  if (total == 0) return;
  const int k = static_cast<int>(std::ceil(std::log2(total / kMostTotalMass) / 2));
  frame.mass = std::ldexp(frame.mass, 2 * k);
  frame.speed = std::ldexp(frame.speed, k);
  frame.time = std::ldexp(frame.time, -k);
  for (Record& body : records.positions) body.w = std::ldexp(body.w, -2 * k);
  for (Record& velocity : records.velocities) velocity *= std::ldexp(1.0F, -k);
}

}  // namespace

struct Simulation::Start {
  Scene scene;
  Device device;
  Frame frame;
  ForceSetup setup;
  Records records;
  std::vector<RigidHalo> halos;
  std::shared_ptr<const Particles> columns;
  double time;
  std::int64_t steps;
  Vec3 unwrap_centre;
  const SolverState* resumed;  // or null
  std::shared_ptr<const GasState> gas;
};

Simulation::Simulation(Scene scene, Snapshot start) {
  require_sound(start.particles);
  drop_stale_columns(start.particles);
  const Scene given = scene;
  try {
    start_from(std::move(scene), std::move(start));
  } catch (const std::exception&) {
    rethrow_naming_extreme(given);
  }
}

void Simulation::start_from(Scene scene, Snapshot start) {
  validate(scene);
  settle_gas_model(scene, start);
  require_known_energies(scene, start);
  Particles& particles = start.particles;
  if (scene.dimensions == 2) start.flatten();
  require_compatible(scene, !start.halos.empty());
  settle_cosmology(scene, start);
  if (!columns_) require_plausible_density(scene, start);
  const bool fits_step = !scene.dt;
  gas::complete_energies(scene, particles);
  fit_to_particles(scene, start);

  const SolverState* const saved = start.solver.get();
  const bool resumes = saved != nullptr && saved->suits(scene) && saved->describes(start);
  const Frame frame = resumes ? saved->frame : Frame(scene, particles);
  Records records = resumes ? Records{saved->positions, saved->velocities} : records_of(start, frame);
  ForceSetup setup = make_force_setup(scene, frame, particles, records.positions);
  // Only individual steps keep the float64 positions that such a group needs.
  if (scene.stepping == Stepping::automatic && allows_individual_steps(scene) && !resumes &&
      has_distant_cluster(setup, records.positions))
    scene.stepping = Stepping::individual;
  if (stepper_for(scene, Device::cpu).needs_fine_state)
    records.fine =
        resumes && saved->fine ? saved->fine : std::make_shared<FineState>(fine_state_of(start, frame));
  free_motion(particles);

  DeviceChoice choice = choose_device(scene.method, allowed_device(scene), setup,
                                      std::span(records.positions).first(setup.count));
  // The GPU's blur sizes its first root by the reach, so there it must be the present one.
  if (resumes && choice.device == Device::cpu) setup.reach = saved->reach;
  const Vec3 first_centre = columns_ && frame.periodic ? unwrap_centre_ : frame.origin;
  std::shared_ptr<const GasState> gas;
  if (scene.gas.flows()) {
    gas = resumes ? saved->gas
                  : gas::state_of(scene, frame, particles, records.positions, records.velocities, start.time);
    gas::clear_columns(particles);
  }
  const bool keeps_columns = columns_ && !gas && !now_.gas &&
                             std::ranges::equal(columns_->optional_column(kSofteningColumn),
                                                particles.optional_column(kSofteningColumn));
  install({.scene = std::move(scene),
           .device = choice.device,
           .frame = frame,
           .setup = std::move(setup),
           .records = std::move(records),
           .halos = std::move(start.halos),
           .columns = keeps_columns ? columns_ : std::make_shared<const Particles>(std::move(particles)),
           .time = start.time,
           .steps = saved != nullptr ? saved->steps : now_.steps,
           .unwrap_centre = resumes ? saved->unwrap_centre : first_centre,
           .resumed = resumes ? saved : nullptr,
           .gas = std::move(gas)});
  stated_units_ = start.stated_units;
  extras_ = std::move(start.extras);
  device_note_ = std::move(choice.note);
  if (fits_step) shorten_fitted_step(*this, Progress::unwatched());
}

void Simulation::install(Start start) {
  auto propagator =
      std::make_unique<Propagator>(start.scene, start.device, start.frame, start.setup, *start.columns,
                                   start.records.positions, std::move(start.halos));
  propagator->forces().time_by_waiting(measures_forces_);
  std::shared_ptr<SolverState> rescue;
  if (start.device == Device::gpu) {
    rescue = std::make_shared<SolverState>(
        start.resumed != nullptr
            ? *start.resumed
            : SolverState{.positions = start.records.positions, .velocities = start.records.velocities});
  }
  Moment now{propagator->arrays().upload(std::move(start.records.positions)),
             propagator->arrays().upload(std::move(start.records.velocities)),
             start.time,
             start.steps,
             start.device == Device::cpu ? std::move(start.records.fine) : nullptr,
             std::move(start.gas),
             start.resumed != nullptr ? start.resumed->expansion_work : 0};
  if (start.resumed != nullptr) {
    now.work = start.resumed->work;
    now.massless_work = start.resumed->massless_work;
    propagator->forces().solver().recall(start.resumed->memory);
    propagator->stepper().resume({now.positions, now.velocities, now.time / start.frame.time},
                                 *start.resumed);
  }

  // Nothing below can fail.
  scene_ = std::move(start.scene);
  device_ = start.device;
  frame_ = start.frame;
  unwrap_centre_ = start.unwrap_centre;
  reach_ = start.setup.reach;
  identities_ = columns_ = std::move(start.columns);
  propagator_ = std::move(propagator);
  now_ = std::move(now);
  if (rescue) {
    rescue->fine = nullptr;
    describe_solver(*rescue);
  }
  constexpr double kSecondsAParticle = 1e-8;  // a guess at the first copy's cost
  rescue_ = {std::move(rescue), now_.time, kSecondsAParticle * static_cast<double>(size())};
}

void Simulation::reconfigure(const Scene& scene) {
  const bool is_settled = scene.dt && scene.integrator != Integrator::automatic &&
                          !(scene.stepping == Stepping::automatic && has_outdated_preset_step(scene));
  if (is_settled && !needs_new_solver(scene_, scene) &&
      &stepper_for(scene, device_) == &stepper_for(scene_, device_)) {
    validate(scene);
    require_compatible(scene, !halo_shapes().empty());
    scene_ = scene;
    return;
  }
  Snapshot now = snapshot();
  if (frame_.periodic) {
    const auto unwrap = [&](Vec3& x) {
      x = unwrap_centre_ + nearest_image(x - unwrap_centre_, scene_.periodic);
    };
    for (Vec3& x : now.particles.position) unwrap(x);
    for (RigidHalo& halo : now.halos) unwrap(halo.position);
  }
  Scene changed = scene;
  if (scene_.own_softenings && scene.softening != scene_.softening) changed.own_softenings = false;
  start_from(std::move(changed), std::move(now));
}

void Simulation::add(Particles more) { join(std::move(more), std::ranges::max(columns_->galaxy) + 1); }

void Simulation::add_to_last_galaxy(Particles more) { join(std::move(more), columns_->galaxy.back()); }

void Simulation::join(Particles more, std::uint16_t galaxy) {
  require_sound(more);
  if (Scene flowing = scene_; settle_gas_model(flowing, {more})) reconfigure(flowing);
  require_memory_for(size() + more.size());
  finish();
  std::iota(more.id.begin(), more.id.end(), std::ranges::max(columns_->id) + 1);
  std::ranges::fill(more.galaxy, galaxy);
  gas::complete_energies(scene_, more);
  Snapshot added{std::move(more)};
  if (scene_.dimensions == 2) added.flatten();
  auto columns = std::make_shared<Particles>(*present_columns());
  // Newcomers take the scene's softening, so that the number of different ones stays bounded.
  added.particles.optional_columns.erase(std::string(kSofteningColumn));
  if (scene_.own_softenings)
    std::ranges::fill(make_optional_column(added.particles, kSofteningColumn), *scene_.softening);
  columns->append(added.particles);
  free_motion(*columns);

  Frame frame = frame_;
  Records records{propagator_->arrays().copy_of(now_.positions),
                  propagator_->arrays().copy_of(now_.velocities)};
  fit_unit_of_mass(std::accumulate(columns->mass.begin(), columns->mass.end(), 0.0), frame, records);
  const Records new_records = records_of(added, frame);
  const auto insert = [&](auto& to, const auto& from) {
    const auto first_halo = to.begin() + static_cast<std::ptrdiff_t>(size());
    to.insert(first_halo, from.begin(), from.end());
  };
  insert(records.positions, new_records.positions);
  insert(records.velocities, new_records.velocities);
  if (now_.fine) {
    FineState fine{now_.fine->positions, now_.fine->velocities};
    for (Vec3& v : fine.velocities) v *= frame_.speed / frame.speed;
    const FineState more_fine = fine_state_of(added, frame);
    insert(fine.positions, more_fine.positions);
    insert(fine.velocities, more_fine.velocities);
    records.fine = std::make_shared<const FineState>(std::move(fine));
  }
  ForceSetup setup = make_force_setup(scene_, frame, *columns, records.positions);
  std::shared_ptr<const GasState> gas;
  if (now_.gas) {
    gas = gas::state_of(scene_, frame, *columns, records.positions, records.velocities, now_.time);
    gas::clear_columns(*columns);
  }
  install({scene_, device_, frame, std::move(setup), std::move(records), halo_shapes(), std::move(columns),
           now_.time, now_.steps, unwrap_centre_, nullptr, std::move(gas)});
}

}  // namespace sombrero
