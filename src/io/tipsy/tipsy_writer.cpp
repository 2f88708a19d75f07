#include <map>

#include "io/file_conventions.h"
#include "io/particle_export.h"
#include "io/signed_text.h"
#include "io/tipsy/tipsy.h"
#include "io/tipsy/tipsy_conventions.h"
#include "scene/particle_softening.h"

namespace sombrero::io {
namespace {

int family_of(Component component) {
  return component == Component::gas ? 0 : (component == Component::halo ? 1 : 2);
}

/// What follows each particle's velocity.
class TipsyExtras {
 public:
  TipsyExtras(const Scene& scene, const Snapshot& snapshot, double mass_factor)
      : scene_(scene),
        particles_(snapshot.particles),
        gas_flows_(scene.gas.flows()),
        gamma_(scene.gas.gamma),
        energy_("InternalEnergy", scene, snapshot, mass_factor) {
    for (int family = 0; family < kTipsyFamilies; ++family) {
      for (std::size_t k = 0; k < kTipsyExtras[family]; ++k) {
        const std::string_view name = kTipsyExtraNames[family][k];
        sources_[family][k] = &values_.try_emplace(name, name, scene, snapshot, mass_factor).first->second;
      }
    }
    softenings_ = &values_.at("Softening");
    temperatures_ = &values_.at("Temperature");
    births_ = &values_.at("BirthTime");
    for (std::size_t i = 0; i < particles_.size(); ++i) {
      const bool is_black_hole = particles_.component[i] == Component::black_hole;
      black_holes_ += is_black_hole ? 1 : 0;
      has_early_stars_ = has_early_stars_ || (!is_black_hole && (*births_)[i] < 0);
    }
    const bool has_energy = !energy_.empty() && !carried_value(snapshot, "Flag_Entropy_ICs");
    const std::optional<CgsUnits> units = tipsy_units(scene, snapshot);
    has_units_ = units.has_value();
    if (has_energy && (units || gas_flows_))
      fit_temperatures(units ? tipsy_temperature_factor(*units, gamma_) : gamma_ - 1,
                       gas_flows_ ? 0 : snapshot.particles.size());
  }
  TipsyExtras(const TipsyExtras&) = delete;
  TipsyExtras& operator=(const TipsyExtras&) = delete;

  [[nodiscard]] double at(int family, std::size_t k, std::size_t i) const {
    const CarriedValues* const source = sources_[family][k];
    if (source == softenings_) return kSplineOverPlummer * softening_of(scene_, particles_, i);
    if (source == births_ && particles_.component[i] == Component::black_hole && !has_early_stars_)
      return (*source)[i] > 0 ? -(*source)[i] : -1;
    return source == temperatures_ && (gas_flows_ || !source->has(i)) ? kelvins_per_energy_ * energy_[i]
                                                                      : (*source)[i];
  }
  [[nodiscard]] bool fit_float() const {
    return fits_float(kSplineOverPlummer * scene_.softening.value_or(0)) &&
           std::ranges::none_of(values_, [](const auto& named) { return named.second.overflows_float(); });
  }
  [[nodiscard]] std::string statements() const {
    // bBHSink says whether negative formation times mark black holes.
    std::string sinks =
        has_early_stars_ ? "bBHSink = 0\n" : (black_holes_ > kFewBlackHoles ? "bBHSink = 1\n" : "");
    if (!(kelvins_per_energy_ > 0)) return sinks;
    return sinks + fmt::format("dMeanMolWeight = {:.6g}\n{}{}", molecular_weight_,
                               gamma_ == Gas().gamma ? "" : fmt::format("dConstGamma = {}\n", gamma_),
                               has_units_ ? "" : "dGasConst = 1\n");
  }

  void record_written(WrittenNames& written, Notes& notes) const {
    for (const auto& named : values_) {
      const CarriedValues& values = named.second;
      if (&values == softenings_) continue;
      values.record_written(
          particles_,
          [&](Component kind) { return std::ranges::count(sources_[family_of(kind)], &values) > 0; }, written,
          notes);
    }
    if (black_holes_ > 0 && has_early_stars_)
      notes.emplace_back("some stars were born before the time 0, so this file cannot mark its black holes");
    if (!(kelvins_per_energy_ > 0)) return;
    energy_.record_written(
        particles_, [](Component kind) { return kind == Component::gas; }, written, notes);
    notes.push_back(
        fmt::format("the gas's internal energy is written as its temperature, for gamma = {:.4g} and a mean "
                    "molecular weight of {:.4g}",
                    gamma_, molecular_weight_));
  }

 private:
  /// The input's temperatures can represent the energies only if one molecular weight relates them all.
  void fit_temperatures(double kelvins_at_unit_weight, std::size_t count) {
    bool is_first = true;
    for (std::size_t i = 0; i < count; ++i) {
      if (!temperatures_->has(i) || !(energy_[i] > 0)) continue;
      const double weight = (*temperatures_)[i] / energy_[i] / kelvins_at_unit_weight;
      if (std::exchange(is_first, false)) molecular_weight_ = weight;
      if (!(std::abs(weight / molecular_weight_ - 1) < 1e-5)) return;
    }
    kelvins_per_energy_ = kelvins_at_unit_weight * molecular_weight_;
  }

  const Scene& scene_;
  const Particles& particles_;
  bool gas_flows_;  // if so, the input's temperatures are out of date
  bool has_units_ = false;
  double gamma_;
  double molecular_weight_ = 1;
  double kelvins_per_energy_ = 0;  // 0 if the temperatures cannot represent the energies
  CarriedValues energy_;
  std::map<std::string_view, CarriedValues> values_;
  std::array<std::array<const CarriedValues*, 5>, kTipsyFamilies> sources_{};
  const CarriedValues* softenings_ = nullptr;
  const CarriedValues* births_ = nullptr;
  const CarriedValues* temperatures_ = nullptr;
  std::size_t black_holes_ = 0;
  bool has_early_stars_ = false;
};

/// In bytes.
struct TipsyWidths {
  std::size_t other;
  std::size_t velocity;
  std::size_t position;

  TipsyWidths(const Particles& particles, bool others_fit, Notes& notes)
      : other(others_fit ? 4 : 8),
        velocity(std::max(other, width_for(particles.velocity))),
        position(std::max(velocity, width_for(particles.position))) {
    if (position == 4) return;
    notes.push_back(fmt::format(
        "float32 would lose these values, so {} in double precision{}",
        other == 8 ? "the whole file is" : (velocity == 8 ? "positions and velocities are" : "positions are"),
        other == 8 ? ", which pynbody cannot read; write .hdf5 for it" : ""));
  }

  /// pynbody takes any value of these as true, even 0.
  [[nodiscard]] std::string statements() const {
    return fmt::format("{}{}", position == 8 ? "bDoublePos = 1\n" : "",
                       velocity == 8 ? "bDoubleVel = 1\n" : "");
  }
};

/// Writes a draft of the snapshot's parameter file, unless that would replace a file that the user wrote.
void draft_parameters(const Path& snapshot_path, std::string text, std::optional<OutputFile>& file,
                      Notes& notes) {
  const Path path = tipsy_parameters_path(snapshot_path);
  if (!may_replace(path)) {
    std::ranges::replace(text, '\n', ';');
    notes.push_back(fmt::format("{} is not as this program wrote it, so it is kept. See that it says: {}",
                                path.string(), text));
    return;
  }
  file.emplace(path).write(signed_text(text, '#'));
  file->finish();
  notes.push_back(
      fmt::format("{} holds what TIPSY's header cannot, so keep it beside the snapshot", path.string()));
  if (std::ranges::any_of(parameter_files_beside(path), [&](const Path& other) {
        return other.filename() != path.filename() && other.extension() == ".param";
      }))
    notes.emplace_back(
        "pynbody takes any one .param in a folder, and this has several: name it with paramfile=");
}

}  // namespace

WrittenNames write_tipsy(OutputFile& file, const Path& path, const Scene& scene, const Snapshot& snapshot,
                         Notes& notes) {
  const Particles& particles = snapshot.particles;
  const double factor = mass_factor_for(1, "TIPSY", scene, notes);
  const TipsyExtras extras(scene, snapshot, factor);
  const bool masses_fit =
      std::ranges::all_of(particles.mass, [&](double mass) { return fits_float(factor * mass); });
  const TipsyWidths widths(particles, masses_fit && extras.fit_float(), notes);
  const auto members = group_particles(particles.component, kTipsyFamilies, family_of);

  BinaryWriter out(file, std::endian::big);
  out.put(natural_time(scene, snapshot.time));
  out.put(static_cast<std::uint32_t>(particles.size()));
  out.put<std::int32_t>(3);  // other readers accept only three dimensions
  for (const auto& family : members) out.put(static_cast<std::uint32_t>(family.size()));
  out.put_zeros(4);

  const UniqueIds ids(particles, notes);
  OutputFile id_file(tipsy_ids_path(path));
  id_file.write(fmt::format("{}\n", particles.size()));
  for (int family = 0; family < kTipsyFamilies; ++family) {
    for (const std::uint32_t i : members[family]) {
      out.put_real(factor * particles.mass[i], widths.other);
      out.put_vector(particles.position[i], widths.position);
      out.put_vector(particles.velocity[i], widths.velocity);
      for (std::size_t k = 0; k < kTipsyExtras[family]; ++k)
        out.put_real(extras.at(family, k, i), widths.other);
      id_file.write(fmt::format("{}\n", static_cast<std::int64_t>(ids[i])));
    }
  }
  out.flush();

  WrittenNames written;
  extras.record_written(written, notes);
  std::string statements =
      widths.statements() + extras.statements() + tipsy_statements(scene, snapshot, written);
  const std::optional<CgsUnits> units = tipsy_units(scene, snapshot);
  if (units && (!statements.empty() || snapshot.stated_units)) statements += tipsy_statements(*units);
  std::optional<OutputFile> parameter_file;
  if (!statements.empty()) draft_parameters(path, statements, parameter_file, notes);

  file.finish();  // so that a full disk leaves all the old files intact
  id_file.commit();
  if (parameter_file) parameter_file->commit();
  if (std::error_code ignored; statements.empty() && is_unedited(tipsy_parameters_path(path)))
    std::filesystem::remove(tipsy_parameters_path(path), ignored);  // it described the file that is replaced
  return written;
}

}  // namespace sombrero::io
