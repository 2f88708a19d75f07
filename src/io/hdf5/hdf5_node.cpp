#include "io/hdf5/hdf5_node.h"

#include "io/hdf5/hdf5_library.h"
#include "sombrero/core/errors.h"

namespace sombrero::io {
namespace {

std::unique_lock<std::recursive_mutex> lock_library() {
  static std::recursive_mutex mutex;
  std::unique_lock lock(mutex);
  // At exit, the library would try again to close a file that a full disk left open, and would crash.
  [[maybe_unused]] static const herr_t kOnce = H5dont_atexit();
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  return lock;
}

/// The innermost cause of the library's last error. If it quotes a system error, only that is returned.
std::string library_error() {
  std::string cause;
  const auto take = [](unsigned /*depth*/, const H5E_error2_t* error, void* text) -> herr_t {
    if (error->desc != nullptr) *static_cast<std::string*>(text) = error->desc;
    return 0;
  };
  H5Ewalk2(H5E_DEFAULT, H5E_WALK_DOWNWARD, take, &cause);
  constexpr std::string_view kLead = "error message = '";
  const std::size_t lead = cause.find(kLead);
  if (lead == std::string::npos) return cause;
  cause.erase(0, lead + kLead.size());
  return cause.substr(0, cause.find('\''));
}

/// A property list without time stamps, so that identical runs give identical files.
hid_t without_time_stamps(hid_t kind) {
  const hid_t properties = H5Pcreate(kind);
  H5Pset_obj_track_times(properties, false);
  return properties;
}

hid_t file_access() {
  const hid_t access = H5Pcreate(H5P_FILE_ACCESS);
  H5Pset_file_locking(access, false, true);  // cluster file systems often have no locks, and drafts need none
  return access;
}

}  // namespace

hid_t native_type_of(NumberType type) {
  return std::array{H5T_NATIVE_FLOAT, H5T_NATIVE_DOUBLE, H5T_NATIVE_INT8,  H5T_NATIVE_UINT8,
                    H5T_NATIVE_INT16, H5T_NATIVE_UINT16, H5T_NATIVE_INT32, H5T_NATIVE_UINT32,
                    H5T_NATIVE_INT64, H5T_NATIVE_UINT64}[static_cast<std::size_t>(type)];
}

std::optional<NumberType> number_type_of(hid_t type) {
  const H5T_class_t kind = H5Tget_class(type);
  const std::size_t bytes = H5Tget_size(type);
  if (bytes > 16)
    return std::nullopt;  // a damaged type may claim any size, and the library would allocate it
  if (kind == H5T_FLOAT) return bytes <= 4 ? NumberType::f32 : NumberType::f64;
  if (kind != H5T_INTEGER && kind != H5T_ENUM) return std::nullopt;  // h5py stores booleans as an enum
  const bool is_signed = H5Tget_sign(type) != H5T_SGN_NONE;
  if (bytes == 1) return is_signed ? NumberType::i8 : NumberType::u8;
  if (bytes == 2) return is_signed ? NumberType::i16 : NumberType::u16;
  if (bytes <= 4) return is_signed ? NumberType::i32 : NumberType::u32;
  return is_signed ? NumberType::i64 : NumberType::u64;
}

hid_t space_with(const std::vector<std::uint64_t>& shape) {
  const std::vector<hsize_t> sizes(shape.begin(), shape.end());
  return sizes.empty() ? H5Screate(H5S_SCALAR)
                       : H5Screate_simple(static_cast<int>(sizes.size()), sizes.data(), nullptr);
}

std::vector<std::uint64_t> shape_of_space(hid_t space) {
  std::array<hsize_t, H5S_MAX_RANK> sizes{};
  const int rank = H5Sget_simple_extent_dims(space, sizes.data(), nullptr);
  return {sizes.begin(), sizes.begin() + std::max(rank, 0)};
}

Hdf5Node::Hdf5Node(std::string file, std::string path, bool writing)
    : library_lock_(lock_library()), file_(std::move(file)), path_(std::move(path)), writing_(writing) {}

Hdf5Node::Hdf5Node(Hdf5Node&& other) noexcept
    : library_lock_(std::move(other.library_lock_)),
      file_(std::move(other.file_)),
      path_(std::move(other.path_)),
      writing_(other.writing_),
      id_(std::exchange(other.id_, -1)) {}

Hdf5Node::~Hdf5Node() {
  if (id_ >= 0) H5Idec_ref(id_);
}

Hdf5Node Hdf5Node::open(const Path& path) {
  Hdf5Node root(path.string(), "", false);
  const Hdf5Id access(file_access());
  root.id_ = root.checked(H5Fopen(path.string().c_str(), H5F_ACC_RDONLY, access));
  return root;
}

Hdf5Node Hdf5Node::create(const OutputFile& file) {
  if (file.draft().empty())
    throw Failure("{}: writing failed: HDF5 needs a file, not a device or a pipe", file.name());
  Hdf5Node root(file.name(), "", true);
  const Hdf5Id access(file_access());
  H5Pset_libver_bounds(access, H5F_LIBVER_V18, H5F_LIBVER_V18);  // the oldest layout with checksums
  H5Pset_sieve_buf_size(access, 0);  // so that a full disk shows when writing a dataset, not when closing it
  const Hdf5Id creation(without_time_stamps(H5P_FILE_CREATE));
  root.id_ = root.checked(H5Fcreate(file.draft().string().c_str(), H5F_ACC_TRUNC, creation, access));
  return root;
}

void Hdf5Node::close() { checked(H5Fclose(std::exchange(id_, -1))); }

void Hdf5Node::fail(std::string_view cause) const {
  if (writing_) throw Failure("{}: writing failed: {}", file_, cause);
  throw InputError("{}: {}", location(), cause);
}

std::int64_t Hdf5Node::checked(std::int64_t result) const {
  if (result >= 0) return result;
  const std::string cause = library_error();
  if (writing_) fail(cause);
  fail(fmt::format("it {} (HDF5 says: {})",
                   cause.starts_with("truncated") ? "is cut short" : "cannot be read", cause));
}

Hdf5Node Hdf5Node::child(std::string_view name) const {
  return {file_, fmt::format("{}{}{}", path_, path_.empty() ? "" : "/", name), writing_};
}

std::optional<Hdf5Node> Hdf5Node::find(std::initializer_list<std::string_view> names) const {
  if (is_dataset()) return std::nullopt;
  for (const std::string_view name : names) {
    const std::string link(name);
    if (checked(H5Lexists(id_, link.c_str(), H5P_DEFAULT)) == 0) continue;
    Hdf5Node found = child(name);
    found.id_ = found.checked(H5Oopen(id_, link.c_str(), H5P_DEFAULT));
    return found;
  }
  return std::nullopt;
}

Hdf5Node Hdf5Node::at(std::string_view name) const {
  std::optional<Hdf5Node> found = find({name});
  if (!found) fail(fmt::format("it has no {}", name));
  return std::move(*found);
}

std::vector<std::string> Hdf5Node::members() const {
  std::vector<std::string> names;
  if (H5Iget_type(id_) != H5I_GROUP && H5Iget_type(id_) != H5I_FILE) return names;
  const auto take = [](hid_t /*group*/, const char* name, const H5L_info_t* /*link*/, void* list) -> herr_t {
    static_cast<std::vector<std::string>*>(list)->emplace_back(name);
    return 0;
  };
  checked(H5Literate(id_, H5_INDEX_NAME, H5_ITER_INC, nullptr, take, &names));
  return names;
}

bool Hdf5Node::is_alias(const std::string& name) const {
  H5L_info_t link{};
  checked(H5Lget_info(id_, name.c_str(), &link, H5P_DEFAULT));
  return link.type == H5L_TYPE_SOFT;
}

bool Hdf5Node::is_dataset() const { return H5Iget_type(id_) == H5I_DATASET; }

std::vector<std::uint64_t> Hdf5Node::extent() const {
  if (!is_dataset()) fail("it is not a dataset");
  return shape_of_space(Hdf5Id(checked(H5Dget_space(id_))));
}

std::optional<NumberType> Hdf5Node::number_type() const {
  return number_type_of(Hdf5Id(checked(H5Dget_type(id_))));
}

std::size_t Hdf5Node::bits() const { return 8 * H5Tget_size(Hdf5Id(checked(H5Dget_type(id_)))); }

std::pair<std::size_t, std::size_t> Hdf5Node::shape() const {
  const std::vector<std::uint64_t> sizes = extent();
  if (sizes.size() != 1 && sizes.size() != 2)
    fail(fmt::format("it has {} dimensions, not one or two", sizes.size()));
  return {sizes[0], sizes.size() == 2 ? sizes[1] : 1};
}

NumberType Hdf5Node::type_to_read(Element element, std::size_t rows) const {
  if (const auto found = shape(); found != std::pair(rows, element.columns)) {
    fail(
        fmt::format("its shape is {} by {}, not {} by {}", found.first, found.second, rows, element.columns));
  }
  const std::optional<NumberType> stored = number_type();
  if (!stored) fail("it does not hold numbers");
  // Ids keep all 64 bits, where a conversion would clip them.
  return element.scalar == NumberType::i64 && stored == NumberType::u64 ? NumberType::u64 : element.scalar;
}

void Hdf5Node::read_raw(Element element, std::size_t rows, void* values) const {
  const NumberType type = type_to_read(element, rows);
  if (rows > 0) read_selection_into(type, H5S_ALL, H5S_ALL, values);
}

void Hdf5Node::read_rows_into(NumberType type, std::size_t first, std::size_t rows, void* values) const {
  const Hdf5Id in_file(checked(H5Dget_space(id_)));
  const Hdf5Id in_memory(space_with(select_rows(in_file, first, rows)));
  read_selection_into(type, in_memory, in_file, values);
}

std::vector<std::byte> Hdf5Node::read_bytes(NumberType type) const {
  std::vector<std::byte> values(checked(H5Sget_simple_extent_npoints(Hdf5Id(H5Dget_space(id_)))) *
                                width_of(type));
  read_selection_into(type, H5S_ALL, H5S_ALL, values.data());
  return values;
}

void Hdf5Node::read_selection_into(NumberType type, std::int64_t in_memory, std::int64_t in_file,
                                   void* values) const {
  if (H5Dread(id_, native_type_of(type), in_memory, in_file, H5P_DEFAULT, values) >= 0) return;
  const std::string cause = library_error();
  // Check the filters only after a failure, since a listed filter may have been skipped when writing.
  require_filters();
  for_each_source([](const Hdf5Node& source) { source.require_filters(); });
  fail(fmt::format("it cannot be read (HDF5 says: {})", cause));
}

Hdf5Node Hdf5Node::add_group(const std::string& name) const {
  Hdf5Node group = child(name);
  const Hdf5Id creation(without_time_stamps(H5P_GROUP_CREATE));
  group.id_ = checked(H5Gcreate2(id_, name.c_str(), H5P_DEFAULT, creation, H5P_DEFAULT));
  return group;
}

std::optional<Hdf5Node> Hdf5Node::require_group(std::string_view path) const {
  const std::size_t slash = path.find('/');
  const std::string name(path.empty() ? "." : path.substr(0, slash));
  const bool exists = name == "." || checked(H5Lexists(id_, name.c_str(), H5P_DEFAULT)) > 0;
  Hdf5Node group = exists ? child(name) : add_group(name);
  if (exists) group.id_ = checked(H5Oopen(id_, name.c_str(), H5P_DEFAULT));
  if (group.is_dataset()) return std::nullopt;
  if (slash == std::string_view::npos) return group;
  return group.require_group(path.substr(slash + 1));
}

std::vector<std::uint64_t> Hdf5Node::extent_of(std::size_t rows, std::size_t columns) {
  if (columns > 1) return {rows, columns};
  return {rows};
}

Hdf5Node Hdf5Node::add_dataset(const std::string& name, NumberType type,
                               const std::vector<std::uint64_t>& shape) const {
  Hdf5Node dataset = child(name);
  const Hdf5Id space(space_with(shape));
  const Hdf5Id creation(without_time_stamps(H5P_DATASET_CREATE));
  dataset.id_ =
      checked(H5Dcreate2(id_, name.c_str(), native_type_of(type), space, H5P_DEFAULT, creation, H5P_DEFAULT));
  return dataset;
}

Hdf5Node Hdf5Node::add_like(const std::string& name, const CarriedDataset& like, std::size_t rows,
                            const std::function<const std::byte*(std::size_t)>& row_at) const {
  std::vector<std::uint64_t> sizes = like.row_shape;
  sizes.insert(sizes.begin(), rows);
  Hdf5Node dataset = add_dataset(name, like.type, sizes);
  const std::size_t row_bytes = like.row_bytes();
  const std::size_t batch_rows = std::min(rows, 1 + (1 << 20) / row_bytes);
  std::vector<std::byte> batch(batch_rows * row_bytes);
  for (std::size_t first = 0; first < rows; first += batch_rows) {
    const std::size_t count = std::min(batch_rows, rows - first);
    for (std::size_t i = 0; i < count; ++i) std::copy_n(row_at(first + i), row_bytes, &batch[i * row_bytes]);
    dataset.write_raw(like.type, first, count, batch.data());
  }
  return dataset;
}

std::vector<std::uint64_t> Hdf5Node::select_rows(std::int64_t space, std::size_t first,
                                                 std::size_t rows) const {
  std::vector<std::uint64_t> sizes = shape_of_space(space);
  sizes[0] = rows;
  const std::vector<hsize_t> count(sizes.begin(), sizes.end());
  const std::array<hsize_t, H5S_MAX_RANK> start = {first};
  checked(H5Sselect_hyperslab(space, H5S_SELECT_SET, start.data(), nullptr, count.data(), nullptr));
  return sizes;
}

void Hdf5Node::write_raw(NumberType type, std::size_t first, std::size_t rows, const void* values) const {
  const Hdf5Id in_file(checked(H5Dget_space(id_)));
  const Hdf5Id in_memory(space_with(select_rows(in_file, first, rows)));
  checked(H5Dwrite(id_, native_type_of(type), in_memory, in_file, H5P_DEFAULT, values));
}

}  // namespace sombrero::io
