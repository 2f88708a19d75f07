#pragma once

#include "sombrero/core/errors.h"
#include "sombrero/core/frame.h"
#include "sombrero/core/snapshot.h"
#include "sombrero/engine/dynamics.h"  // which programs may have reached through this header

namespace sombrero {

class Propagator;
struct FineState;
struct GasState;
struct Phase;
struct RunFiles;

/// The state stopped being finite. The simulation has gone back to the last one that was.
class Diverged : public Failure {
 public:
  using Failure::Failure;
};

/// Particles moving under a scene's physics. Values in and out are in the scene's units, except
/// Records, Arrays, Nudges and EnergySums, which are in those of frame().
///
/// It has no thread and no window of its own. On the GPU it must stay on the thread that made it. A call that
/// throws, Cancelled included, leaves a whole state behind; after GpuFailure, recover_on_cpu() gets it.
class Simulation {
 public:
  /// Fits the softening and the time step to the particles if the scene leaves them open. Takes up a saved
  /// run's solver state, unless its physics or particles have been changed.
  Simulation(Scene scene, Snapshot start);
  Simulation(Simulation&&) noexcept;
  Simulation& operator=(Simulation&&) noexcept;
  ~Simulation();

  [[nodiscard]] const Scene& scene() const { return scene_; }
  [[nodiscard]] Device device() const { return device_; }
  /// Why `auto` took that device; empty if there was no choice.
  [[nodiscard]] const std::string& device_note() const { return device_note_; }
  [[nodiscard]] double time() const { return now_.time; }
  /// 1 unless space expands. The time is then the universe's age, positions are comoving, and velocities
  /// peculiar.
  [[nodiscard]] double scale_factor() const { return scale_factor_at(now_.time); }
  /// Empty unless space expands.
  [[nodiscard]] std::optional<double> redshift() const;
  /// Throws InputError if space does not expand, or never has that redshift.
  [[nodiscard]] double time_at_redshift(double redshift) const;
  /// As Energies has it.
  [[nodiscard]] double expansion_work() const { return now_.expansion_work; }
  /// The energy that friction, drag and changing hosts have given since the physics last changed.
  [[nodiscard]] double work() const { return now_.work; }
  /// The same for a massless particle, on average and for each unit of mass.
  [[nodiscard]] double massless_work() const { return now_.massless_work; }
  [[nodiscard]] std::int64_t steps() const { return now_.steps; }
  [[nodiscard]] std::size_t size() const { return identities_->size(); }

  /// Goes on from the present state under another scene's physics: method, device, softening and so on.
  void reconfigure(const Scene& scene);

  /// One step of the scene's dt, or of `dt`, in the scene's direction. With individual steps it ends with all
  /// particles at one time. A GPU may still be working when it returns, so divergence shows at the next step
  /// or at finish().
  void step(Progress& progress = Progress::unwatched(), std::optional<double> dt = std::nullopt);
  /// One step of whatever length ends at exactly that time.
  void step_to(double end, Progress& progress = Progress::unwatched());
  void finish();
  /// How many steps reach that time, if the last is shortened. Throws InputError if it is past.
  [[nodiscard]] std::int64_t steps_until(double end) const;
  /// Takes those steps, and calls `after_step` after each.
  void run_until(double end, const std::function<void()>& after_step = {},
                 Progress& progress = Progress::unwatched());

  struct StepCounts {
    /// "fixed", "individual", or "shared" where individual steps were asked for but cannot be had: all
    /// particles then take the shortest that any needs.
    std::string_view stepping;
    std::int64_t particle_steps = 0;  // since the physics last changed
    int halvings = 0;                 // of the last step, by the particle that needed most
  };
  [[nodiscard]] StepCounts step_counts() const;
  /// Is shown the position records some thirty times a second, during a step that is taken in parts.
  void set_onlooker(std::function<void(const Array&)> onlooker) { onlooker_ = std::move(onlooker); }

  Snapshot snapshot();
  /// The same with the solver's state, from which the constructor goes on exactly.
  Snapshot saved_state();
  /// What this run has written or was resumed from. It is for the library's own use, such as save_run().
  RunFiles& files();

  /// Puts more particles at the end of the list, as a galaxy of their own with new ids. The others, the clock
  /// and the scene stay exactly as they are; only the solver is made anew. Throws InputError if they are
  /// unsound or there is no room.
  void add(Particles more);
  /// The same, as part of the last galaxy.
  void add_to_last_galaxy(Particles more);

  /// Lets `edit` change the particles' velocities. Both spans are in the frame's units.
  void edit_velocities(
      const std::function<void(std::span<const Record> positions, std::span<Record> velocities)>& edit);

  /// The same for what a Nudge can say, which needs no copy from a GPU.
  void nudge(const Nudge& change);

  /// A run on the GPU keeps a copy in main memory: from each snapshot, and else as often as this share of its
  /// time allows. The default is 1%.
  void set_rescue_share(double share) { rescue_share_ = share; }
  /// Goes back to that copy, and on from it on the CPU. Does nothing on the CPU.
  void recover_on_cpu();

  /// Each particle's acceleration and potential, from the other particles and the hosts: rigid halos and
  /// fixed fields. In a cosmological run, divide forces by a^2, and potentials by a, for physical values.
  std::vector<glm::dvec4> forces(Progress& progress = Progress::unwatched());
  /// The same accelerations, beside the potential of the other particles alone. This costs less.
  std::vector<glm::dvec4> forces_with_own_potential(Progress& progress = Progress::unwatched());
  /// The hosts' part of forces(), for these particles, or for all if none are listed.
  std::vector<glm::dvec4> host_forces(std::span<const std::size_t> rows = {});
  /// As forces(), for massless points anywhere, by the scene's method, at about the cost of one evaluation.
  std::vector<glm::dvec4> forces_at(std::span<const Vec3> points, Progress& progress = Progress::unwatched());
  /// The totals that the energy needs, where the device can add them up itself.
  std::optional<EnergySums> sum_energies(Progress& progress = Progress::unwatched());
  /// Evaluates the forces anew, and returns the seconds that took, waiting for the GPU included.
  double time_forces(Progress& progress = Progress::unwatched());

  /// What the user should know about the present settings: a step too long, a softening not resolved.
  std::vector<std::string> warnings(Progress& progress = Progress::unwatched());

  // For drawing without a copy. The records are in the frame's units.
  [[nodiscard]] const Array& position_records() const { return now_.positions; }
  [[nodiscard]] const Array& velocity_records() const { return now_.velocities; }
  /// Either of those in main memory, rigid halos last. Valid until the next call of any kind.
  std::span<const Record> read(const Array& records);
  /// A few of them, which need not be waited for.
  std::shared_ptr<RecordSample> sample(const Array& records, std::span<const std::uint32_t> indices);
  /// Placed as at the start.
  [[nodiscard]] const std::vector<RigidHalo>& halo_shapes() const;
  [[nodiscard]] const Frame& frame() const { return frame_; }
  [[nodiscard]] const std::shared_ptr<const Identities>& identities() const { return identities_; }
  /// The identities with the optional columns: all but `position` and `velocity`, which are empty, and those
  /// of flowing gas. Both are replaced whenever stars are born.
  [[nodiscard]] const std::shared_ptr<const Particles>& constant_columns() const { return columns_; }

  /// The same with the present u, density and smoothing_length of flowing gas.
  [[nodiscard]] std::shared_ptr<const Particles> present_columns() const;

  /// While on, waits for each force evaluation, so that force_seconds() is true on a GPU too.
  void measure_forces(bool on = true);
  [[nodiscard]] double force_seconds() const;
  /// Whether the last force evaluation was cancelled or failed, so that forces() would start it again.
  [[nodiscard]] bool forces_were_cut_short() const;

 private:
  struct Moment {
    Array positions;
    Array velocities;
    double time = 0;
    std::int64_t steps = 0;
    std::shared_ptr<const FineState> fine = {};
    std::shared_ptr<const GasState> gas = {};
    double expansion_work = 0;
    double work = 0;
    double massless_work = 0;
  };

  /// All that a Propagator is made from.
  struct Start;

  void start_from(Scene scene, Snapshot start);
  /// Changes nothing if it throws.
  void install(Start start);
  [[nodiscard]] Phase phase() const;
  [[nodiscard]] double scale_factor_at(double time) const;
  [[nodiscard]] std::vector<glm::dvec4> in_scene_units(std::vector<glm::dvec4> forces,
                                                       bool of_particles) const;
  const Array& accelerations(Progress& progress);
  void join(Particles more, std::uint16_t galaxy);
  void verify_last_step();
  void set_velocities(Array velocities);
  /// Fills in all but the arrays.
  void describe_solver(SolverState& state) const;
  std::shared_ptr<SolverState> solver_state();
  [[nodiscard]] Snapshot snapshot_of(std::span<const Record> positions, std::span<const Record> velocities,
                                     double time, const FineState* fine = nullptr) const;
  void keep_rescue_copy();

  Scene scene_;
  Device device_ = Device::cpu;
  Frame frame_;
  Vec3 unwrap_centre_{0};  // so that a galaxy which was put in a box, across its corner, comes out whole
  double reach_ = 1;
  std::optional<CgsUnits> stated_units_;
  std::shared_ptr<const FileExtras> extras_;
  std::shared_ptr<const Particles> columns_;
  std::shared_ptr<const Identities> identities_;  // the same object
  std::unique_ptr<Propagator> propagator_;
  bool measures_forces_ = false;
  Moment now_;
  Moment before_last_step_;  // kept until that step is known to be finite
  std::function<bool()> last_step_is_finite_;

  struct RescueCopy {
    std::shared_ptr<SolverState> state;  // null on the CPU
    double time = 0;
    double cost = 0;  // seconds
    Stopwatch age;
  };
  RescueCopy rescue_;
  double rescue_share_ = 0.01;
  std::string device_note_;
  std::shared_ptr<RunFiles> files_;  // made on first use
  std::function<void(const Array&)> onlooker_;
};

}  // namespace sombrero
