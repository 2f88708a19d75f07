#pragma once

// Identifies the blocks of a GADGET file. Format 2 labels them. In format 1 they are inferred from their
// order, their sizes and the header. If two interpretations fit, a warning says which was chosen.

#include "io/gadget/gadget_records.h"

namespace sombrero::io {

class GadgetBlocks {
 public:
  /// Throws InputError if a block that is needed is missing, or has the wrong size.
  explicit GadgetBlocks(const InputFile& file);

  GadgetRecords records;
  std::size_t count = 0;
  Rows positions, velocities, ids, masses;
  bool has_integer_positions = false;  // integers that span the box
  bool lists_all_masses = false;       // including types that have a mass in the header
  std::array<Rows, kGadgetColumns.size()> columns;
  std::vector<std::string> left_behind;
  Notes warnings;

  /// The number of rows that this block has.
  [[nodiscard]] std::size_t count_in(const GadgetColumn& column) const;

 private:
  /// How a block with one value per particle compares with the header's masses.
  struct MassMatch {
    bool is_plausible = true;  // every value could be a mass
    bool is_equal = true;
    bool is_near = true;  // each type's mean is within a factor of ten
  };

  [[nodiscard]] bool is_labelled() const {
    return !records.blocks.empty() && !records.blocks[0].label.empty();
  }
  /// The block with this label in format 2, or the next block in format 1. Past the end if there is none.
  [[nodiscard]] std::size_t index_of(std::string_view label) const;
  /// Whether block `index` exists and holds that many numbers of 4 or 8 bytes.
  [[nodiscard]] bool fits(std::size_t index, std::size_t numbers) const;
  Rows take_at(std::size_t index, std::size_t rows);
  Rows take(const InputFile& file, std::string_view label, std::size_t rows, std::size_t numbers_per_row);

  void find_masses(const InputFile& file);
  [[nodiscard]] bool has_mass_for_each(const InputFile& file, std::size_t index, std::size_t listed);
  [[nodiscard]] MassMatch match_masses(const InputFile& file, const GadgetRecord& block) const;
  [[nodiscard]] bool holds_counters(const InputFile& file, const GadgetRecord& block) const;
  void find_unlabelled_columns(const InputFile& file);
  void list_unread_blocks();

  std::vector<bool> is_taken_;
  std::size_t next_ = 0;
};

}  // namespace sombrero::io
