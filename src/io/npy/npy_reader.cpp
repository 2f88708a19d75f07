#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "io/binary.h"
#include "io/npy/npy.h"
#include "io/npy/npy_header.h"
#include "io/particle_checks.h"
#include "io/table/table_particles.h"
#include "particles/columns.h"
#include "sombrero/core/setting_text.h"

namespace sombrero::io {
namespace {

bool is_npy_integer(const NpyField& field) {
  return (field.kind == 'i' || field.kind == 'u' || field.kind == 'b') && field.bytes >= 1 &&
         field.bytes <= 8;
}
bool is_npy_number(const NpyField& field) {
  return is_npy_integer(field) ||
         (field.kind == 'f' && (field.bytes == 2 || field.bytes == 4 || field.bytes == 8));
}

/// The values of one column, for some rows.
struct NpyValues {
  const NpyField* field = nullptr;
  std::string_view data;
  std::size_t stride = 0;

  [[nodiscard]] std::string_view bytes(std::size_t row) const {
    return data.substr(row * stride, field->bytes);
  }

  [[nodiscard]] std::int64_t integer(std::size_t row) const {
    const std::string_view value = bytes(row);
    std::uint64_t bits = 0;
    for (std::size_t k = 0; k < value.size(); ++k)
      bits = bits << 8 |
             static_cast<unsigned char>(value[field->order == std::endian::big ? k : value.size() - 1 - k]);
    const std::size_t spare = field->kind == 'i' ? (64 - 8 * value.size()) % 64 : 0;
    return static_cast<std::int64_t>(bits << spare) >> spare;
  }

  /// NaN if the column does not hold numbers.
  [[nodiscard]] double number(std::size_t row) const {
    if (!is_npy_number(*field)) return NAN;
    if (field->kind == 'f' && field->bytes > 2) return Bytes{bytes(row), field->order}.real(0, field->bytes);
    const std::int64_t bits = integer(row);
    if (field->kind == 'u') return static_cast<double>(static_cast<std::uint64_t>(bits));
    if (field->kind != 'f') return static_cast<double>(bits);
    // Half precision: a sign, 5 bits of exponent and 10 of fraction.
    const int exponent = static_cast<int>(bits >> 10 & 31);
    const auto fraction = static_cast<double>((bits & 1023) + (exponent > 0 ? 1024 : 0));
    return exponent == 31 ? NAN
                          : std::ldexp(bits >> 15 == 0 ? fraction : -fraction, std::max(exponent, 1) - 25);
  }

  /// Keeps only the ASCII characters of a string, which suffice for a component's name or a number.
  [[nodiscard]] std::string text(std::size_t row) const {
    if (is_npy_integer(*field) || (field->kind == 'M' && field->bytes == 8))
      return fmt::format("{}", integer(row));
    if (is_npy_number(*field)) return fmt::format("{}", number(row));
    std::string letters(bytes(row));
    std::erase_if(letters, [](char c) { return c < ' ' || c > '~'; });
    return std::string(trim(letters));
  }
};

class NpyReader {
 public:
  explicit NpyReader(const InputFile& file)
      : file_(file), header_(read_npy_header(file)), table_(file.name()) {}

  ParticleFile read(std::string_view given) {
    const TableColumns named = given.empty() ? TableColumns() : TableColumns::given(given);
    find_rows(named.count());
    check_count(rows_, file_.name());
    const std::string_view guessed = given.empty() && !header_.is_structured ? guess_order() : "";
    try {
      const TableColumns columns = choose_columns(guessed.empty() ? named : TableColumns::given(guessed));
      table_.particles().reserve(rows_);
      const std::size_t batch = std::max<std::size_t>(1, kBatchBytes / row_bytes());
      for (std::size_t first = 0; first < rows_; first += batch)
        add_rows(columns, load(first, std::min(batch, rows_ - first)), std::min(batch, rows_ - first));
      if (!columns.is_catalogue()) check_values(table_.particles(), {0, rows_}, file_.name());
      if (const std::uint64_t end = header_.data_offset + rows_ * row_bytes(); end < file_.size())
        table_.warn(fmt::format("{} bytes follow the array, perhaps more arrays, and are not read",
                                file_.size() - end));
      return table_.finish(columns);
    } catch (const InputError& error) {
      throw table_.with_guess(error);
    }
  }

 private:
  static constexpr std::size_t kBatchBytes = 1 << 20;

  [[nodiscard]] std::size_t row_bytes() const {
    return header_.element_bytes * (header_.is_structured ? 1 : width_);
  }
  [[nodiscard]] const NpyField& field(std::size_t index) const {
    return header_.fields[header_.is_structured ? index : 0];
  }

  void find_rows(std::size_t named) {
    constexpr std::size_t kMaxColumns = 1 << 16;
    constexpr std::size_t kMaxUsualColumns = 16;
    std::vector<std::uint64_t> shape = header_.shape;
    const std::size_t axes = header_.is_structured ? 1 : 2;
    if (shape.size() > axes) std::erase(shape, 1);
    if (shape.size() + 1 == axes) shape.insert(shape.begin(), 1);
    const auto refuse_shape = [&] {
      throw InputError(
          "{}: this NumPy array has the shape ({}); it needs one row for each particle, at one time, as in "
          "(N, 7)",
          file_.name(), fmt::join(header_.shape, ", "));
    };
    if (shape.size() != axes) refuse_shape();
    rows_ = shape[0];
    width_ = header_.is_structured ? header_.fields.size() : shape[1];
    is_column_major_ = header_.is_fortran_order && !header_.is_structured;
    if (!header_.is_structured && width_ > std::max(rows_, kMaxUsualColumns) &&
        rows_ >= std::max<std::size_t>(named, 2)) {
      std::swap(rows_, width_);
      is_column_major_ = !is_column_major_;
      table_.note(fmt::format(
          "the array has the shape ({}, {}), so its rows are taken as the table's columns", width_, rows_));
    }
    if (width_ == 0 || width_ > kMaxColumns) refuse_shape();
  }

  /// Reads `count` rows from `first` on. The result is valid until the next call.
  std::vector<NpyValues> load(std::size_t first, std::size_t count) {
    const std::size_t element = header_.element_bytes;
    if (is_column_major_) {
      batch_.clear();
      for (std::size_t index = 0; index < width_; ++index)
        batch_ += file_.read(header_.data_offset + (index * rows_ + first) * element, count * element);
    } else {
      batch_ = file_.read(header_.data_offset + first * row_bytes(), count * row_bytes());
    }
    std::vector<NpyValues> columns;
    for (std::size_t index = 0; index < width_; ++index) {
      const std::size_t start =
          header_.is_structured ? field(index).offset : index * element * (is_column_major_ ? count : 1);
      columns.push_back(
          {&field(index), std::string_view(batch_).substr(start), is_column_major_ ? element : row_bytes()});
    }
    return columns;
  }

  std::string_view guess_order() {
    if (!is_npy_number(field(0))) refuse_type(0, "the array");
    const std::size_t count = std::min({rows_, kRowsToGuessFrom, 1 + kBatchBytes / row_bytes()});
    std::vector<std::vector<double>> sample;
    for (const NpyValues& values : load(0, count)) {
      std::vector<double>& numbers = sample.emplace_back(count);
      for (std::size_t row = 0; row < count; ++row) numbers[row] = values.number(row);
    }
    const ColumnGuess guess = guess_columns(sample);
    if (guess.order.empty()) {
      throw InputError(
          "{}: this NumPy array has {} columns with no names{}{}; give their order with --columns",
          file_.name(), width_, guess.reason.empty() ? "" : ", and ", guess.reason);
    }
    table_.report_guess(guess);
    return guess.order;
  }

  [[noreturn]] void refuse_type(std::size_t index, std::string_view what) const {
    throw InputError("{}: {} has the NumPy type {}{}; save it with astype(float)", file_.name(), what,
                     field(index).kind, field(index).bytes);
  }

  [[nodiscard]] TableColumns choose_columns(TableColumns columns) const {
    std::vector<ColumnName> names;
    for (std::size_t index = 0; index < width_; ++index) names.emplace_back(field(index).name);
    const TableColumns in_file(std::move(names));
    if (columns.count() > width_) {
      throw InputError("{}: --columns names {} columns, but this NumPy array has {}", file_.name(),
                       columns.count(), width_);
    }
    if (columns.count() == 0) {
      columns = in_file;
    } else {
      columns.override_header(in_file);
    }
    if (!columns.fault().empty()) {
      throw InputError("{}: among the fields of this NumPy array, {}; give their order with --columns",
                       file_.name(), columns.fault());
    }
    for (std::size_t index = 0; index < width_; ++index) {
      const TableColumns::Field use = columns.field_at(index);
      if (use < TableColumns::kId && !is_npy_number(field(index)))
        refuse_type(index, columns.standard_name(use));
    }
    return columns;
  }

  void add_rows(const TableColumns& columns, const std::vector<NpyValues>& values, std::size_t count) {
    using enum TableColumns::Field;
    Particles& particles = table_.particles();
    for (std::size_t row = 0; row < count; ++row) {
      const auto number = [&](TableColumns::Field use) {
        return columns.has(use) ? values[columns.index(use)].number(row) : 0;
      };
      particles.add(number(kMass), {number(kX), number(kY), number(kZ)},
                    {number(kVx), number(kVy), number(kVz)});
      if (columns.has(kId)) {
        const NpyValues& ids = values[columns.index(kId)];
        is_npy_integer(*ids.field) ? table_.set_id(ids.integer(row)) : table_.set_id(ids.text(row));
      }
      if (columns.has(kComponent)) table_.set_component(values[columns.index(kComponent)].text(row));
      if (columns.has(kTime)) table_.set_time(values[columns.index(kTime)].text(row));
    }
    for (const auto& [name, index] : columns.optional()) {
      std::vector<double>& column = make_optional_column(particles, name);
      for (std::size_t row = 0; row < count; ++row)
        column[column.size() - count + row] = values[index].number(row);
    }
  }

  const InputFile& file_;
  NpyHeader header_;
  TableParticles table_;
  std::size_t rows_ = 0;
  std::size_t width_ = 0;
  bool is_column_major_ = false;  // whether each column's values lie together in the file
  std::string batch_;
};

}  // namespace

ParticleFile read_npy(const InputFile& file, std::string_view columns) {
  return NpyReader(file).read(columns);
}

}  // namespace sombrero::io
