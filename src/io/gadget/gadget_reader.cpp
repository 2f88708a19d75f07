#include "io/binary_extras.h"
#include "io/gadget/gadget.h"
#include "io/gadget/gadget_blocks.h"
#include "io/particle_checks.h"
#include "particles/columns.h"

namespace sombrero::io {
namespace {

void read_phase_space_and_ids(const InputFile& file, const GadgetBlocks& part, std::size_t first,
                              Particles& particles) {
  const std::endian order = part.records.order;
  const std::size_t width = part.positions.bytes / 3;
  const double cell = std::ldexp(part.records.header.box.x, -8 * static_cast<int>(width));
  read_rows(file, order, part.positions, [&](std::size_t i, const Bytes& row) {
    particles.position[first + i] =
        part.has_integer_positions
            ? cell * Vec3(row.integer(0, width), row.integer(width, width), row.integer(2 * width, width))
            : row.vector(0, width);
  });
  read_rows(file, order, part.velocities, [&](std::size_t i, const Bytes& row) {
    particles.velocity[first + i] = row.vector(0, part.velocities.bytes / 3);
  });
  read_rows(file, order, part.ids, [&](std::size_t i, const Bytes& row) {
    particles.id[first + i] = static_cast<std::int64_t>(row.integer(0, part.ids.bytes));
  });
}

/// Reads one part into the particles after the last of `runs`, and appends the part's type runs.
void read_part(const InputFile& file, const GadgetBlocks& part, Particles& particles,
               std::vector<TypeRun>& runs, FileExtras& extras) {
  const GadgetRecords& records = part.records;
  const std::size_t first = runs.empty() ? 0 : runs.back().range.end;
  read_phase_space_and_ids(file, part, first, particles);

  Rows masses = part.masses;
  std::array columns = part.columns;
  IndexRange range{first, first};
  const auto next_rows = [&](Rows& block) {
    return Rows{std::exchange(block.offset, block.offset + range.size() * block.bytes), range.size(),
                block.bytes};
  };
  for (std::size_t type = 0; type < records.counts.size(); ++type) {
    range = {range.end, range.end + records.counts[type]};
    if (range.size() == 0) continue;
    std::fill_n(&particles.mass[range.begin], range.size(), records.header.masses[type]);
    if (records.header.masses[type] == 0 || part.lists_all_masses) {
      read_rows(file, records.order, next_rows(masses), [&](std::size_t i, const Bytes& row) {
        particles.mass[range.begin + i] = row.real(0, masses.bytes);
      });
    }
    check_values(particles, range, fmt::format("{}: type {}", file.name(), type));
    runs.push_back({static_cast<int>(type), range});
    for (std::size_t k = 0; k < columns.size(); ++k) {
      if (columns[k].count == 0 || !kGadgetColumns[k].has_type(type)) continue;
      const bool is_entropy = k == kEnergyBlock && extras.header.contains("Flag_Entropy_ICs");
      const Rows rows = next_rows(columns[k]);
      read_field(file, records.order,
                 {is_entropy ? "Entropy" : kGadgetColumns[k].dataset, rows, 0, rows.bytes, runs.back().type,
                  range.begin},
                 particles, extras);
    }
  }
}

/// Cosmological initial conditions leave the energies at zero: shocks will give the gas nearly all its heat.
void start_gas_cold(Particles& particles, const FileExtras& extras) {
  if (!particles.optional_column("u").empty() ||
      std::ranges::count(extras.datasets, "Entropy", &CarriedDataset::name) > 0)
    return;
  for (std::size_t i = 0; i < particles.size(); ++i) {
    if (particles.component[i] == Component::gas) make_optional_column(particles, "u")[i] = 0;
  }
}

/// Many writers leave the totals at zero.
void compare_totals(const GadgetRecords& records, const std::vector<TypeRun>& runs, std::string_view name,
                    Notes& warnings) {
  if (std::ranges::all_of(records.totals, [](std::uint32_t total) { return total == 0; })) return;
  for (std::size_t type = 0; type < records.totals.size(); ++type) {
    std::size_t count = 0;
    for (const TypeRun& run : runs) count += run.type == static_cast<int>(type) ? run.range.size() : 0;
    if (count == records.totals[type]) continue;
    warnings.push_back(
        fmt::format("{}: its header gives a total of {} particles of type {}, but {} were read{}", name,
                    records.totals[type], type, count,
                    count < records.totals[type] ? ", so this may be only a part of the snapshot" : ""));
  }
}

}  // namespace

std::int64_t gadget_part_count(const InputFile& file) { return GadgetRecords(file).header.parts; }

ParticleFile read_gadget(const InputFile& file) {
  ParticleFile result;
  const GadgetRecords records(file);
  const GadgetHeader& header = records.header;
  const std::vector<Path> paths = find_parts(file, header, result);
  // Only one part is open at a time, since there may be more parts than a process can open.
  const auto for_each_part = [&](const auto& visit) {
    if (paths.empty()) visit(file);
    for (const Path& path : paths) visit(InputFile(path));
  };

  std::vector<GadgetBlocks> parts;
  std::size_t count = 0;
  FileExtras extras = records.extras;
  for_each_part([&](const InputFile& input) {
    const GadgetBlocks& part = parts.emplace_back(input);
    check_same_snapshot(part.records.header, input.name(), header, file.name());
    count += part.count;
    if (result.warnings.empty()) result.warnings = part.warnings;  // the other parts would say the same
    for (const std::string& block : part.left_behind) {
      if (std::ranges::count(extras.left_behind, block) == 0) extras.left_behind.push_back(block);
    }
  });
  check_count(count, file.name());
  result.snapshot.particles.resize(count);
  std::vector<TypeRun> runs;
  auto part = parts.begin();
  for_each_part(
      [&](const InputFile& input) { read_part(input, *part++, result.snapshot.particles, runs, extras); });
  compare_totals(records, runs, file.name(), result.warnings);
  // The flag marked the energy block as entropy. The dataset's name now records that.
  extras.header.erase("Flag_Entropy_ICs");
  extras.is_comoving = is_cosmological(header);
  extras.box = header.box;
  if (extras.is_comoving) extras.scalings = kGadgetScalings;
  const auto hubble = extras.header.find("HubbleParam");
  const bool is_free_of_h =
      assume_units({header.omega_matter, hubble == extras.header.end() ? 0 : hubble->second.front(),
                    header.box, is_cosmological(header)},
                   file.name(), result);
  if (is_free_of_h) extras.scalings.position.h = extras.scalings.mass.h = 0;
  interpret_header(header, runs, file.name(), result);
  interpret_box({header.box}, file.name(), result);
  if (extras.is_comoving) start_gas_cold(result.snapshot.particles, extras);
  if (result.scene.periodic == 0 && header.box.x > 0 && is_usable(header.box))
    extras.header["BoxSize"] = {header.box.x};
  attach_extras(std::move(extras), result.snapshot);
  detect_elongated_box(result);
  return result;
}

}  // namespace sombrero::io
