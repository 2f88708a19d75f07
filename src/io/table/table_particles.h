#pragma once

#include "io/table/column_guess.h"
#include "io/table/table_columns.h"
#include "sombrero/core/errors.h"
#include "sombrero/io/particle_file.h"

namespace sombrero::io {

/// Turns rows into particles, whether they come from text or an array, and says what it assumed.
class TableParticles {
 public:
  explicit TableParticles(std::string source);

  [[nodiscard]] const std::string& source() const { return source_; }
  ParticleFile& file() { return file_; }
  Particles& particles() { return file_.snapshot.particles; }

  // Each message starts with the file's name. Only the first few are kept, since every row may give one.
  void note(std::string_view text) { add_limited(file_.notes, text); }
  void warn(std::string_view text) { add_limited(file_.warnings, text); }
  void report_guess(const ColumnGuess& guess);
  /// Extends `error` with the guess that was reported, if any, and how to override it.
  [[nodiscard]] InputError with_guess(const InputError& error) const;

  // These describe the particle that was added last.
  /// If the cell is not an integer, the particle keeps its row number as its id.
  void set_id(std::string_view cell);
  void set_id(std::int64_t id) { particles().id.back() = id; }
  void set_component(std::string_view cell);
  void set_time(std::string_view cell);

  /// `line_on_units` is the line number of a comment that mentions units, or 0.
  ParticleFile finish(const TableColumns& columns, std::size_t line_on_units = 0);

 private:
  void add_limited(Notes& notes, std::string_view text) const;
  /// A table may list its particles at several times. Keeps only the first time's rows, if the others are
  /// clearly the same particles. Returns a warning, which may be empty. Throws InputError if it cannot
  /// decide.
  std::string keep_first_time(const TableColumns& columns);

  std::string source_;
  ParticleFile file_;
  std::string_view guessed_order_;
  std::vector<std::size_t> time_hashes_;  // times may be dates, so they are compared as text
  std::string first_time_;
  std::string invalid_id_, invalid_component_;  // the first value of each that could not be used
};

}  // namespace sombrero::io
