#pragma once

#include "particles/store.h"
#include "physics/device_work.h"

namespace sombrero {

/// The massless particles whose energy is tracked: all of them, or an even sample of some thousands.
std::vector<std::size_t> followed_massless(std::span<const double> masses);

/// Sums the work that drag and time-dependent hosts do within an interval. As a force term it adds nothing,
/// but sees where each particle is at the end of each of its own steps. It never affects the run.
class WorkMeter final : public ForceTerm {
 public:
  /// In the frame's units, except the masses.
  struct Step {
    const Array& positions;
    double time;
    double length;
    double drag;
    bool is_in_parts;
    std::span<const double> masses;
  };

  /// The potentials and the arrays must outlive it.
  WorkMeter(const Scene& scene, HostForces& potentials, ArrayOps& arrays, const Frame& frame,
            std::span<const RigidHalo> halos);

  void begin(const Step& step);
  void add_to(Array& forces, const ForceRequest& request, Progress& progress) override;
  /// For a stepper that computes its own forces, to report the new positions of these rows. `position_of`
  /// must also give those of the free hosts.
  void follow(std::span<const std::uint32_t> rows, const std::function<Vec3(std::uint32_t)>& position_of,
              double time);
  [[nodiscard]] bool is_running() const { return is_running_; }
  /// For a stepper that counts the work of the present step itself.
  void leave_out_step() { is_running_ = false; }
  /// Adds the work to the store, whose positions are those at this time.
  void finish(Store& state, double time);

 private:
  /// Where a body was last seen.
  struct Track {
    glm::dvec2 weights;  // in the total, and in the massless particles' mean
    Vec3 position{0};
    double time = 0;
  };
  static constexpr std::uint32_t kUntracked = UINT32_MAX;

  void choose_tracks(const Step& step);
  void probe_for_changes(const Step& step);
  void follow_all(const Array& positions, double time);

  HostForces& potentials_;
  ArrayOps& arrays_;
  Frame frame_;
  std::vector<double> halo_masses_;

  std::vector<std::uint32_t> rows_, track_of_;  // of each track, and by row
  std::vector<Track> tracks_;
  std::unique_ptr<DeviceWork> on_device_;  // on a GPU, in place of the tracks

  bool has_supplied_field_, potentials_change_;
  std::int64_t steps_ = 0;
  std::optional<double> constant_until_;

  // Of the present step.
  bool is_running_ = false, is_in_parts_ = false;
  double drag_ = 0, first_time_ = 0, last_time_ = 0;
  std::vector<Record> first_free_bodies_;
  Array last_positions_;  // null once the device has followed single steps
  glm::dvec2 sums_{0};    // in the scene's masses and the frame's speeds
};

}  // namespace sombrero
