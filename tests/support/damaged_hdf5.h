#pragma once

#include <sys/stat.h>

#include <cstring>

#include "sombrero/io/files.h"
#include "support/hdf5_editor.h"

namespace sombrero::test {

/// Two particles, written as another program would: without checksums.
inline void write_plain_hdf5(const std::string& path, double time = 0) {
  Hdf5Editor(path)
      .attribute("Header", "MassTable", {0, 1})
      .attribute("Header", "Time", {time})
      .dataset("PartType1/Coordinates", {2, 3}, {1, 2, 3, 4, 5, 6});
}

/// Makes the B-tree node of the root group its own child, so HDF5 1.10 recurses until the stack overflows.
inline void write_crashing_hdf5(const std::string& path) {
  constexpr std::size_t kLevel = 5, kFirstChild = 32;  // offsets in a node of a B-tree
  write_plain_hdf5(path);
  std::string bytes = io::read_file(path);
  const std::uint64_t node = bytes.find("TREE");
  bytes.at(node + kLevel) = 1;
  std::memcpy(&bytes.at(node + kFirstChild), &node, sizeof node);
  io::write_file(path, bytes);
}

/// Links the particles to a named pipe that has no writer, so the HDF5 library blocks for ever.
inline void write_hanging_hdf5(const std::string& path) {
  const std::string pipe = path + "-pipe";
  mkfifo(pipe.c_str(), 0600);
  const hid_t file = H5Fcreate(path.c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT);
  H5Lcreate_external(pipe.c_str(), "/", file, "PartType1", H5P_DEFAULT, H5P_DEFAULT);
  H5Fclose(file);
}

}  // namespace sombrero::test
