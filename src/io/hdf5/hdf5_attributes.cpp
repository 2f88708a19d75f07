// An Hdf5Node's attributes.

#include <algorithm>

#include "io/hdf5/hdf5_library.h"
#include "io/hdf5/hdf5_node.h"

namespace sombrero::io {
namespace {

/// Returns the HDF5 library's status.
herr_t read_attribute_texts(hid_t opened, hid_t type, std::size_t count, CarriedAttribute& attribute) {
  attribute.has_variable_length = H5Tis_variable_str(type) > 0;
  if (attribute.has_variable_length) {
    std::vector<char*> texts(count);
    const herr_t result = H5Aread(opened, type, texts.data());
    if (result < 0) return result;
    for (char* text : texts) {
      attribute.texts.emplace_back(text != nullptr ? text : "");
      H5free_memory(text);
    }
    return result;
  }
  const std::size_t width = H5Tget_size(type);
  std::string all(count * width, '\0');
  const herr_t result = H5Aread(opened, type, all.data());
  for (std::size_t i = 0; i < count; ++i) {
    const std::string_view padded(&all[i * width], width);
    attribute.texts.emplace_back(padded.substr(0, padded.find('\0')));
  }
  return result;
}

}  // namespace

bool Hdf5Node::has(const std::string& attribute) const {
  return checked(H5Aexists(id_, attribute.c_str())) > 0;
}

std::vector<double> Hdf5Node::numbers(const std::string& attribute) const {
  constexpr hssize_t kMaxValues = 1024;
  if (!has(attribute)) return {};
  const Hdf5Id opened(checked(H5Aopen(id_, attribute.c_str(), H5P_DEFAULT)));
  const hssize_t count = H5Sget_simple_extent_npoints(Hdf5Id(H5Aget_space(opened)));
  if (!number_type_of(Hdf5Id(H5Aget_type(opened))) || count <= 0 || count > kMaxValues) return {};
  std::vector<double> values(count);
  checked(H5Aread(opened, H5T_NATIVE_DOUBLE, values.data()));
  return values;
}

std::optional<double> Hdf5Node::number(const std::string& attribute) const {
  const std::vector<double> values = numbers(attribute);
  return values.empty() ? std::nullopt : std::optional(values[0]);
}

std::string Hdf5Node::text(const std::string& attribute) const {
  const std::optional<CarriedAttribute> found = has(attribute) ? read_attribute(attribute) : std::nullopt;
  return found && !found->texts.empty() ? found->texts[0] : "";
}

std::optional<CarriedAttribute> Hdf5Node::read_attribute(const std::string& name) const {
  constexpr double kMaxBytes = 1 << 24;
  const Hdf5Id opened(H5Aopen(id_, name.c_str(), H5P_DEFAULT));
  const Hdf5Id space(H5Aget_space(opened));
  const Hdf5Id type(H5Aget_type(opened));
  const hssize_t count = H5Sget_simple_extent_npoints(space);
  if (count <= 0 || static_cast<double>(count) * static_cast<double>(H5Tget_size(type)) > kMaxBytes)
    return std::nullopt;
  CarriedAttribute attribute{name, shape_of_space(space)};
  herr_t result = -1;
  if (const std::optional<NumberType> number_type = number_type_of(type)) {
    attribute.type = *number_type;
    attribute.numbers.resize(count * width_of(attribute.type));
    result = H5Aread(opened, native_type_of(attribute.type), attribute.numbers.data());
  } else if (H5Tget_class(type) == H5T_STRING) {
    result = read_attribute_texts(opened, type, count, attribute);
  }
  if (result < 0) return std::nullopt;
  return attribute;
}

CarriedAttributes Hdf5Node::attributes(std::vector<std::string>& unread) const {
  std::vector<std::string> names;
  const auto take = [](hid_t /*owner*/, const char* name, const H5A_info_t* /*info*/, void* list) -> herr_t {
    static_cast<std::vector<std::string>*>(list)->emplace_back(name);
    return 0;
  };
  checked(H5Aiterate2(id_, H5_INDEX_NAME, H5_ITER_INC, nullptr, take, &names));
  CarriedAttributes all;
  for (const std::string& name : names) {
    if (std::optional<CarriedAttribute> attribute = read_attribute(name)) {
      all.push_back(std::move(*attribute));
    } else {
      unread.push_back(fmt::format("the attribute {} of /{}", name, path_));
    }
  }
  return all;
}

void Hdf5Node::add_attribute(const CarriedAttribute& attribute) const {
  const Hdf5Id space(space_with(attribute.shape));
  const auto write = [&](hid_t type, const void* values) {
    const Hdf5Id created(
        checked(H5Acreate2(id_, attribute.name.c_str(), type, space, H5P_DEFAULT, H5P_DEFAULT)));
    checked(H5Awrite(created, type, values));
  };
  if (attribute.texts.empty()) return write(native_type_of(attribute.type), attribute.numbers.data());

  const Hdf5Id type(H5Tcopy(H5T_C_S1));
  if (attribute.has_variable_length) {
    H5Tset_size(type, H5T_VARIABLE);
    H5Tset_cset(type, H5T_CSET_UTF8);
    std::vector<const char*> texts(attribute.texts.size());
    std::ranges::transform(attribute.texts, texts.begin(),
                           [](const std::string& text) { return text.c_str(); });
    return write(type, texts.data());
  }
  std::size_t width = 1;
  for (const std::string& text : attribute.texts) width = std::max(width, text.size() + 1);
  H5Tset_size(type, width);
  std::string all;
  for (const std::string& text : attribute.texts) all.append(text).append(width - text.size(), '\0');
  write(type, all.data());
}

void Hdf5Node::add_attributes(const CarriedAttributes& attributes) const {
  for (const CarriedAttribute& attribute : attributes) {
    if (!has(attribute.name)) add_attribute(attribute);
  }
}

void Hdf5Node::set_text(const std::string& attribute, const std::string& text) const {
  add_attribute({.name = attribute, .texts = {text}});
}

void Hdf5Node::set_raw(const std::string& attribute, NumberType scalar, std::size_t count,
                       const void* values) const {
  const auto* const bytes = static_cast<const std::byte*>(values);
  add_attribute({attribute,
                 count == 1 ? std::vector<std::uint64_t>() : extent_of(count, 1),
                 scalar,
                 {bytes, bytes + count * width_of(scalar)}});
}

}  // namespace sombrero::io
