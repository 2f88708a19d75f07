#pragma once

#include <hdf5.h>

#include <filesystem>
#include <string>
#include <vector>

namespace sombrero::test {

/// Makes or changes an HDF5 file through the library alone, as another program would.
class Hdf5Editor {
 public:
  explicit Hdf5Editor(const std::string& path);
  Hdf5Editor(const Hdf5Editor&) = delete;
  Hdf5Editor& operator=(const Hdf5Editor&) = delete;
  ~Hdf5Editor();

  /// Replaces any dataset of that name. With no values, the dataset is created but not written.
  Hdf5Editor& dataset(const std::string& name, const std::vector<hsize_t>& shape,
                      const std::vector<double>& values, hid_t type = H5T_IEEE_F64LE,
                      bool compressed = false);
  /// Writes an attribute, always as an array. Creates a group if the object does not exist.
  Hdf5Editor& attribute(const std::string& object, const std::string& name,
                        const std::vector<double>& values);
  Hdf5Editor& remove(const std::string& name);

  [[nodiscard]] std::vector<double> values_of(const std::string& name) const;
  [[nodiscard]] double value_of(const std::string& object, const std::string& attribute) const;

 private:
  hid_t file_;
  hid_t with_parents_;
};

}  // namespace sombrero::test
