#pragma once

// A thin RAII wrapper for the HDF5 library's objects. Errors name the file and the path inside it, and are
// InputError when reading and Failure when writing.

#include <fmt/format.h>

#include <functional>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "particles/carried_dataset.h"
#include "sombrero/core/particles.h"
#include "sombrero/io/files.h"

namespace sombrero::io {

/// How a C++ type is stored in a file: as `columns` scalars.
struct Element {
  NumberType scalar;
  std::size_t columns = 1;
};

constexpr Element element_of(const float* /*type*/) { return {NumberType::f32}; }
constexpr Element element_of(const double* /*type*/) { return {NumberType::f64}; }
constexpr Element element_of(const char* /*type*/) { return {NumberType::u8}; }
constexpr Element element_of(const Component* /*type*/) { return {NumberType::u8}; }
constexpr Element element_of(const std::uint16_t* /*type*/) { return {NumberType::u16}; }
constexpr Element element_of(const std::int32_t* /*type*/) { return {NumberType::i32}; }
constexpr Element element_of(const std::uint32_t* /*type*/) { return {NumberType::u32}; }
constexpr Element element_of(const std::int64_t* /*type*/) { return {NumberType::i64}; }
constexpr Element element_of(const std::uint64_t* /*type*/) { return {NumberType::u64}; }
template <int kLength, class T>
constexpr Element element_of(const glm::vec<kLength, T>* /*type*/) {
  return {element_of(static_cast<const T*>(nullptr)).scalar, kLength};
}

/// A file's root, a group or a dataset. It holds a lock on the HDF5 library, which blocks other threads.
class Hdf5Node {
 public:
  static Hdf5Node open(const Path& path);
  /// Writes into `file`'s draft. Call close() before committing the file.
  static Hdf5Node create(const OutputFile& file);

  Hdf5Node(Hdf5Node&& other) noexcept;
  Hdf5Node& operator=(Hdf5Node&& other) = delete;
  ~Hdf5Node();
  /// Call it on the root, after every other node is destroyed.
  void close();

  /// "snap.hdf5: PartType1/Masses".
  [[nodiscard]] std::string location() const { return path_.empty() ? file_ : file_ + ": " + path_; }
  [[noreturn]] void fail(std::string_view cause) const;

  /// The first of these members that exists.
  [[nodiscard]] std::optional<Hdf5Node> find(std::initializer_list<std::string_view> names) const;
  [[nodiscard]] Hdf5Node at(std::string_view name) const;
  /// A group's members by name, in order.
  [[nodiscard]] std::vector<std::string> members() const;
  /// Whether that member is a soft link.
  [[nodiscard]] bool is_alias(const std::string& name) const;
  [[nodiscard]] bool is_dataset() const;

  /// An attribute's values. Empty if it is missing or is not numeric.
  [[nodiscard]] std::vector<double> numbers(const std::string& attribute) const;
  [[nodiscard]] std::optional<double> number(const std::string& attribute) const;
  /// Empty if it is missing or is not text.
  [[nodiscard]] std::string text(const std::string& attribute) const;
  [[nodiscard]] bool has(const std::string& attribute) const;
  /// All attributes that hold numbers or text. The names of the others are added to `unread`.
  [[nodiscard]] CarriedAttributes attributes(std::vector<std::string>& unread) const;

  /// A dataset's rows and columns. Fails unless it has one or two dimensions.
  [[nodiscard]] std::pair<std::size_t, std::size_t> shape() const;
  /// The dataset's row count, after checking that the file really stores that many, and at most `max_rows`.
  [[nodiscard]] std::size_t stored_rows(std::size_t max_rows = SIZE_MAX) const;
  /// False if part of the dataset was never written, and so would read as zeros.
  [[nodiscard]] bool is_stored() const;
  /// The other files that a virtual dataset maps. Fails if any of its values are missing.
  [[nodiscard]] std::vector<Path> virtual_sources() const;
  /// The dataset's size in each dimension.
  [[nodiscard]] std::vector<std::uint64_t> extent() const;
  /// Empty unless the dataset holds numbers.
  [[nodiscard]] std::optional<NumberType> number_type() const;
  /// The size of one stored number.
  [[nodiscard]] std::size_t bits() const;
  /// Reads a dataset of any shape. The caller must have checked that there is memory for it.
  [[nodiscard]] std::vector<std::byte> read_bytes(NumberType type) const;

  /// Converts from any numeric type. The shape must be that of `values`.
  template <class T>
  void read(std::span<T> values) const {
    read_raw(element_of(values.data()), values.size(), values.data());
  }
  /// The same for a dataset of `rows` values, a batch at a time. It calls visit(first row, values) for each.
  template <class T, class Visit>
  void read_in_batches(std::size_t rows, Visit&& visit) const {
    constexpr std::size_t kBatch = 1 << 15;
    std::vector<T> batch(std::min(kBatch, rows));
    const NumberType type = type_to_read(element_of(batch.data()), rows);
    for (std::size_t first = 0; first < rows; first += kBatch) {
      batch.resize(std::min(kBatch, rows - first));
      read_rows_into(type, first, batch.size(), batch.data());
      visit(first, std::span<const T>(batch));
    }
  }
  template <class Vector>
  [[nodiscard]] Vector read_all(std::size_t max_rows) const {
    const std::size_t rows = stored_rows(max_rows);
    Vector values;
    values.resize(rows);
    read(std::span(values.data(), rows));
    return values;
  }

  [[nodiscard]] Hdf5Node add_group(const std::string& name) const;
  /// The group at that path, created if necessary. Empty if a dataset has that name.
  [[nodiscard]] std::optional<Hdf5Node> require_group(std::string_view path) const;

  /// Skips attributes that the node already has.
  void add_attributes(const CarriedAttributes& attributes) const;
  void set_text(const std::string& attribute, const std::string& text) const;
  template <class T>
  void set(const std::string& attribute, const T& value) const {
    set_raw(attribute, element_of(&value).scalar, element_of(&value).columns, &value);
  }
  template <class T, std::size_t kCount>
  void set(const std::string& attribute, const std::array<T, kCount>& values) const {
    set_raw(attribute, element_of(values.data()).scalar, kCount, values.data());
  }

  /// Adds a dataset of `value_at(row)`, written in batches.
  template <class ValueAt>
  Hdf5Node add_rows(const std::string& name, std::size_t rows, ValueAt&& value_at) const {
    constexpr std::size_t kBatch = 1 << 15;
    std::vector<std::decay_t<decltype(value_at(0))>> batch;
    const Element element = element_of(batch.data());
    Hdf5Node dataset = add_dataset(name, element.scalar, extent_of(rows, element.columns));
    for (std::size_t first = 0; first < rows; first += kBatch) {
      batch.resize(std::min(kBatch, rows - first));
      for (std::size_t i = 0; i < batch.size(); ++i) batch[i] = value_at(first + i);
      dataset.write_raw(element.scalar, first, batch.size(), batch.data());
    }
    return dataset;
  }
  template <class Vector>
  void add_all(const std::string& name, const Vector& values) const {
    add_rows(name, values.size(), [&](std::size_t i) { return values[i]; });
  }
  /// A dataset with the type and row shape of `like`, whose row is the bytes at `row_at(row)`.
  Hdf5Node add_like(const std::string& name, const CarriedDataset& like, std::size_t rows,
                    const std::function<const std::byte*(std::size_t)>& row_at) const;

 private:
  static std::vector<std::uint64_t> extent_of(std::size_t rows, std::size_t columns);

  Hdf5Node(std::string file, std::string path, bool writing);
  [[nodiscard]] Hdf5Node child(std::string_view name) const;
  /// Returns the library's result, or fails if it is an error code.
  std::int64_t checked(std::int64_t result) const;

  [[nodiscard]] std::optional<CarriedAttribute> read_attribute(const std::string& name) const;
  void add_attribute(const CarriedAttribute& attribute) const;

  /// Calls visit() with each source of a virtual dataset, recursively.
  void for_each_source(const std::function<void(const Hdf5Node&)>& visit, int depth = 0) const;
  void require_filters() const;

  /// Fails unless the dataset holds numbers, in this shape.
  [[nodiscard]] NumberType type_to_read(Element element, std::size_t rows) const;
  void read_raw(Element element, std::size_t rows, void* values) const;
  void read_rows_into(NumberType type, std::size_t first, std::size_t rows, void* values) const;
  /// The spaces are the library's selections in memory and in the file.
  void read_selection_into(NumberType type, std::int64_t in_memory, std::int64_t in_file, void* values) const;
  /// Selects these rows of a space, and returns the shape that they have in memory.
  std::vector<std::uint64_t> select_rows(std::int64_t space, std::size_t first, std::size_t rows) const;
  void set_raw(const std::string& attribute, NumberType scalar, std::size_t count, const void* values) const;
  [[nodiscard]] Hdf5Node add_dataset(const std::string& name, NumberType type,
                                     const std::vector<std::uint64_t>& shape) const;
  void write_raw(NumberType type, std::size_t first, std::size_t rows, const void* values) const;

  std::unique_lock<std::recursive_mutex> library_lock_;
  std::string file_;
  std::string path_;
  bool writing_;
  std::int64_t id_ = -1;
};

}  // namespace sombrero::io
