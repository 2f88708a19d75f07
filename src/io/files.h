#pragma once

#include <cstdio>
#include <filesystem>
#include <string>
#include <string_view>

namespace sombrero::io {

using Path = std::filesystem::path;

/// Throws InputError if it cannot be read.
std::string read_file(const Path& path);

/// The same, as UTF-8 with \n line ends: drops a byte-order mark, and converts UTF-16, CRLF and CR.
std::string read_text_file(const Path& path);

/// A file that appears whole or not at all: it is written under another name and renamed by commit().
/// Devices and pipes are written directly.
class OutputFile {
 public:
  /// Throws InputError if it cannot be created, so open it before any long work.
  explicit OutputFile(const Path& path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  // Both throw Failure, and leave an older file of that name as it was.
  void write(std::string_view bytes);
  void commit();

 private:
  [[noreturn]] void fail() const;

  Path path_;
  Path draft_;  // empty when writing directly
  std::FILE* file_ = nullptr;
};

}  // namespace sombrero::io
