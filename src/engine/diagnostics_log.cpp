#include "sombrero/engine/diagnostics_log.h"

#include "sombrero/engine/diagnostics.h"
#include "sombrero/engine/structure.h"

namespace sombrero {

DiagnosticsLog::DiagnosticsLog(const std::string& path, Simulation& simulation) : path_(path), file_(path) {
  add_row(simulation);
}

void DiagnosticsLog::add_row(Simulation& simulation) {
  const Diagnostics totals = diagnose(simulation);
  const Snapshot now = simulation.snapshot();
  const GalaxyStructure galaxy(simulation.scene(), now);
  const bool first = radii_.empty();
  if (first) {
    const double reference = galaxy.visible_radius() > 0 ? galaxy.visible_radius() : 1;
    for (const double part : {0.25, 0.5, 1.0, 1.5, 2.0, 3.0}) radii_.push_back(part * reference);
  }

  std::string header = "step";
  std::string row = fmt::format("{}", simulation.steps());
  const auto add = [&](const std::string& name, double value) {
    header += "," + name;
    row += fmt::format(",{}", value);
  };
  add("time", totals.time);
  add("kinetic_energy", totals.kinetic);
  add("potential_energy", totals.potential);
  add("total_energy", totals.energy());
  for (int axis = 0; axis < 3; ++axis) add(fmt::format("momentum_{}", "xyz"[axis]), totals.momentum[axis]);
  for (int axis = 0; axis < 3; ++axis)
    add(fmt::format("angular_momentum_{}", "xyz"[axis]), totals.angular_momentum[axis]);
  add("virial_ratio", totals.virial_ratio);
  for (std::size_t k = 0; k < totals.lagrangian_radii.size(); ++k) {
    add(fmt::format("lagrangian_radius_{:.0f}", 100 * Diagnostics::kLagrangianParts[k]),
        totals.lagrangian_radii[k]);
  }
  add("bar_strength", galaxy.bar_strength());
  add("disc_thickness", galaxy.disc_thickness());

  std::vector<double> total2(radii_.size());
  for (const auto& [component, speeds] : galaxy.rotation_curves(radii_)) {
    add(fmt::format("half_mass_radius_{}", name_of(component)), galaxy.half_mass_radius(component));
    for (std::size_t r = 0; r < radii_.size(); ++r) {
      add(fmt::format("rotation_{}_at_{:.3g}", name_of(component), radii_[r]), speeds[r]);
      total2[r] += speeds[r] * std::abs(speeds[r]);
    }
  }
  for (std::size_t r = 0; r < radii_.size(); ++r)
    add(fmt::format("rotation_at_{:.3g}", radii_[r]), std::sqrt(std::max(total2[r], 0.0)));

  if (first) file_ << header << '\n';
  if (!(file_ << row << '\n').flush()) throw Failure("{}: the log could not be written", path_);
}

}  // namespace sombrero
