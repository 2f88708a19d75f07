#pragma once

#include <cstdio>
#include <filesystem>
#include <string>
#include <string_view>

namespace sombrero::io {

using Path = std::filesystem::path;

/// The file name's extension, in lower case and with its dot.
std::string ending_of(const Path& path);
/// `path`, or the first of name-2, name-3 and so on that does not exist.
Path unused_path(const Path& path);

/// Throws InputError if the file cannot be read.
std::string read_file(const Path& path);

/// Returns UTF-8 with LF line endings: drops a byte-order mark, and converts UTF-16, UTF-32, CRLF and CR.
/// Throws InputError, whose message starts with `name`, if the text cannot be converted.
std::string plain_text(std::string bytes, std::string_view name);
inline std::string read_text_file(const Path& path) { return plain_text(read_file(path), path.string()); }

/// Turns CRLF and CR into LF.
void unify_line_ends(std::string& text);

/// Removes the temporary files that killed processes left behind while writing `path`.
void remove_abandoned_drafts(const Path& path);

/// A file that is written atomically: the bytes go to a temporary file, the draft, which commit() renames.
/// Devices and pipes are written directly.
class OutputFile {
 public:
  /// Throws InputError if it cannot be created, so open it before any long work.
  explicit OutputFile(const Path& path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  [[nodiscard]] std::string name() const { return path_.string(); }
  /// The temporary file, for a library that opens files by name. Empty for a device or a pipe.
  [[nodiscard]] const Path& draft() const { return draft_; }

  // These throw Failure, and leave an older file of that name as it was.
  void write(std::string_view bytes);
  /// Flushes and syncs the data to the disk, so that commit() only has to rename the file.
  void finish();
  void commit();

 private:
  [[noreturn]] void fail() const;

  Path path_;
  Path draft_;  // empty when writing directly
  std::FILE* file_ = nullptr;
};

/// Writes atomically, through an OutputFile.
void write_file(const Path& path, std::string_view bytes);

}  // namespace sombrero::io
