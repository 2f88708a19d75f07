#include <fmt/format.h>

#include <charconv>

#include "io/binary.h"
#include "io/tipsy/tipsy.h"
#include "sombrero/core/errors.h"
#include "sombrero/core/setting_text.h"

namespace sombrero::io {
namespace {

// An id file has the count and then the ids, in binary or text. Each reader returns nothing for the other
// form.

std::vector<std::int64_t> binary_ids(const InputFile& file, std::size_t count) {
  std::vector<std::int64_t> ids;
  const std::string start = file.read(0, 4);
  for (const std::endian order : kByteOrders) {
    for (const std::size_t width : {4, 8}) {
      if (Bytes{start, order}.at<std::uint32_t>(0) != count || file.size() != 4 + count * width) continue;
      read_rows(file, order, {4, count, width}, [&](std::size_t /*i*/, const Bytes& row) {
        ids.push_back(static_cast<std::int64_t>(row.integer(0, width)));
      });
      return ids;
    }
  }
  return ids;
}

std::vector<std::int64_t> text_ids(const InputFile& file, std::size_t count) {
  std::vector<std::int64_t> ids;
  LineReader lines(file);
  while (const std::optional<std::string_view> line = lines.next()) {
    const std::string_view word = trim(*line);
    if (word.empty()) continue;
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), ids.emplace_back());
    if (error != std::errc() || ids.size() > count + 1) return {};
  }
  if (ids.empty() || ids[0] != static_cast<std::int64_t>(count)) return {};
  ids.erase(ids.begin());
  return ids;
}

bool starts_with_count(const Path& path, std::size_t count) {
  if (std::error_code missing; !std::filesystem::is_regular_file(path, missing)) return false;
  try {
    const std::string start = InputFile(path).read(0, 32);
    const std::string_view text = trim(start);
    return text.substr(0, text.find_first_of(" \r\n")) == std::to_string(count) ||
           std::ranges::any_of(kByteOrders, [&](std::endian order) {
             return Bytes{start, order}.at<std::uint32_t>(0) == count;
           });
  } catch (const InputError&) {
    return false;
  }
}

}  // namespace

void read_tipsy_ids(const InputFile& ids, ParticleFile& file) {
  Particles& particles = file.snapshot.particles;
  std::vector<std::int64_t> found = binary_ids(ids, particles.size());
  if (found.empty()) found = text_ids(ids, particles.size());
  if (found.size() == particles.size()) {
    particles.id = std::move(found);
  } else {
    file.notes.push_back(
        fmt::format("{}: it does not list {} ids, so the particles are numbered by their place", ids.name(),
                    particles.size()));
  }
}

std::vector<std::string> tipsy_auxiliary_arrays(const Path& path, std::size_t count) {
  const std::string prefix = path.filename().string() + '.';
  std::vector<std::string> endings;
  std::error_code unreadable;
  for (const auto& entry :
       std::filesystem::directory_iterator(path.has_parent_path() ? path.parent_path() : ".", unreadable)) {
    const std::string name = entry.path().filename().string();
    if (name.starts_with(prefix) && name != tipsy_ids_path(path.filename()) &&
        starts_with_count(entry.path(), count))
      endings.push_back(name.substr(prefix.size()));
  }
  std::ranges::sort(endings);
  return endings;
}

}  // namespace sombrero::io
