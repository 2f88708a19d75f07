#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "sombrero/io/files.h"

namespace sombrero::io {

/// Bytes that are read a piece at a time, so that a large file is never held in memory. A pipe cannot be
/// read twice, so it is read whole.
class InputFile {
 public:
  /// Throws InputError if it cannot be read.
  explicit InputFile(const Path& path);
  InputFile(std::string name, std::string bytes);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] std::uint64_t size() const { return size_; }
  [[nodiscard]] bool is_on_disk() const { return file_ != nullptr; }
  /// `count` bytes, or as many as lie before the end.
  [[nodiscard]] std::string read(std::uint64_t offset, std::size_t count) const;

 private:
  std::string name_;
  std::shared_ptr<std::FILE> file_;
  std::string bytes_;
  std::uint64_t size_ = 0;
};

struct Utf8Text;

/// The lines of a text file, in any encoding and with any line ending that read_text_file() accepts.
class LineReader {
 public:
  explicit LineReader(const InputFile& file);

  /// The next line, without its line ending. It stays valid until next() is called while
  /// has_line_at_hand() is false, which refills the buffer.
  std::optional<std::string_view> next();
  [[nodiscard]] bool has_line_at_hand() const { return position_ < whole_lines_end_; }
  /// Whether the last line returned had a line ending.
  [[nodiscard]] bool line_was_ended() const { return line_was_ended_; }

  struct Survey {
    std::uint64_t lines = 1;  // an upper bound
    bool is_binary = false;
  };
  /// Scans the whole file, without changing the position of next().
  [[nodiscard]] Survey survey() const;

 private:
  explicit LineReader(Utf8Text text);

  /// Reads a block and moves `offset` past it. The block is empty at the end of the file.
  std::string block_at(std::uint64_t& offset) const;

  InputFile file_;
  std::uint64_t offset_ = 0;
  std::string buffer_;
  std::size_t position_ = 0;
  std::size_t whole_lines_end_ = 0;
  bool line_was_ended_ = true;
};

}  // namespace sombrero::io
