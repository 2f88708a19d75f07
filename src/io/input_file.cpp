#include "sombrero/io/input_file.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "io/text_encoding.h"
#include "platform/files.h"
#include "sombrero/core/errors.h"

namespace sombrero::io {
namespace {

/// Reading a device such as /dev/zero would fill the memory. A terminal and /dev/null are allowed, because
/// their input ends.
void refuse_endless_device(const Path& path) {
  std::error_code unknown;
  std::FILE* const file =
      std::filesystem::is_character_file(path, unknown) ? platform::open_to_read(path) : nullptr;
  if (file == nullptr) return;
  const bool is_endless = !platform::is_terminal(file) && std::fgetc(file) != EOF;
  std::fclose(file);
  if (is_endless) throw InputError("{}: this is a device, not a file", path.string());
}

}  // namespace

InputFile::InputFile(const Path& path) : name_(path.string()) {
  std::error_code not_regular;
  size_ = std::filesystem::file_size(path, not_regular);
  if (not_regular) {
    refuse_endless_device(path);
    bytes_ = read_file(path);
    size_ = bytes_.size();
    return;
  }
  std::FILE* const file = platform::open_to_read(path);
  if (file == nullptr) throw InputError("{}: cannot be read: {}", name_, std::strerror(errno));
  file_.reset(file, [](std::FILE* open) { std::fclose(open); });
}

InputFile::InputFile(std::string name, std::string bytes)
    : name_(std::move(name)), bytes_(std::move(bytes)), size_(bytes_.size()) {}

std::string InputFile::read(std::uint64_t offset, std::size_t count) const {
  if (offset >= size_) return "";
  if (!file_) return bytes_.substr(offset, count);
  std::string bytes(std::min<std::uint64_t>(count, size_ - offset), '\0');
  for (std::size_t done = 0; done < bytes.size();) {
    const std::int64_t got = platform::read_at(file_.get(), offset + done, std::span(bytes).subspan(done));
    if (got <= 0) {
      throw InputError("{}: cannot be read at byte {}: {}", name_, offset + done,
                       got == 0 ? "it has become shorter" : std::strerror(errno));
    }
    done += got;
  }
  return bytes;
}

LineReader::LineReader(const InputFile& file) : LineReader(as_utf8(file)) {}

LineReader::LineReader(Utf8Text text) : file_(std::move(text.file)), offset_(text.start) {}

std::string LineReader::block_at(std::uint64_t& offset) const {
  constexpr std::size_t kBlock = 1 << 20;
  std::string block = file_.read(offset, kBlock);
  if (block.size() == kBlock && block.back() == '\r') block.pop_back();  // its \n may be in the next block
  offset += block.size();
  unify_line_ends(block);
  return block;
}

std::optional<std::string_view> LineReader::next() {
  std::size_t end = buffer_.find('\n', position_);
  while (end == std::string::npos && offset_ < file_.size()) {
    buffer_.erase(0, std::exchange(position_, 0));
    const std::size_t searched = buffer_.size();
    buffer_ += block_at(offset_);
    end = buffer_.find('\n', searched);
    whole_lines_end_ = end == std::string::npos ? 0 : buffer_.rfind('\n') + 1;
    if (offset_ == file_.size()) whole_lines_end_ = buffer_.size();
  }
  if (position_ >= buffer_.size()) return std::nullopt;
  line_was_ended_ = end != std::string::npos;
  end = std::min(end, buffer_.size());
  const std::size_t begin = std::exchange(position_, end + 1);
  return std::string_view(buffer_).substr(begin, end - begin);
}

LineReader::Survey LineReader::survey() const {
  constexpr std::size_t kLongestLine = 1 << 20;
  Survey result;
  std::size_t line_length = 0;  // of the current line so far, which may span blocks
  for (std::uint64_t offset = 0; offset < file_.size();) {
    const std::string block = block_at(offset);
    result.is_binary = block.find('\0') != std::string::npos;
    if (result.is_binary) break;
    const std::size_t first_end = block.find('\n');
    line_length += std::min(first_end, block.size());
    if (line_length > kLongestLine)
      throw InputError("{}:{}: this line is longer than 1 MiB, which is the limit", file_.name(),
                       result.lines);
    for (std::size_t at = first_end; at != std::string::npos; at = block.find('\n', at + 1)) {
      ++result.lines;
      line_length = block.size() - at - 1;
    }
  }
  return result;
}

}  // namespace sombrero::io
