#include "support/hdf5_editor.h"

#include <gtest/gtest.h>

#include <cmath>

namespace sombrero::test {

Hdf5Editor::Hdf5Editor(const std::string& path) {
  H5dont_atexit();  // the program does this too, and it works only as the first HDF5 call
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  file_ = std::filesystem::exists(path) ? H5Fopen(path.c_str(), H5F_ACC_RDWR, H5P_DEFAULT)
                                        : H5Fcreate(path.c_str(), H5F_ACC_EXCL, H5P_DEFAULT, H5P_DEFAULT);
  EXPECT_GE(file_, 0) << path;
  with_parents_ = H5Pcreate(H5P_LINK_CREATE);
  H5Pset_create_intermediate_group(with_parents_, 1);
}

Hdf5Editor::~Hdf5Editor() {
  H5Pclose(with_parents_);
  H5Fclose(file_);
}

Hdf5Editor& Hdf5Editor::dataset(const std::string& name, const std::vector<hsize_t>& shape,
                                const std::vector<double>& values, hid_t type, bool compressed) {
  remove(name);
  const int rank = static_cast<int>(shape.size());
  const hid_t space = H5Screate_simple(rank, shape.data(), nullptr);
  const hid_t creation = H5Pcreate(H5P_DATASET_CREATE);
  if (compressed) {
    H5Pset_chunk(creation, rank, std::vector<hsize_t>(rank, 1).data());
    H5Pset_deflate(creation, 4);
  }
  const hid_t made = H5Dcreate2(file_, name.c_str(), type, space, with_parents_, creation, H5P_DEFAULT);
  EXPECT_GE(made, 0) << name;
  if (!values.empty()) H5Dwrite(made, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data());
  for (const hid_t id : {made, creation, space}) H5Idec_ref(id);
  return *this;
}

Hdf5Editor& Hdf5Editor::attribute(const std::string& object, const std::string& name,
                                  const std::vector<double>& values) {
  hid_t owner = H5Oopen(file_, object.c_str(), H5P_DEFAULT);
  if (owner < 0) owner = H5Gcreate2(file_, object.c_str(), with_parents_, H5P_DEFAULT, H5P_DEFAULT);
  H5Adelete(owner, name.c_str());
  const hsize_t count = values.size();
  const hid_t space = H5Screate_simple(1, &count, nullptr);
  const hid_t made = H5Acreate2(owner, name.c_str(), H5T_IEEE_F64LE, space, H5P_DEFAULT, H5P_DEFAULT);
  EXPECT_GE(H5Awrite(made, H5T_NATIVE_DOUBLE, values.data()), 0) << name;
  for (const hid_t id : {made, space, owner}) H5Idec_ref(id);
  return *this;
}

Hdf5Editor& Hdf5Editor::remove(const std::string& name) {
  H5Ldelete(file_, name.c_str(), H5P_DEFAULT);
  return *this;
}

std::vector<double> Hdf5Editor::values_of(const std::string& name) const {
  const hid_t found = H5Dopen2(file_, name.c_str(), H5P_DEFAULT);
  const hid_t space = H5Dget_space(found);
  std::vector<double> values(std::max<hssize_t>(H5Sget_simple_extent_npoints(space), 0));
  H5Dread(found, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data());
  for (const hid_t id : {space, found}) H5Idec_ref(id);
  return values;
}

double Hdf5Editor::value_of(const std::string& object, const std::string& attribute) const {
  double value = NAN;
  const hid_t found = H5Aopen_by_name(file_, object.c_str(), attribute.c_str(), H5P_DEFAULT, H5P_DEFAULT);
  H5Aread(found, H5T_NATIVE_DOUBLE, &value);
  H5Aclose(found);
  return value;
}

}  // namespace sombrero::test
