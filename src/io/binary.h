#pragma once

// Numbers in binary files, in either byte order.

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>

#include "sombrero/core/vectors.h"
#include "sombrero/io/input_file.h"

namespace sombrero::io {

inline constexpr std::array<std::endian, 2> kByteOrders = {std::endian::little, std::endian::big};

template <class T>
T in_byte_order(T value, std::endian order) {
  if (order == std::endian::native) return value;
  if constexpr (sizeof(T) == 4) {
    return std::bit_cast<T>(__builtin_bswap32(std::bit_cast<std::uint32_t>(value)));
  } else {
    return std::bit_cast<T>(__builtin_bswap64(std::bit_cast<std::uint64_t>(value)));
  }
}

struct Bytes {
  std::string_view data;
  std::endian order;

  /// The value at `offset`, or zero if it lies past the end of the data.
  template <class T>
  [[nodiscard]] T at(std::size_t offset) const {
    T value{};
    if (offset + sizeof(T) <= data.size()) std::memcpy(&value, data.data() + offset, sizeof(T));
    return in_byte_order(value, order);
  }

  // `width` is 4 or 8 bytes.
  [[nodiscard]] double real(std::size_t offset, std::size_t width) const {
    return width == 4 ? at<float>(offset) : at<double>(offset);
  }
  [[nodiscard]] std::uint64_t integer(std::size_t offset, std::size_t width) const {
    return width == 4 ? at<std::uint32_t>(offset) : at<std::uint64_t>(offset);
  }
  [[nodiscard]] Vec3 vector(std::size_t offset, std::size_t width) const {
    return {real(offset, width), real(offset + width, width), real(offset + 2 * width, width)};
  }
};

/// Equal rows that lie one after another in a file.
struct Rows {
  std::uint64_t offset = 0;
  std::size_t count = 0;
  std::size_t bytes = 0;  // per row
};

/// Calls `take(i, row)` for each row.
template <class Take>
void read_rows(const InputFile& file, std::endian order, const Rows& rows, Take&& take) {
  constexpr std::size_t kBatch = 8192;
  for (std::size_t first = 0; first < rows.count; first += kBatch) {
    const std::size_t count = std::min(kBatch, rows.count - first);
    const std::string batch = file.read(rows.offset + first * rows.bytes, count * rows.bytes);
    for (std::size_t i = 0; i < count; ++i)
      take(first + i, Bytes{std::string_view(batch).substr(i * rows.bytes, rows.bytes), order});
  }
}

/// Whether rows that should start with a float64 seem to start with two float32 instead. Neighbouring
/// coordinates are of similar size, while the low half of a float64 is zero or noise.
inline bool holds_float_pairs(const InputFile& file, std::endian order, Rows rows) {
  constexpr std::size_t kMinPairs = 8;
  rows.count = std::min<std::size_t>(rows.count, 1000);
  std::size_t pairs = 0;
  std::size_t alike = 0;
  read_rows(file, order, rows, [&](std::size_t /*i*/, const Bytes& row) {
    const double ratio = std::abs(row.real(0, 4) / row.real(4, 4));
    pairs += row.integer(0, 4) != 0 && row.integer(4, 4) != 0 ? 1 : 0;
    alike += ratio > 1e-4 && ratio < 1e4 ? 1 : 0;
  });
  return pairs >= kMinPairs && 10 * alike > 9 * pairs;
}

class BinaryWriter {
 public:
  BinaryWriter(OutputFile& file, std::endian order) : file_(file), order_(order) {}

  template <class T>
  void put(T value) {
    const auto bytes = std::bit_cast<std::array<char, sizeof(T)>>(in_byte_order(value, order_));
    buffer_.append(bytes.data(), bytes.size());
    if (buffer_.size() >= kBatch) flush();
  }
  void put_real(double value, std::size_t width) { width == 4 ? put(static_cast<float>(value)) : put(value); }
  void put_vector(const Vec3& value, std::size_t width) {
    for (int axis = 0; axis < 3; ++axis) put_real(value[axis], width);
  }
  void put_zeros(std::size_t bytes) { buffer_.append(bytes, '\0'); }

  /// Must be called last.
  void flush() {
    file_.write(buffer_);
    buffer_.clear();
  }

 private:
  static constexpr std::size_t kBatch = 1 << 18;
  OutputFile& file_;
  std::endian order_;
  std::string buffer_;
};

}  // namespace sombrero::io
