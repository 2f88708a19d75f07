#include <fmt/ranges.h>

#include "io/binary_extras.h"
#include "io/gadget/gadget.h"
#include "io/gadget/gadget_records.h"
#include "io/particle_export.h"
#include "sombrero/core/errors.h"

namespace sombrero::io {
namespace {

using Members = std::vector<std::vector<std::uint32_t>>;
using MassTable = std::array<double, kGadgetTypes>;

/// The mass of each type, or zero if its particles' masses differ and so must be listed.
MassTable mass_table(const Members& members, const Particles& particles, double factor) {
  MassTable table{};
  for (int type = 0; type < kGadgetTypes; ++type) {
    if (members[type].empty()) continue;
    const double first = particles.mass[members[type][0]];
    if (std::ranges::all_of(members[type], [&](std::uint32_t i) { return particles.mass[i] == first; }))
      table[type] = factor * first;
  }
  return table;
}

constexpr std::string_view kGadgetFormat = "GADGET's binary format";

/// The file cannot state units, so a reader infers G from the header's density if it can, and otherwise
/// assumes GADGET's G. This finds the mass factor that keeps the forces right when the file is read back.
struct StoredGravity {
  double mass_factor = 1;
  double omega_matter = 0;

  StoredGravity(const Scene& scene, const Snapshot& snapshot, Notes& notes)
      : omega_matter(carried_value(snapshot, "Omega0").value_or(0)) {
    const auto gravity_read_with = [&](double factor) {
      const GadgetHeader header{.time = natural_time(scene, snapshot.time),
                                .redshift = carried_value(snapshot, "Redshift").value_or(0),
                                .omega_matter = omega_matter,
                                .box = Vec3(scene.periodic)};
      ParticleFile trial;
      trial.snapshot.particles.position = snapshot.particles.position;
      for (const double mass : snapshot.particles.mass)
        trial.snapshot.particles.mass.push_back(factor * mass);
      assume_units({omega_matter, carried_value(snapshot, "HubbleParam").value_or(1), Vec3(scene.periodic),
                    is_cosmological(header)},
                   "", trial);
      return trial.scene.gravity();
    };
    const bool has_density = omega_matter > 0 && scene.periodic > 0;
    const double gravity = has_density ? gravity_read_with(1) : kGadgetGravity;
    // Codes differ in G's fourth digit, and masses are still scaled for that.
    if (gravity != kGadgetGravity && std::abs(scene.gravity() / gravity - 1) < 0.01) {
      mass_factor = std::abs(scene.gravity() / gravity - 1) < 1e-9
                        ? 1
                        : mass_factor_for(gravity, kGadgetFormat, scene, notes);
      return;
    }
    mass_factor = mass_factor_for(kGadgetGravity, kGadgetFormat, scene, notes);
    if (has_density && gravity_read_with(mass_factor) != kGadgetGravity) {
      notes.emplace_back(
          "the header's Omega0 is not written, since with this box and mass it means another G");
      omega_matter = 0;
    }
  }
};

/// The blocks after the masses. Readers identify them by their order, so a block with no values is filled
/// with zeros if a later block is written. GADGET always needs the gas's energy.
struct ColumnBlocks {
  std::vector<CarriedValues> values;
  bool has_entropy = false;                        // in place of the energy
  std::array<Members, kUnlabelledBlocks> members;  // empty for a block that is left out

  ColumnBlocks(const Scene& scene, const Snapshot& snapshot, const Members& by_type, double mass_factor) {
    for (std::size_t k = 0; k < members.size(); ++k)
      values.emplace_back(kGadgetColumns[k].dataset, scene, snapshot, mass_factor);
    if (CarriedValues entropy("Entropy", scene, snapshot, 1);
        values[kEnergyBlock].empty() && !entropy.empty() && mass_factor == 1) {
      values[kEnergyBlock] = std::move(entropy);
      has_entropy = true;
    }
    bool has_later = false;
    for (std::size_t k = members.size(); k-- > 0;) {
      bool has_values = false;
      for (std::size_t type = 0; type < by_type.size(); ++type) {
        if (!kGadgetColumns[k].has_type(type)) continue;
        members[k].push_back(by_type[type]);
        for (const std::uint32_t i : by_type[type]) has_values = has_values || values[k].has(i);
      }
      if (!has_values && k != kEnergyBlock && (k >= kAgeBlock || !has_later)) members[k].clear();
      has_later = has_later || has_values;
    }
  }
};

void note_order_of(const ColumnBlocks& columns, Notes& notes) {
  std::vector<std::string_view> labels;
  for (std::size_t k = kDensityBlock; k < columns.members.size(); ++k) {
    if (std::ranges::any_of(columns.members[k], [](const auto& of_type) { return !of_type.empty(); }))
      labels.push_back(kGadgetColumns[k].label);
  }
  if (labels.empty()) return;
  notes.push_back(
      fmt::format("format 1 has no labels, and pynbody guesses other ones: its last blocks are {}",
                  fmt::join(labels, ", ")));
}

void write_header(BinaryWriter& out, const Scene& scene, const Snapshot& snapshot, const Members& members,
                  const MassTable& masses, double omega_matter, const ColumnBlocks& columns, bool is_double) {
  const auto put_flag = [&](bool is_set) { out.put<std::int32_t>(is_set ? 1 : 0); };
  const auto carried = [&](std::string_view name) { return carried_value(snapshot, name).value_or(0); };
  const auto put_counts = [&] {
    for (const auto& of_type : members) out.put(static_cast<std::uint32_t>(of_type.size()));
  };
  out.put(kGadgetHeaderBytes);
  put_counts();
  for (const double mass : masses) out.put(mass);
  out.put(natural_time(scene, snapshot.time));
  out.put(carried("Redshift"));
  put_flag(carried("Flag_Sfr") != 0);
  put_flag(carried("Flag_Feedback") != 0);
  put_counts();
  put_flag(carried("Flag_Cooling") != 0);
  out.put<std::int32_t>(1);  // files
  out.put(scene.periodic);
  out.put(omega_matter);
  out.put(carried("OmegaLambda"));
  out.put(carried_value(snapshot, "HubbleParam").value_or(1));
  put_flag(!columns.members[kAgeBlock].empty());
  put_flag(!columns.members[kMetalsBlock].empty());
  out.put_zeros(24);  // the counts' high words
  put_flag(columns.has_entropy || carried("Flag_Entropy_ICs") != 0);
  put_flag(is_double);
  out.put_zeros(56);
  out.put(kGadgetHeaderBytes);
}

/// Leaves out a block that has no rows.
template <class Put>
void write_block(BinaryWriter& out, const Members& members, std::size_t row_bytes, Put&& put) {
  std::size_t size = 0;
  for (const auto& of_type : members) size += of_type.size() * row_bytes;
  if (size == 0) return;
  out.put(static_cast<std::uint32_t>(size));
  for (const auto& of_type : members) std::ranges::for_each(of_type, put);
  out.put(static_cast<std::uint32_t>(size));
}

}  // namespace

WrittenNames write_gadget(OutputFile& file, const Scene& scene, const Snapshot& snapshot, Notes& notes) {
  const Particles& particles = snapshot.particles;
  const StoredGravity gravity(scene, snapshot, notes);
  const double factor = gravity.mass_factor;
  Members members = group_particles(particles.component, kGadgetTypes, gadget_type_of);
  const ColumnBlocks columns(scene, snapshot, members, factor);
  const bool scalars_fit =
      std::ranges::all_of(particles.mass, [&](double mass) { return fits_float(factor * mass); }) &&
      std::ranges::none_of(columns.values, &CarriedValues::overflows_float);
  const std::size_t width =
      scalars_fit ? std::max(width_for(particles.position), width_for(particles.velocity)) : 8;
  if (width == 8) notes.emplace_back("float32 would lose these values, so the file is in double precision");
  if (const std::size_t most = UINT32_MAX / (3 * width); particles.size() > most)
    throw InputError("{}: a GADGET record holds at most {} particles; write .hdf5", file.name(), most);

  const UniqueIds ids(particles, notes);
  bool has_long_ids = false;
  for (std::size_t i = 0; i < particles.size(); ++i) has_long_ids = has_long_ids || ids[i] > UINT32_MAX;
  const MassTable table = mass_table(members, particles, factor);

  BinaryWriter out(file, std::endian::little);
  write_header(out, scene, snapshot, members, table, gravity.omega_matter, columns, width == 8);
  write_block(out, members, 3 * width,
              [&](std::uint32_t i) { out.put_vector(particles.position[i], width); });
  write_block(out, members, 3 * width,
              [&](std::uint32_t i) { out.put_vector(particles.velocity[i], width); });
  write_block(out, members, has_long_ids ? 8 : 4, [&](std::uint32_t i) {
    has_long_ids ? out.put(ids[i]) : out.put(static_cast<std::uint32_t>(ids[i]));
  });
  for (int type = 0; type < kGadgetTypes; ++type) {
    if (table[type] != 0) members[type].clear();
  }
  write_block(out, members, width, [&](std::uint32_t i) { out.put_real(factor * particles.mass[i], width); });
  WrittenNames written = {"Flag_StellarAge", "Flag_Metals"};  // these flags describe the new file
  for (const GadgetHeaderField& field : kGadgetHeaderFields) written.emplace(field.name);
  for (std::size_t k = 0; k < columns.members.size(); ++k) {
    write_block(out, columns.members[k], width,
                [&](std::uint32_t i) { out.put_real(columns.values[k][i], width); });
    columns.values[k].record_written(
        particles, [&](Component kind) { return kGadgetColumns[k].has_type(gadget_type_of(kind)); }, written,
        notes);
  }
  out.flush();
  note_order_of(columns, notes);
  return written;
}

}  // namespace sombrero::io
