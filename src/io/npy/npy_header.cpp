#include "io/npy/npy_header.h"

#include <algorithm>
#include <charconv>

#include "io/binary.h"
#include "io/npy/npy.h"
#include "platform/text.h"
#include "sombrero/core/errors.h"

namespace sombrero::io {
namespace {

constexpr std::string_view kNpyMagic = "\x93NUMPY";
constexpr std::size_t kMaxNpyHeaderBytes = 1 << 20;
constexpr std::uint64_t kMaxNpyElementBytes = 1 << 24;

/// Reads the Python literal {'descr': ..., 'fortran_order': ..., 'shape': (...)}.
class NpyHeaderParser {
 public:
  NpyHeaderParser(std::string_view text, std::string_view source) : rest_(text), source_(source) {}

  NpyHeader parse() {
    bool has_shape = false;
    expect("{");
    while (!take("}")) {
      const std::string_view key = quoted();
      expect(":");
      if (key == "descr" && header_.element_bytes == 0) {
        header_.is_structured = next_is("[");
        header_.element_bytes = read_type(header_.fields, 0);
      } else if (key == "fortran_order") {
        header_.is_fortran_order = take("True");
        if (!header_.is_fortran_order) expect("False");
      } else if (key == "shape") {
        header_.shape = read_shape();
        has_shape = true;
      } else {
        fail(fmt::format("it has the unknown key '{}'", cut_short(key, 40)));
      }
      take(",");
    }
    if (!has_shape || header_.element_bytes == 0) fail("it lacks the shape or the type");
    return std::move(header_);
  }

 private:
  [[noreturn]] void fail(std::string_view cause) const {
    throw InputError("{}: its NumPy header cannot be read: {}", source_, cause);
  }
  bool next_is(std::string_view word) {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\n"), rest_.size()));
    return rest_.starts_with(word);
  }
  bool take(std::string_view word) {
    if (!next_is(word)) return false;
    rest_.remove_prefix(word.size());
    return true;
  }
  void expect(std::string_view word) {
    if (!take(word)) fail(fmt::format("{} should stand before '{}'", word, cut_short(rest_, 20)));
  }

  std::string_view quoted() {
    take("u");  // Python 2's prefix
    const std::string_view quote = next_is("\"") ? "\"" : "'";
    expect(quote);
    std::size_t end = 0;
    while (end < rest_.size() && rest_[end] != quote[0]) end += rest_[end] == '\\' ? 2 : 1;
    if (end >= rest_.size()) fail("a name is never closed");
    return std::exchange(rest_, rest_.substr(end + 1)).substr(0, end);
  }

  std::vector<std::uint64_t> read_shape() {
    std::vector<std::uint64_t> shape;
    expect("(");
    while (!take(")")) {
      const auto [end, error] =
          std::from_chars(rest_.data(), rest_.data() + rest_.size(), shape.emplace_back());
      if (error != std::errc()) fail("a shape holds something other than counts");
      rest_.remove_prefix(end - rest_.data());
      take("L");  // Python 2's suffix
      take(",");
    }
    return shape;
  }

  /// Such as '<f8', '|S12' or '<M8[s]'.
  NpyField read_scalar() {
    const std::string_view type = quoted();
    if (type.starts_with("|O")) {
      throw InputError("{}: this NumPy array holds Python objects; save it as numbers, with astype(float)",
                       source_);
    }
    NpyField field;
    if (type.size() < 3 ||
        std::from_chars(type.data() + 2, type.data() + type.size(), field.bytes).ec != std::errc() ||
        field.bytes > kMaxNpyElementBytes)
      fail(fmt::format("the type '{}' is unknown", cut_short(type, 40)));
    field.kind = type[1];
    field.order = type[0] == '>' ? std::endian::big : std::endian::little;
    if (field.kind == 'U') field.bytes *= 4;
    return field;
  }

  /// Fills `fields`, and returns their total size in bytes.
  std::uint64_t read_type(std::vector<NpyField>& fields, int depth) {
    constexpr int kMaxDepth = 8;
    if (!take("[")) return fields.emplace_back(read_scalar()).bytes;
    if (depth == kMaxDepth) fail("its fields nest too deeply");
    std::uint64_t size = 0;
    while (!take("]")) {
      expect("(");
      const std::string name(read_name().substr(0, 100));
      expect(",");
      std::vector<NpyField> parts;
      const std::uint64_t part_bytes = read_type(parts, depth + 1);
      take(",");
      std::uint64_t repeats = 1;
      for (const std::uint64_t length : next_is("(") ? read_shape() : std::vector<std::uint64_t>())
        repeats = std::min(repeats * std::min(length, kMaxNpyElementBytes), kMaxNpyElementBytes + 1);
      expect(")");
      take(",");
      append(name, parts, repeats, size, part_bytes, fields);
      size += repeats * part_bytes;
      if (size > kMaxNpyElementBytes) fail("a row takes over 16 MiB");
    }
    return size;
  }

  /// A name may come after a title, as in ('The mass', 'm').
  std::string_view read_name() {
    if (!take("(")) return quoted();
    quoted();
    expect(",");
    const std::string_view name = quoted();
    expect(")");
    return name;
  }

  /// A vector gives one field per axis. A longer array gives one unreadable field, and padding gives none.
  static void append(const std::string& name, const std::vector<NpyField>& parts, std::uint64_t repeats,
                     std::uint64_t offset, std::uint64_t part_bytes, std::vector<NpyField>& fields) {
    if (name.empty() || repeats == 0) return;
    if (repeats > 3 || (repeats > 1 && parts.size() > 1)) {
      fields.push_back({.name = name, .kind = 'V', .offset = offset});
      return;
    }
    for (std::uint64_t axis = 0; axis < repeats; ++axis) {
      for (NpyField field : parts) {
        field.name = name + (field.name.empty() ? "" : "_") + field.name;
        if (repeats > 1) field.name += {'_', static_cast<char>('x' + axis)};
        field.offset += offset + axis * part_bytes;
        fields.push_back(std::move(field));
      }
    }
  }

  std::string_view rest_;
  std::string_view source_;
  NpyHeader header_;
};

}  // namespace

bool is_npy(const InputFile& file) { return file.read(0, kNpyMagic.size()) == kNpyMagic; }

NpyHeader read_npy_header(const InputFile& file) {
  const std::string start = file.read(0, 12);
  if (start.size() < 12) throw InputError("{}: this NumPy file is cut short in its header", file.name());
  const int version = static_cast<unsigned char>(start[6]);
  if (version < 1 || version > 3)
    throw InputError("{}: it has version {} of NumPy's format, and 1 to 3 are read", file.name(), version);
  // Version 1 gives the header's length in two bytes, and later ones in four.
  const std::size_t length =
      Bytes{start, std::endian::little}.at<std::uint32_t>(8) & (version == 1 ? 0xFFFFU : ~0U);
  const std::size_t offset = version == 1 ? 10 : 12;
  if (length > kMaxNpyHeaderBytes)
    throw InputError("{}: its NumPy header has {} bytes, and the limit is 1 MiB", file.name(), length);
  if (offset + length > file.size())
    throw InputError("{}: this NumPy file is cut short in its header", file.name());

  const std::string text = file.read(offset, length);
  NpyHeader header = NpyHeaderParser(text, file.name()).parse();
  header.data_offset = offset + length;
  auto needed = static_cast<double>(header.element_bytes);
  for (const std::uint64_t count : header.shape) needed *= static_cast<double>(count);
  if (const std::uint64_t room = file.size() - header.data_offset; needed > static_cast<double>(room)) {
    throw InputError("{}: this NumPy file is cut short: its shape needs {} bytes, and {} follow the header",
                     file.name(), needed, room);
  }
  return header;
}

}  // namespace sombrero::io
