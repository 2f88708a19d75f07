#include "io/gadget/gadget_records.h"

#include "io/gadget/gadget.h"
#include "io/particle_checks.h"
#include "sombrero/core/errors.h"
#include "sombrero/core/setting_text.h"

namespace sombrero::io {
namespace {

constexpr std::uint32_t kLabelBytes = 8;

/// The number of types in a GADGET-4 header, which has three 8-byte numbers per type plus 48 bytes. Zero if
/// the size does not fit.
std::size_t gadget4_types(std::uint64_t header_bytes) {
  const bool fits = header_bytes > 48 && header_bytes % 24 == 0 && header_bytes <= 48 + 24 * kMaxGadgetTypes;
  return fits ? (header_bytes - 48) / 24 : 0;
}

std::uint32_t word_at(const InputFile& file, std::uint64_t offset, std::endian order) {
  return Bytes{file.read(offset, 4), order}.at<std::uint32_t>(0);
}

std::optional<std::endian> byte_order_of(const InputFile& file) {
  for (const std::endian order : kByteOrders) {
    const std::uint32_t size = word_at(file, 0, order);
    if (size == kLabelBytes || size == kGadgetHeaderBytes || gadget4_types(size) > 0) return order;
  }
  return std::nullopt;
}

GadgetRecord record_at(const InputFile& file, std::uint64_t start, std::endian order) {
  const std::uint64_t size = word_at(file, start, order);
  if (start + size + 8 > file.size()) {
    throw InputError("{}: it is cut short: the GADGET record at byte {} needs {} bytes, and {} are left",
                     file.name(), start, size + 8, file.size() - start);
  }
  if (const std::uint32_t closing = word_at(file, start + 4 + size, order); closing != size) {
    throw InputError(
        "{}: it is damaged: the GADGET record at byte {} opens with length {} and closes with {}",
        file.name(), start, size, closing);
  }
  return {"", start + 4, size};
}

std::vector<GadgetRecord> list_records(const InputFile& file, std::endian order) {
  constexpr std::size_t kMaxRecords = 1000;  // real files have dozens, and those that matter come first
  const bool labelled = word_at(file, 0, order) == kLabelBytes;
  std::vector<GadgetRecord> records;
  for (std::uint64_t start = 0; start < file.size() && records.size() < kMaxRecords;) {
    GadgetRecord record = record_at(file, start, order);
    if (labelled) {
      if (record.size != kLabelBytes)
        throw InputError("{}: it is damaged: the GADGET record at byte {} should be a label", file.name(),
                         start);
      const std::string label = file.read(record.offset, 4);
      record = record_at(file, start + kLabelBytes + 8, order);
      record.label = trim(label.substr(0, label.find('\0')));
    }
    start = record.offset + record.size + 4;
    records.push_back(std::move(record));
  }
  return records;
}

void read_classic_header(const Bytes& bytes, GadgetRecords& file) {
  for (int type = 0; type < kGadgetTypes; ++type) {
    file.counts.push_back(bytes.at<std::uint32_t>(4 * type));
    file.totals.push_back(bytes.at<std::uint32_t>(96 + 4 * type));
    file.header.masses.push_back(bytes.at<double>(24 + 8 * type));
  }
  file.header.time = bytes.at<double>(72);
  file.header.redshift = bytes.at<double>(80);
  file.header.parts = bytes.at<std::int32_t>(124);
  file.header.box = Vec3(bytes.at<double>(128));
  file.header.omega_matter = bytes.at<double>(136);
  file.has_ages = bytes.at<std::int32_t>(160) == 1;
  file.has_metals = bytes.at<std::int32_t>(164) == 1;
  for (const GadgetHeaderField& field : kGadgetHeaderFields) {
    const double value =
        field.is_flag ? bytes.at<std::int32_t>(field.offset) : bytes.at<double>(field.offset);
    const double blank = field.name == "HubbleParam" && file.header.omega_matter == 0 ? 1 : 0;
    if (field.is_flag ? value == 1 : value != 0 && value != blank && is_usable(value))
      file.extras.header[std::string(field.name)] = {value};
  }
}

void read_gadget4_header(const Bytes& bytes, std::size_t types, GadgetRecords& file) {
  for (std::size_t type = 0; type < types; ++type) {
    file.counts.push_back(bytes.at<std::uint64_t>(8 * type));
    file.totals.push_back(static_cast<std::uint32_t>(bytes.at<std::uint64_t>(8 * (types + type))));
    file.header.masses.push_back(bytes.at<double>(8 * (2 * types + type)));
  }
  const std::size_t rest = 24 * types;
  file.header.time = bytes.at<double>(rest);
  file.header.redshift = bytes.at<double>(rest + 8);
  file.header.box = Vec3(bytes.at<double>(rest + 16));
  file.header.parts = bytes.at<std::int32_t>(rest + 24);
  if (file.header.redshift != 0 && is_usable(file.header.redshift))
    file.extras.header["Redshift"] = {file.header.redshift};
}

}  // namespace

bool starts_as_gadget(const InputFile& file) { return byte_order_of(file).has_value(); }

bool has_gadget_header(const InputFile& file) {
  const std::optional<std::endian> order = byte_order_of(file);
  return order && word_at(file, 4 + word_at(file, 0, *order), *order) == word_at(file, 0, *order);
}

GadgetRecords::GadgetRecords(const InputFile& file) {
  const std::optional<std::endian> found = byte_order_of(file);
  if (!found) throw InputError("{}: it does not start with a GADGET header", file.name());
  order = *found;
  blocks = list_records(file, order);
  const std::uint64_t size = blocks[0].size;
  if (size != kGadgetHeaderBytes && gadget4_types(size) == 0)
    throw InputError("{}: its header has {} bytes, which is neither GADGET-2's nor GADGET-4's", file.name(),
                     size);
  const std::string bytes = file.read(blocks[0].offset, size);
  if (size == kGadgetHeaderBytes) {
    read_classic_header({bytes, order}, *this);
  } else {
    read_gadget4_header({bytes, order}, gadget4_types(size), *this);
  }
  header.parts = std::max<std::int64_t>(header.parts, 1);
  blocks.erase(blocks.begin());
  for (std::size_t type = 0; type < counts.size(); ++type) {
    if (counts[type] > file.size() / (3 * sizeof(float))) {
      throw InputError("{}: its header counts {} particles of type {}, which {} bytes cannot hold",
                       file.name(), counts[type], type, file.size());
    }
  }
}

}  // namespace sombrero::io
