#pragma once

#include <memory>

#include "sombrero/core/errors.h"
#include "sombrero/core/nudge.h"
#include "sombrero/core/progress.h"
#include "sombrero/core/scene.h"
#include "sombrero/core/snapshot.h"

namespace sombrero {

class ArrayOps;
class DeviceArray;
class Propagator;
class Store;
struct Checkpoint;
struct EnergySums;
struct ForceView;
struct Frame;
struct ParticleEdits;
struct RunContext;
struct RunFiles;

/// The state stopped being finite. The simulation has returned to the last finite state.
class Diverged : public Failure {
 public:
  using Failure::Failure;
};

/// Particles that move under a scene's physics. All values are in the scene's units, except those of a Nudge.
///
/// It has no thread and no window of its own. On the GPU it must stay on the thread that made it. A call that
/// throws, even Cancelled, leaves a consistent state. After GpuFailure, recover_on_cpu() restores one.
class Simulation {
 public:
  /// Fits the softening and the time step to the particles if the scene leaves them unset. Resumes from a
  /// saved run's solver state, unless its physics or particles have been changed.
  Simulation(Scene scene, Snapshot start);
  Simulation(Simulation&&) noexcept;
  Simulation& operator=(Simulation&&) noexcept;
  ~Simulation();

  [[nodiscard]] const Scene& scene() const { return scene_; }
  [[nodiscard]] Device device() const { return device_; }
  /// Why `auto` chose that device; empty if there was no choice.
  [[nodiscard]] const std::string& device_note() const { return device_note_; }
  [[nodiscard]] double time() const;
  [[nodiscard]] std::int64_t steps() const;
  [[nodiscard]] std::size_t size() const;
  /// 1 unless space expands. If it does, the time is the age of the universe, positions are comoving, and
  /// velocities are peculiar.
  [[nodiscard]] double scale_factor() const;
  /// Empty unless space expands.
  [[nodiscard]] std::optional<double> redshift() const;
  /// Throws InputError if space does not expand, or never has that redshift.
  [[nodiscard]] double time_at_redshift(double redshift) const;
  /// The work done by friction, drag and time-dependent hosts since the physics last changed.
  [[nodiscard]] double work() const;
  /// The same for the massless particles, as a mean per unit mass.
  [[nodiscard]] double massless_work() const;

  /// Takes one step of the scene's dt, or of `dt`, in the scene's direction. All particles end at the same
  /// time. A GPU may still be working when it returns, so divergence shows at the next step or at finish().
  void step(Progress& progress = Progress::unwatched(), std::optional<double> dt = std::nullopt) {
    take_steps(1, dt, progress);
  }
  /// Takes one step that ends at exactly that time.
  void step_to(double end, Progress& progress = Progress::unwatched());
  void finish();
  /// The number of steps that reach that time, if the last is shortened. Throws InputError if it is in the
  /// past.
  [[nodiscard]] std::int64_t steps_until(double end) const;
  /// Takes those steps, and calls `after_step` after each.
  void run_until(double end, const std::function<void()>& after_step = {},
                 Progress& progress = Progress::unwatched());

  struct StepCounts {
    /// "fixed", "individual", or "shared" where individual steps were requested but are not available: all
    /// particles then take the shortest step that any of them needs.
    std::string_view stepping;
    std::int64_t particle_steps = 0;  // since the physics last changed
    int halvings = 0;                 // of the last step, by the particle that needed the most
  };
  [[nodiscard]] StepCounts step_counts() const;

  Snapshot snapshot();
  /// The same with the solver's state, from which the constructor resumes exactly.
  Snapshot saved_state();

  /// Continues from the present state under another scene's physics: method, device, softening and so on.
  void reconfigure(const Scene& edited);
  /// Appends particles with new ids, as a new galaxy unless one is given. The other particles and the clock
  /// stay exactly as they are. Throws InputError if the particles are invalid, or there is not enough memory.
  void add(Particles more, std::optional<std::uint16_t> galaxy = {});
  /// Changes velocities by a rule, which needs no copy from a GPU.
  void nudge(const Nudge& change);

  /// A run on the GPU keeps a copy of its state in main memory. It renews the copy at each snapshot, and
  /// otherwise as often as this share of its time allows. The default is 1%.
  void set_rescue_share(double share);
  /// Returns to that copy, and continues from it on the CPU. Does nothing on the CPU.
  void recover_on_cpu();

  /// Each particle's acceleration and potential, from the other particles and the hosts: rigid halos and
  /// fixed fields. In a cosmological run, divide forces by a^2, and potentials by a, for physical values.
  std::vector<glm::dvec4> forces(Progress& progress = Progress::unwatched());
  /// The same accelerations, with the potential of the other particles alone. This costs less.
  std::vector<glm::dvec4> forces_with_own_potential(Progress& progress = Progress::unwatched());
  /// The hosts' part of forces(), for these particles, or for all if none are listed.
  std::vector<glm::dvec4> host_forces(std::span<const std::size_t> rows = {});
  /// As forces(), for massless points anywhere, by the scene's method, at about the cost of one evaluation.
  std::vector<glm::dvec4> forces_at(std::span<const Vec3> points, Progress& progress = Progress::unwatched());
  /// Evaluates the forces again, and returns the seconds that this took, including the wait for a GPU.
  double time_forces(Progress& progress = Progress::unwatched());

  /// Problems with the present settings, such as a step that is too long or a softening that is not resolved.
  std::vector<std::string> warnings(Progress& progress = Progress::unwatched());

  // The rest is for Sombrero's own layers. Its types are not installed, and its values are in frame()'s
  // units.

  [[nodiscard]] const Store& state() const;
  [[nodiscard]] const Frame& frame() const;
  [[nodiscard]] ArrayOps& arrays() const;
  [[nodiscard]] Propagator& propagator() const;
  /// How many steps take_steps() may join. It is above 1 only where the result does not depend on dt.
  [[nodiscard]] std::int64_t steps_at_once() const;
  /// As `count` calls of step(), in one pass over the particles.
  void take_steps(std::int64_t count, std::optional<double> dt, Progress& progress);
  Checkpoint checkpoint();
  /// The state's columns, with the fields that its arrays hold.
  [[nodiscard]] std::shared_ptr<const Particles> present_columns() const;
  /// The free hosts, which are the rigid halos and the bodies of recoiling potentials, as they started.
  [[nodiscard]] const std::vector<RigidHalo>& halo_shapes() const;
  void set_velocities(std::shared_ptr<DeviceArray> velocities);
  /// Changes some values in place, which keeps the solver, and the forces too unless positions or masses
  /// change. Returns false, and changes nothing, if the edits need a new Simulation.
  bool edit(const ParticleEdits& edits);
  /// As forces_with_own_potential(), without a copy. It is valid until the next call to this simulation.
  ForceView force_view(Progress& progress = Progress::unwatched());
  /// The sum of each particle's mass times the hosts' potential, in the scene's units.
  double energy_in_hosts();
  /// The sums for the energy, if the device can compute them by itself.
  std::optional<EnergySums> sum_energies(Progress& progress = Progress::unwatched());
  /// The files that this run has written or was resumed from.
  RunFiles& files();

 private:
  struct Origin;
  struct States;

  void start_from(Scene scene, Snapshot start);
  /// Changes nothing if it throws. `state` is in main memory.
  void install(RunContext context, Store state, Origin origin, const SolverState* resumed);
  [[nodiscard]] Checkpoint checkpoint_of(Store on_host) const;
  const std::shared_ptr<DeviceArray>& accelerations(Progress& progress);
  void verify_last_step();
  [[noreturn]] void throw_diverged() const;

  Scene scene_;
  Device device_ = Device::cpu;
  std::string device_note_;
  std::unique_ptr<Propagator> propagator_;
  std::unique_ptr<States> states_;
  std::shared_ptr<RunFiles> files_;  // made on first use
};

}  // namespace sombrero
