#pragma once

// For the files that implement Hdf5Node. No other file includes the HDF5 library's header.

#include <hdf5.h>

#include <optional>

#include "particles/carried_dataset.h"

namespace sombrero::io {

/// Owns an HDF5 identifier of any kind.
class Hdf5Id {
 public:
  explicit Hdf5Id(hid_t id) : id_(id) {}
  Hdf5Id(const Hdf5Id&) = delete;
  Hdf5Id& operator=(const Hdf5Id&) = delete;
  ~Hdf5Id() { H5Idec_ref(id_); }
  operator hid_t() const { return id_; }

 private:
  hid_t id_;
};

hid_t native_type_of(NumberType type);
/// The narrowest NumberType that holds the type's values. Empty if the type is not numeric.
std::optional<NumberType> number_type_of(hid_t type);

/// An empty shape means a scalar.
hid_t space_with(const std::vector<std::uint64_t>& shape);
std::vector<std::uint64_t> shape_of_space(hid_t space);

}  // namespace sombrero::io
