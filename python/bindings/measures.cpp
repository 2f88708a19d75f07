// Measurements of a run, as dicts of numbers and arrays.

#include "sombrero/engine/measures.h"

#include "run.h"
#include "sombrero/core/setting_text.h"
#include "sombrero/engine/comparison.h"
#include "sombrero/engine/cosmic_structure.h"
#include "sombrero/engine/diagnostics.h"
#include "sombrero/engine/structure.h"

namespace sombrero::python {
namespace {

Numpy<double> vector_of(const Vec3& value) { return to_numpy(std::vector{value.x, value.y, value.z}); }

nb::dict diagnostics_of(Run& run) {
  const Diagnostics now =
      without_gil([&](Progress& progress) { return diagnose(run.simulation(), progress); });
  nb::dict fields;
  fields["time"] = now.time;
  fields["kinetic_energy"] = now.kinetic;
  fields["potential_energy"] = now.potential;
  fields["thermal_energy"] = now.thermal;
  fields["gas_mass"] = now.gas_mass;
  fields["star_formation_rate"] = now.star_formation_rate;
  fields["energy"] = now.energy();
  fields["conserved_energy"] = energies_of(now).conserved();
  fields["momentum"] = vector_of(now.momentum);
  fields["angular_momentum"] = vector_of(now.angular_momentum);
  fields["virial_ratio"] = now.virial_ratio;
  fields["lagrangian_radii"] =
      to_numpy(std::vector(now.lagrangian_radii.begin(), now.lagrangian_radii.end()));
  return fields;
}

/// Returns measure(structure).
template <class Measure>
auto with_structure(Run& run, std::size_t galaxy, Measure&& measure) {
  return without_gil([&](Progress&) {
    const Snapshot now = run.simulation().snapshot();
    if (std::ranges::count(now.particles.galaxy, galaxy) == 0)
      throw InputError("no particle has {} in the column galaxy, which counts from 0", galaxy);
    return measure(GalaxyStructure(run.described().scene(), now, galaxy));
  });
}

nb::dict structure_of(Run& run, std::size_t galaxy) {
  Vec3 centre(0);
  Vec3 velocity(0);
  const auto numbers = with_structure(run, galaxy, [&](const GalaxyStructure& structure) {
    centre = structure.centre();
    velocity = structure.velocity();
    return std::vector<std::pair<const char*, double>>{{"bound_mass", structure.bound_mass()},
                                                       {"half_mass_radius", structure.visible_radius()},
                                                       {"disc_thickness", structure.disc_thickness()},
                                                       {"bar_strength", structure.bar_strength()},
                                                       {"pattern_speed", structure.pattern_speed()}};
  });
  nb::dict fields;
  fields["centre"] = vector_of(centre);
  fields["velocity"] = vector_of(velocity);
  for (const auto& [name, number] : numbers) fields[name] = number;
  return fields;
}

template <class Row>
nb::dict by_component(const std::map<Component, std::vector<Row>>& curves) {
  nb::dict named;
  for (const auto& [component, rows] : curves) named[to_text(name_of(component))] = to_numpy(rows);
  return named;
}

/// One member of each of those records, as an array.
template <class Row, class Value>
auto column_of(const std::vector<Row>& rows, Value Row::*member) {
  std::vector<Value> values(rows.size());
  std::ranges::transform(rows, values.begin(), member);
  return to_numpy(std::move(values));
}

nb::dict power_spectrum_of(Run& run, int grid) {
  using Band = PowerSpectrum::Band;
  const PowerSpectrum spectrum = without_gil(
      [&](Progress&) { return power_spectrum(run.described().scene(), run.simulation().snapshot(), grid); });
  nb::dict fields;
  fields["wavenumber"] = column_of(spectrum.bands, &Band::wavenumber);
  fields["power"] = column_of(spectrum.bands, &Band::power);
  fields["linear"] = column_of(spectrum.bands, &Band::linear);
  fields["waves"] = column_of(spectrum.bands, &Band::waves);
  fields["shot_noise"] = spectrum.shot_noise;
  fields["nyquist"] = spectrum.nyquist;
  return fields;
}

/// The halos, and their mass function.
std::pair<nb::dict, nb::dict> halos_of(Run& run, double linking_length, std::int64_t least_particles) {
  std::vector<MassBin> bins;
  HaloCatalogue found = without_gil([&](Progress&) {
    const Snapshot now = run.simulation().snapshot();
    HaloCatalogue all = find_halos(run.described().scene(), now.particles, {linking_length, least_particles});
    bins = mass_function(run.described().scene(), now, all.halos);
    return all;
  });
  nb::dict halos, counts;
  halos["mass"] = column_of(found.halos, &FoundHalo::mass);
  halos["particles"] = column_of(found.halos, &FoundHalo::particles);
  halos["position"] = column_of(found.halos, &FoundHalo::position);
  halos["velocity"] = column_of(found.halos, &FoundHalo::velocity);
  halos["radius"] = column_of(found.halos, &FoundHalo::radius);
  halos["dispersion"] = column_of(found.halos, &FoundHalo::dispersion);
  halos["halo_of"] = to_numpy(std::move(found.halo_of));
  counts["mass"] = column_of(bins, &MassBin::mass);
  counts["halos"] = column_of(bins, &MassBin::halos);
  counts["density"] = column_of(bins, &MassBin::density);
  counts["expected"] = column_of(bins, &MassBin::expected);
  return {halos, counts};
}

/// Each is a method, a device, the particles, the seconds, two errors, the speed-up and whether it is scaled.
using Timing = std::tuple<std::string, std::string, std::size_t, double, double, double, double, bool>;

std::vector<Timing> compare(Run& run, const std::vector<std::string>& methods, Progress& progress) {
  Scene scene = run.described().scene();
  std::vector<Contender> contenders;
  for (const std::string& name : methods) {
    assign(scene, "method", name);
    contenders.push_back({scene.method, scene.device});
  }
  const std::vector<Measurement> all =
      compare_methods(run.described().scene(), run.simulation().snapshot().particles, contenders, progress);
  std::vector<Timing> rows;
  rows.reserve(all.size());
  for (const Measurement& one : all) {
    rows.emplace_back(name_of(one.method), name_of(one.device), one.particles, one.seconds, one.error_median,
                      one.error_p99, speed_up(one, all).value_or(NAN), one.extrapolated_from > 0);
  }
  return rows;
}

}  // namespace

void bind_measures(nb::module_& module) {
  module.def("diagnostics", diagnostics_of);
  module.def("structure", structure_of);
  module.def("power_spectrum", power_spectrum_of);
  module.def("halos", halos_of);
  module.def("energy", [](Run& run) {
    const Energies now =
        without_gil([&](Progress& progress) { return measure_energies(run.simulation(), progress); });
    return now.total();
  });
  module.def("forces", [](Run& run) {
    return to_numpy(without_gil([&](Progress& progress) { return run.simulation().forces(progress); }));
  });
  module.def("forces_at", [](Run& run, const Given<double>& points) {
    const std::vector<Vec3> at = from_numpy<Vec3>(points);
    return to_numpy(
        without_gil([&](Progress& progress) { return run.simulation().forces_at(at, progress); }));
  });
  module.def("rotation_curves", [](Run& run, std::size_t galaxy, const std::vector<double>& radii) {
    return by_component(
        with_structure(run, galaxy, [&](const GalaxyStructure& one) { return one.rotation_curves(radii); }));
  });
  module.def("profiles", [](Run& run, std::size_t galaxy, const std::vector<double>& radii) {
    return by_component(
        with_structure(run, galaxy, [&](const GalaxyStructure& one) { return one.profiles(radii); }));
  });
  module.def("densities", [](Run& run) {
    return to_numpy(without_gil([&](Progress&) {
      return local_densities(run.described().scene(), run.simulation().snapshot().particles);
    }));
  });
  module.def("force_errors", [](Run& run, const Scene& scene) {
    return to_numpy(without_gil([&](Progress& progress) {
      return force_errors(scene, run.simulation().snapshot().particles, progress);
    }));
  });
  module.def("compare", [](Run& run, const std::vector<std::string>& methods) {
    return without_gil([&](Progress& progress) { return compare(run, methods, progress); });
  });
}

}  // namespace sombrero::python
