#include <charconv>

#include "io/gadget/gadget_conventions.h"
#include "io/particle_checks.h"
#include "io/tipsy/tipsy.h"
#include "io/tipsy/tipsy_conventions.h"
#include "sombrero/core/errors.h"
#include "sombrero/core/setting_text.h"

namespace sombrero::io {
namespace {

constexpr std::size_t kShortHeader = 28;
constexpr std::size_t kPaddedHeader = 32;
constexpr std::array<Component, kTipsyFamilies> kTipsyComponents = {Component::gas, Component::halo,
                                                                    Component::star};

struct Header {
  std::endian order;
  double time = 0;
  std::uint64_t total = 0;
  int dimensions = 3;
  std::array<std::uint64_t, kTipsyFamilies> counts{};
  std::uint32_t padding = 0;  // often junk
};

/// The byte order is the one in which there are one to three dimensions.
std::optional<Header> header_of(const InputFile& file) {
  const std::string start = file.read(0, kPaddedHeader);
  for (const std::endian order : kByteOrders) {
    const Bytes bytes{start, order};
    Header header{order, bytes.at<double>(0), bytes.at<std::uint32_t>(8), bytes.at<std::int32_t>(12)};
    for (int family = 0; family < kTipsyFamilies; ++family)
      header.counts[family] = bytes.at<std::uint32_t>(16 + 4 * family);
    header.padding = bytes.at<std::uint32_t>(kShortHeader);
    if (header.dimensions >= 1 && header.dimensions <= 3) return header;
  }
  return std::nullopt;
}

/// Widths in bytes, which can be inferred only from the file's size.
struct Layout {
  std::size_t position = 4;
  std::size_t velocity = 4;
  std::size_t other = 4;
  std::size_t header = kPaddedHeader;

  [[nodiscard]] std::size_t row(int family) const {
    return 3 * (position + velocity) + (1 + kTipsyExtras[family]) * other;
  }
  [[nodiscard]] std::size_t extra(std::size_t k) const { return 3 * (position + velocity) + (1 + k) * other; }
  [[nodiscard]] Rows rows(const Header& of, int family) const {
    std::uint64_t offset = header;
    for (int before = 0; before < family; ++before) offset += of.counts[before] * row(before);
    return {offset, of.counts[family], row(family)};
  }
  [[nodiscard]] std::uint64_t file_size(const Header& of) const {
    return header + of.counts[0] * row(0) + of.counts[1] * row(1) + of.counts[2] * row(2);
  }
};

Layout layout_of(const InputFile& file, const Header& header) {
  for (Layout layout : {Layout{4, 4, 4}, Layout{8, 4, 4}, Layout{8, 8, 4}, Layout{8, 8, 8}}) {
    for (const std::size_t size : {kPaddedHeader, kShortHeader}) {
      layout.header = size;
      if (layout.file_size(header) == file.size()) return layout;
    }
  }
  const std::uint64_t needed = Layout().file_size(header);
  throw InputError(
      "{}: it {}: its TIPSY header counts {} particles, which need {} bytes in single precision, and it ends "
      "at byte {}",
      file.name(), file.size() < needed ? "is cut short" : "fits no precision", header.total, needed,
      file.size());
}

/// The file has the same size whether only its positions or only its velocities are in double precision.
void resolve_precision(const InputFile& file, const Header& header, const TipsyParameters& parameters,
                       Layout& layout, ParticleFile& result) {
  if (layout.position == layout.velocity) return;
  const bool is_stated = parameters.is_on("bDoublePos") != parameters.is_on("bDoubleVel");
  Rows rows =
      layout.rows(header, static_cast<int>(std::ranges::max_element(header.counts) - header.counts.begin()));
  rows.offset += layout.other;
  const bool has_single_positions =
      is_stated ? parameters.is_on("bDoubleVel") : holds_float_pairs(file, header.order, rows);
  if (has_single_positions) std::swap(layout.position, layout.velocity);
  if (is_stated) return;
  result.warnings.push_back(
      fmt::format("{}: its size fits two readings, with either positions or velocities in double precision. "
                  "By their look it is the {}; bDoublePos = 1 or bDoubleVel = 1 in {} settles it",
                  file.name(), has_single_positions ? "velocities" : "positions",
                  tipsy_parameters_path(file.name()).string()));
}

/// Bonsai stores ids in the potential's field, and from its version 2 also in the softening's. Returns how
/// many of the last extras hold ids, which is 0 if the file is not Bonsai's.
std::size_t read_bonsai_ids(const InputFile& file, const Header& header, const Layout& layout,
                            ParticleFile& result) {
  if (header.counts[0] > 0 || layout.position + layout.velocity > 8) return 0;
  const bool is_long = layout.header == kPaddedHeader && header.padding == 2;
  const std::size_t width = is_long ? 8 : 4;
  // Potentials are negative, and an integer below 2^29 reads as a float below 1e-19.
  const std::uint64_t limit = is_long ? std::uint64_t{1} << 63 : 1 << 29;
  const auto read_ids = [&](std::size_t max_rows) {
    std::vector<std::int64_t> ids;
    for (int family = 1; family < kTipsyFamilies; ++family) {
      Rows rows = layout.rows(header, family);
      rows.count = std::min(rows.count, max_rows);
      read_rows(file, header.order, rows, [&](std::size_t /*i*/, const Bytes& row) {
        const std::uint64_t id = row.integer(rows.bytes - width, width);
        ids.push_back(id < limit ? static_cast<std::int64_t>(id) : -1);
      });
    }
    const bool are_ids = std::ranges::count(ids, -1) == 0 && std::ranges::adjacent_find(ids) == ids.end();
    return are_ids && (is_long || ids.size() > 1) ? ids : std::vector<std::int64_t>();
  };
  if (read_ids(100).empty()) return 0;
  std::vector<std::int64_t> ids = read_ids(header.total);
  if (ids.empty()) return 0;
  result.snapshot.particles.id = std::move(ids);
  result.notes.push_back(file.name() + ": it has ids in the place of the potential, as Bonsai writes them");
  return width / 4;
}

/// The last `ids` of each row's extras hold Bonsai's ids, and are skipped.
void read_extras(const InputFile& file, const Header& header, const Layout& layout, std::size_t ids,
                 Particles& particles, FileExtras& extras) {
  std::size_t first = 0;
  for (int family = 0; family < kTipsyFamilies; first += header.counts[family++]) {
    for (std::size_t k = 0; k + ids < kTipsyExtras[family]; ++k) {
      read_field(file, header.order,
                 {kTipsyExtraNames[family][k], layout.rows(header, family), layout.extra(k), layout.other,
                  gadget_type_of(kTipsyComponents[family]), first},
                 particles, extras);
    }
  }
}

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

/// The endings of the files beside the snapshot that have a value for each particle, such as "HI" for
/// NAME.HI.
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

void read_companions(const Path& path, ParticleFile& file, FileExtras& extras) {
  if (std::error_code missing; std::filesystem::is_regular_file(tipsy_ids_path(path), missing))
    read_tipsy_ids(InputFile(file.companions.emplace_back(tipsy_ids_path(path))), file);
  for (const std::string& ending : tipsy_auxiliary_arrays(path, file.snapshot.particles.size()))
    extras.left_behind.push_back("the auxiliary array " + ending);
}

}  // namespace

bool is_tipsy(const InputFile& file) { return header_of(file).has_value(); }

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

ParticleFile read_tipsy(const InputFile& file) {
  const std::optional<Header> header = header_of(file);
  if (!header) throw InputError("{}: it does not start with a TIPSY header", file.name());
  const auto& counts = header->counts;
  if (counts[0] + counts[1] + counts[2] != header->total) {
    throw InputError(
        "{}: it starts as TIPSY does, but its {} gas, {} dark and {} star particles do not make the header's "
        "{}",
        file.name(), counts[0], counts[1], counts[2], header->total);
  }
  Layout layout = layout_of(file, *header);
  check_count(header->total, file.name());
  check_time(header->time, file.name());

  ParticleFile result{.scene = {.units = UnitSystem::n_body}, .snapshot = {.time = header->time}};
  const TipsyParameters parameters =
      file.is_on_disk() ? find_tipsy_parameters(file.name()) : TipsyParameters();
  resolve_precision(file, *header, parameters, layout, result);
  Particles& particles = result.snapshot.particles;
  particles.resize(header->total);
  constexpr std::array<std::string_view, kTipsyFamilies> kNames = {"gas", "dark matter", "stars"};
  IndexRange range;
  for (int family = 0; family < kTipsyFamilies; ++family) {
    range = {range.end, range.end + counts[family]};
    read_rows(file, header->order, layout.rows(*header, family), [&](std::size_t k, const Bytes& row) {
      const std::size_t i = range.begin + k;
      particles.mass[i] = row.real(0, layout.other);
      particles.position[i] = row.vector(layout.other, layout.position);
      particles.velocity[i] = row.vector(layout.other + 3 * layout.position, layout.velocity);
      particles.component[i] = kTipsyComponents[family];
    });
    check_values(particles, range, fmt::format("{}: {}", file.name(), kNames[family]));
  }
  if (header->dimensions == 1 && counts[0] > 0)
    throw InputError("{}: its gas is in one dimension, and only 2 and 3 are supported", file.name());
  if (header->dimensions < 3) result.scene.dimensions = 2;

  FileExtras extras;
  read_extras(file, *header, layout, read_bonsai_ids(file, *header, layout, result), particles, extras);
  if (file.is_on_disk()) read_companions(file.name(), result, extras);
  if (!parameters.name().empty()) result.companions.emplace_back(parameters.name());
  apply_tipsy_parameters(parameters, file.name(), result, std::move(extras));
  return result;
}

}  // namespace sombrero::io
