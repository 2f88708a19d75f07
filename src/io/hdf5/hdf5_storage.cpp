// Checks that a dataset's values are really stored. The HDF5 library silently reads missing values as zeros.

#include <algorithm>
#include <cmath>

#include "io/hdf5/hdf5_library.h"
#include "io/hdf5/hdf5_node.h"

namespace sombrero::io {
namespace {

/// The text from an HDF5 getter, which returns the text's length when given no buffer.
template <class Get>
std::string library_text(Get&& get) {
  std::string text(std::max<ssize_t>(get(nullptr, 0), 0), '\0');
  get(text.data(), text.size() + 1);
  return text;
}

/// In a source's name, %% stands for %. Empty if the name has %b, which maps any number of sources.
std::string source_name_in(std::string pattern) {
  for (std::size_t at = pattern.find('%'); at != std::string::npos; at = pattern.find('%', at + 1)) {
    if (pattern[at + 1] == 'b') return "";
    pattern.erase(at, 1);
  }
  return pattern;
}

/// Searches the same folders as the HDF5 library.
std::optional<Path> locate_source(const Path& name, const Path& virtual_file, const Path& prefix) {
  if (name == ".") return virtual_file;
  std::error_code missing;
  const Path relative = name.is_absolute() ? name.filename() : name;
  for (const Path& candidate :
       {name.is_absolute() ? name : Path(), prefix.empty() ? Path() : prefix / relative,
        virtual_file.parent_path() / relative, relative,
        std::filesystem::canonical(virtual_file, missing).parent_path() / relative}) {
    if (std::filesystem::is_regular_file(candidate, missing)) return candidate;
  }
  return std::nullopt;
}

}  // namespace

bool Hdf5Node::is_stored() const {
  const std::vector<std::uint64_t> sizes = extent();
  const Hdf5Id creation(checked(H5Dget_create_plist(id_)));
  const H5D_layout_t layout = H5Pget_layout(creation);
  if (layout == H5D_VIRTUAL) return true;  // see virtual_sources()
  if (layout == H5D_CHUNKED) {
    std::array<hsize_t, H5S_MAX_RANK> chunk{};
    hsize_t stored = 0;
    checked(H5Pget_chunk(creation, H5S_MAX_RANK, chunk.data()));
    checked(H5Dget_num_chunks(id_, Hdf5Id(H5Dget_space(id_)), &stored));
    double needed = 1;
    for (std::size_t axis = 0; axis < sizes.size(); ++axis)
      needed *= std::ceil(static_cast<double>(sizes[axis]) /
                          static_cast<double>(std::max<hsize_t>(chunk[axis], 1)));
    return static_cast<double>(stored) >= needed;
  }
  hsize_t file_bytes = 0;
  checked(H5Fget_filesize(Hdf5Id(H5Iget_file_id(id_)), &file_bytes));
  double needed = static_cast<double>(bits()) / 8;
  for (const std::uint64_t size : sizes) needed *= static_cast<double>(size);
  return needed <= static_cast<double>(std::min(H5Dget_storage_size(id_), file_bytes));
}

std::size_t Hdf5Node::stored_rows(std::size_t max_rows) const {
  const std::size_t rows = shape().first;
  if (rows > 0 && !is_stored()) fail(fmt::format("it claims {} rows, which the file does not hold", rows));
  if (rows > max_rows) fail(fmt::format("it has {} rows, and at most {} make sense", rows, max_rows));
  return rows;
}

void Hdf5Node::for_each_source(const std::function<void(const Hdf5Node&)>& visit, int depth) const {
  constexpr int kMaxDepth = 4;
  if (!is_dataset()) fail("it is not a dataset");
  const Hdf5Id creation(checked(H5Dget_create_plist(id_)));
  if (H5Pget_layout(creation) != H5D_VIRTUAL) return;
  if (depth == kMaxDepth)
    fail("it is a virtual dataset that draws on itself, or on too long a chain of others");
  const Hdf5Id access(checked(H5Dget_access_plist(id_)));
  const Path here = library_text([&](char* to, std::size_t size) { return H5Fget_name(id_, to, size); });
  const Path prefix =
      library_text([&](char* to, std::size_t size) { return H5Pget_virtual_prefix(access, to, size); });
  const hssize_t wanted = H5Sget_simple_extent_npoints(Hdf5Id(H5Dget_space(id_)));

  std::size_t mappings = 0;
  checked(H5Pget_virtual_count(creation, &mappings));
  hssize_t covered = 0;
  bool is_open_ended = false;  // the dataset's size then follows its sources'
  for (std::size_t i = 0; i < mappings; ++i) {
    const std::string file = source_name_in(library_text(
        [&](char* to, std::size_t size) { return H5Pget_virtual_filename(creation, i, to, size); }));
    const std::string dataset = source_name_in(library_text(
        [&](char* to, std::size_t size) { return H5Pget_virtual_dsetname(creation, i, to, size); }));
    const hssize_t values = H5Sget_select_npoints(Hdf5Id(H5Pget_virtual_vspace(creation, i)));
    is_open_ended = is_open_ended || values < 0 || file.empty() || dataset.empty();
    if (values == 0 || file.empty() || dataset.empty()) continue;  // SWIFT lists parts that lack a type

    const std::optional<Path> path = locate_source(file, here, prefix);
    if (!path)
      fail(fmt::format("it is a virtual dataset, and its part {} is missing; put that beside it", file));
    const Hdf5Node root = open(*path);
    Hdf5Node source = root.child(dataset);
    source.id_ = H5Dopen2(root.id_, dataset.c_str(), H5P_DEFAULT);
    if (source.id_ < 0)
      fail(fmt::format("it is a virtual dataset, and its part {} has no {}", file, dataset));
    if (H5Sget_simple_extent_npoints(Hdf5Id(H5Dget_space(source.id_))) < values || !source.is_stored())
      fail(fmt::format("it is a virtual dataset, and its part {} holds too few of its values", file));
    source.for_each_source(visit, depth + 1);
    visit(source);
    covered += std::clamp<hssize_t>(values, 0, wanted - covered);
  }
  if (covered < wanted && !is_open_ended)
    fail(
        fmt::format("it is a virtual dataset, and its parts give only {} of its {} values", covered, wanted));
}

std::vector<Path> Hdf5Node::virtual_sources() const {
  std::vector<Path> files;
  for_each_source([&](const Hdf5Node& source) {
    if (source.file_ != file_) files.emplace_back(source.file_);
  });
  return files;
}

void Hdf5Node::require_filters() const {
  const Hdf5Id creation(checked(H5Dget_create_plist(id_)));
  for (int i = 0; i < H5Pget_nfilters(creation); ++i) {
    std::array<char, 80> name{};
    const H5Z_filter_t filter =
        H5Pget_filter2(creation, i, nullptr, nullptr, nullptr, name.size() - 1, name.data(), nullptr);
    if (H5Zfilter_avail(filter) > 0) continue;
    const std::string_view described = name.data();
    fail(fmt::format(
        "it is compressed with the filter {} (number {}), which this HDF5 library lacks. Save it again with "
        "gzip or no compression, or set HDF5_PLUGIN_PATH to the folder of that filter's plugin",
        described.empty() ? "that has no name" : described.substr(0, described.find(';')), filter));
  }
}

}  // namespace sombrero::io
