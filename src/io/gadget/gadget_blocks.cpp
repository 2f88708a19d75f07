#include "io/gadget/gadget_blocks.h"

#include <numeric>

#include "sombrero/core/errors.h"

namespace sombrero::io {

GadgetBlocks::GadgetBlocks(const InputFile& file)
    : records(file),
      count(std::accumulate(records.counts.begin(), records.counts.end(), std::size_t{0})),
      is_taken_(records.blocks.size()) {
  if (count == 0) return;
  if (!is_labelled() && !records.blocks.empty() && records.blocks[0].size == kGadgetHeaderBytes)
    ++next_;  // a second header: 12 N is never 256
  has_integer_positions = is_labelled() && index_of("IPOS") < records.blocks.size();
  if (has_integer_positions && !(records.header.box.x > 0))
    throw InputError("{}: its positions are integers that span the box, but its header has no box",
                     file.name());
  positions = take(file, has_integer_positions ? "IPOS" : "POS", count, 3);
  if (!has_integer_positions && positions.bytes == 24 &&
      holds_float_pairs(file, records.order, {positions.offset, 3 * count, 8})) {
    warnings.push_back(fmt::format(
        "{}: its blocks are read as the header's {} particles in double precision, but they look like {} in "
        "single precision. If so, the header's counts are wrong, and so is all that is read",
        file.name(), count, 2 * count));
  }
  velocities = take(file, "VEL", count, 3);
  ids = take(file, "ID", count, 1);
  find_masses(file);
  if (is_labelled()) {
    for (std::size_t k = 0; k < columns.size(); ++k) {
      const std::size_t index = index_of(kGadgetColumns[k].label);
      if (const std::size_t rows = count_in(kGadgetColumns[k]); fits(index, rows))
        columns[k] = take_at(index, rows);
    }
  } else {
    find_unlabelled_columns(file);
  }
  list_unread_blocks();
}

std::size_t GadgetBlocks::count_in(const GadgetColumn& column) const {
  std::size_t rows = 0;
  for (std::size_t type = 0; type < records.counts.size(); ++type)
    rows += column.has_type(type) ? records.counts[type] : 0;
  return rows;
}

std::size_t GadgetBlocks::index_of(std::string_view label) const {
  if (!is_labelled()) return next_;
  return std::ranges::find(records.blocks, label, &GadgetRecord::label) - records.blocks.begin();
}

bool GadgetBlocks::fits(std::size_t index, std::size_t numbers) const {
  return numbers > 0 && index < records.blocks.size() &&
         (records.blocks[index].size == 4 * numbers || records.blocks[index].size == 8 * numbers);
}

Rows GadgetBlocks::take_at(std::size_t index, std::size_t rows) {
  is_taken_[index] = true;
  next_ = index + 1;
  return {records.blocks[index].offset, rows, records.blocks[index].size / rows};
}

Rows GadgetBlocks::take(const InputFile& file, std::string_view label, std::size_t rows,
                        std::size_t numbers_per_row) {
  const std::size_t index = index_of(label);
  if (index >= records.blocks.size())
    throw InputError("{}: it is cut short: it ends at byte {} with no {} block", file.name(), file.size(),
                     label);
  if (const std::size_t numbers = rows * numbers_per_row; !fits(index, numbers)) {
    throw InputError("{}: the {} block at byte {} has {} bytes, but the header's {} particles need {} or {}",
                     file.name(), label, records.blocks[index].offset - 4, records.blocks[index].size, rows,
                     4 * numbers, 8 * numbers);
  }
  return take_at(index, rows);
}

void GadgetBlocks::find_masses(const InputFile& file) {
  std::size_t listed = 0;
  for (std::size_t type = 0; type < records.counts.size(); ++type)
    listed += records.header.masses[type] == 0 ? records.counts[type] : 0;
  const std::vector<GadgetRecord>& blocks = records.blocks;
  if (!is_labelled() && next_ + (listed > 0 ? 2 : 1) < blocks.size() && holds_counters(file, blocks[next_]) &&
      holds_counters(file, blocks[next_ + 1]) && (listed > 0 || records.counts[0] < count))
    next_ += 2;
  const std::size_t index = index_of("MASS");
  lists_all_masses = listed < count && fits(index, count) && has_mass_for_each(file, index, listed);
  if (lists_all_masses || listed > 0) masses = take(file, "MASS", lists_all_masses ? count : listed, 1);
}

// Some writers list every mass but also keep the header's mass table, which may be out of date.
bool GadgetBlocks::has_mass_for_each(const InputFile& file, std::size_t index, std::size_t listed) {
  const GadgetRecord& block = records.blocks[index];
  const MassMatch match = match_masses(file, block);
  const auto warn = [&](std::string_view what) {
    warnings.push_back(fmt::format("{}: the block at byte {} {}", file.name(), block.offset - 4, what));
  };
  if (match.is_plausible && match.is_equal) return true;
  if (fits(index, listed)) {
    const bool is_single = match.is_plausible && (match.is_near || positions.bytes == 12);
    if (!is_single && positions.bytes == 24) return false;  // an ordinary file in double precision
    warn(fmt::format(
        "fits two readings: {} masses in double precision, or all {} in single. It is read as the {}", listed,
        count, is_single ? "second, in place of the header's masses" : "first"));
    return is_single;
  }
  if (listed == 0 && !is_labelled()) {
    // In a file of stars alone, the last blocks are those that the header's flags announce.
    const std::size_t announced = (records.has_ages ? 1 : 0) + (records.has_metals ? 1 : 0);
    if (count_in(kGadgetColumns[kAgeBlock]) == count && index + announced >= records.blocks.size())
      return false;
    // The block after the ids is usually the gas's energy, or else potentials or time steps.
    const bool is_all_gas = records.counts[0] == count;
    if (!match.is_plausible || (is_all_gas && !match.is_near)) return false;
    if (is_all_gas || (records.counts[0] == 0 && !match.is_near)) {
      warn(fmt::format(
          "could hold the particles' masses, but is taken as {}, and the header's masses are used",
          is_all_gas ? "their internal energy" : "something else"));
      return false;
    }
  }
  warn("has a mass for each particle. They differ from those in the header, and are used in their place");
  return true;
}

GadgetBlocks::MassMatch GadgetBlocks::match_masses(const InputFile& file, const GadgetRecord& block) const {
  MassMatch match;
  Rows rows{block.offset, 0, block.size / count};
  for (std::size_t type = 0; type < records.counts.size(); ++type) {
    rows = {rows.offset + rows.count * rows.bytes, records.counts[type], rows.bytes};
    const double stated = records.header.masses[type];
    double sum = 0;
    double lightest = HUGE_VAL;
    double heaviest = 0;
    read_rows(file, records.order, rows, [&](std::size_t /*i*/, const Bytes& row) {
      const double mass = row.real(0, rows.bytes);
      sum += mass;
      lightest = std::min(lightest, mass);
      heaviest = std::max(heaviest, mass);
    });
    if (rows.count == 0) continue;
    const double mean = sum / static_cast<double>(rows.count);
    match.is_plausible = match.is_plausible && std::isfinite(sum) && lightest > 1e-12 * heaviest;
    if (stated == 0) continue;
    match.is_equal = match.is_equal && lightest > (1 - 1e-6) * stated && heaviest < (1 + 1e-6) * stated;
    match.is_near = match.is_near && mean > stated / 10 && mean < 10 * stated;
  }
  return match;
}

// GIZMO puts two blocks of small integers before the masses. Read as floats, they would be subnormal.
bool GadgetBlocks::holds_counters(const InputFile& file, const GadgetRecord& block) const {
  const std::size_t width = block.size / count;
  if (block.size % count != 0 || (width != 4 && width != 8)) return false;
  std::size_t small = 0;
  read_rows(file, records.order, {block.offset, count, width},
            [&](std::size_t /*i*/, const Bytes& row) { small += row.integer(0, width) < 1 << 23 ? 1 : 0; });
  return small > count - divide_up<std::size_t>(count, 100);
}

void GadgetBlocks::find_unlabelled_columns(const InputFile& file) {
  // Codes with cooling put the electron and hydrogen abundances before the smoothing lengths.
  const std::size_t gas = records.counts[0];
  const bool has_abundances = records.extras.header.contains("Flag_Cooling") && fits(next_ + 3, gas) &&
                              !(records.has_metals && next_ + 4 == records.blocks.size());
  for (const std::size_t k : {kEnergyBlock, kDensityBlock, kSmoothingBlock}) {
    if (!fits(next_, gas) || (k == kSmoothingBlock && has_abundances)) break;
    columns[k] = take_at(next_, gas);
  }
  // The blocks before the ages and metallicities differ between codes, so search for these two from the end.
  const std::size_t stars = records.has_ages ? count_in(kGadgetColumns[kAgeBlock]) : 0;
  const std::size_t enriched = records.has_metals ? count_in(kGadgetColumns[kMetalsBlock]) : 0;
  const auto holds_fractions = [&](const GadgetRecord& block) {
    bool holds = true;
    const std::size_t width = block.size / enriched;
    read_rows(file, records.order, {block.offset, enriched, width}, [&](std::size_t /*i*/, const Bytes& row) {
      holds = holds && row.real(0, width) >= 0 && row.real(0, width) <= 1;
    });
    return holds;
  };
  if (stars + enriched == 0) return;
  for (std::size_t index = records.blocks.size(); index-- > next_;) {
    const std::size_t metals = index + (stars > 0 ? 1 : 0);
    if (stars > 0 && !fits(index, stars)) continue;
    if (enriched > 0 && !(fits(metals, enriched) && holds_fractions(records.blocks[metals]))) continue;
    if (stars > 0) columns[kAgeBlock] = take_at(index, stars);
    if (enriched > 0) columns[kMetalsBlock] = take_at(metals, enriched);
    return;
  }
}

void GadgetBlocks::list_unread_blocks() {
  for (std::size_t index = 0; index < records.blocks.size(); ++index) {
    if (is_taken_[index]) continue;
    std::string label = records.blocks[index].label;
    std::erase_if(label, [](char letter) { return letter < ' ' || letter > '~'; });
    left_behind.push_back(label.empty() ? fmt::format("the unlabelled block {} after the header", index + 1)
                                        : fmt::format("the block {}", label));
  }
}

}  // namespace sombrero::io
