// Random bytes would only fuzz the HDF5 library. Here they encode a list of edits to a saved run, so that our
// reader gets well-formed files with arbitrary names, shapes, types and values.

#include <hdf5.h>
#include <unistd.h>

#include <fstream>

#include "fuzz.h"
#include "scene/solver_state.h"

namespace sombrero::fuzz {
namespace {

constexpr std::array kGroups = {"Header",
                                "Units",
                                "Parameters",
                                "Cosmology",
                                "PartType0",
                                "PartType1",
                                "PartType4",
                                "PartType6",
                                "PartType1/Coordinates",
                                "Sombrero",
                                "Sombrero/Solver",
                                "Sombrero/RigidHalos",
                                "PhysicalConstants",
                                "PartType1/Elements",
                                "Sombrero/Source",
                                "InternalCodeUnits",
                                "PartType3"};
constexpr std::array kDatasets = {
    "Coordinates",    "Velocities",  "Velocity",      "Masses",   "DynamicalMasses", "ParticleIDs",
    "Scene",          "Components",  "Galaxies",      "Ids",      "Positions",       "Scales",
    "Tables",         "Memory",      "Accelerations", "Solver",   "InternalUnits",   "IntCoordinates",
    "InternalEnergy", "Metallicity", "Potential",     "Elements", "Header"};
constexpr std::array kAttributes = {"MassTable",
                                    "Time",
                                    "Redshift",
                                    "Omega0",
                                    "BoxSize",
                                    "NumFilesPerSnapshot",
                                    "ComovingIntegrationOn",
                                    "UnitLength_in_cm",
                                    "UnitMass_in_g",
                                    "UnitVelocity_in_cm_per_s",
                                    "UnitTime_in_s",
                                    "GravityConstantInternal",
                                    "CGSConversionFactor",
                                    "FormatVersion",
                                    "UnitLength",
                                    "UnitMass",
                                    "UnitSpeed",
                                    "Origin",
                                    "Reach",
                                    "Steps",
                                    "NumPart_Total",
                                    "NumPart_ThisFile",
                                    "HubbleParam",
                                    "KpcUnit",
                                    "MsolUnit",
                                    "InitialConditions:periodic",
                                    "Code",
                                    "Flag_Sfr",
                                    "to_cgs",
                                    "ComponentTypes",
                                    "ComputedBySombrero"};

class Script {
 public:
  explicit Script(std::string_view bytes) : rest_(bytes) {}

  [[nodiscard]] bool is_done() const { return rest_.empty(); }
  /// Padded with zeros once the script has run out.
  std::string bytes(std::size_t count) {
    std::string taken(rest_.substr(0, count));
    rest_.remove_prefix(taken.size());
    taken.resize(count);
    return taken;
  }
  unsigned below(unsigned limit) { return static_cast<unsigned char>(bytes(1)[0]) % limit; }
  template <class List>
  auto one_of(const List& list) {
    return list[below(list.size())];
  }

 private:
  std::string_view rest_;
};

void add_dataset(Script& script, hid_t parent, hid_t type, hid_t space, bool has_data) {
  const char* const name = script.one_of(kDatasets);
  H5Ldelete(parent, name, H5P_DEFAULT);
  const hid_t creation = H5Pcreate(H5P_DATASET_CREATE);
  if (script.below(2) == 0) {
    H5Pset_chunk(creation, H5Sget_simple_extent_ndims(space), std::array<hsize_t, 3>{1, 1, 1}.data());
  }
  const hid_t dataset = H5Dcreate2(parent, name, type, space, H5P_DEFAULT, creation, H5P_DEFAULT);
  if (has_data) {
    H5Dwrite(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT,
             script.bytes(H5Sget_simple_extent_npoints(space) * H5Tget_size(type)).data());
  }
  H5Dclose(dataset);
  H5Pclose(creation);
}

void edit(Script& script, hid_t file) {
  enum Kind { kRemoveGroup, kRemoveDataset, kAttribute, kDataset, kHugeDataset, kKinds };
  const unsigned kind = script.below(kKinds);
  const char* const name = script.one_of(kGroups);
  hid_t parent = H5Oopen(file, name, H5P_DEFAULT);
  if (parent < 0) parent = H5Gcreate2(file, name, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
  const hid_t type = script.one_of(
      std::array{H5T_IEEE_F64LE, H5T_IEEE_F32BE, H5T_STD_I32LE, H5T_STD_U64LE, H5T_STD_U8LE, H5T_C_S1});
  std::array<hsize_t, 3> shape = {script.below(24), script.below(5), 2};
  if (kind == kHugeDataset) shape[0] <<= 12 + script.below(40);
  const hid_t space = H5Screate_simple(static_cast<int>(script.below(4)), shape.data(), nullptr);
  if (kind == kRemoveGroup) {
    H5Ldelete(file, name, H5P_DEFAULT);
  } else if (kind == kRemoveDataset) {
    H5Ldelete(parent, script.one_of(kDatasets), H5P_DEFAULT);
  } else if (kind == kAttribute) {
    const char* const attribute_name = script.one_of(kAttributes);
    H5Adelete(parent, attribute_name);
    const hid_t attribute = H5Acreate2(parent, attribute_name, type, space, H5P_DEFAULT, H5P_DEFAULT);
    H5Awrite(attribute, type, script.bytes(H5Sget_simple_extent_npoints(space) * H5Tget_size(type)).data());
    H5Aclose(attribute);
  } else {
    add_dataset(script, parent, type, space, kind == kDataset);
  }
  H5Sclose(space);
  H5Oclose(parent);
}

/// A small saved run with a rigid halo and solver state, which is restored before each trial.
class SeedFile {
 public:
  SeedFile() {
    const Scene scene{.dt = 1, .softening = 1};
    Snapshot snapshot{.halos = {{.mass = 1, .table{RigidHalo::kIntervals + 1, glm::dvec2(0)}}}};
    snapshot.solver = std::make_shared<SolverState>(SolverState{.scene = scene});
    BigVector<Record> positions;
    for (const Component component : {Component::star, Component::halo, Component::gas}) {
      snapshot.particles.add(1, Vec3(static_cast<int>(component)), Vec3(0), component);
      positions.emplace_back(snapshot.particles.position.back(), 1);
    }
    positions.emplace_back(0, 0, 0, 1);
    snapshot.solver->store.set(kPositions, host_array(std::move(positions)));
    snapshot.solver->store.set(kVelocities, host_array(BigVector<Record>(4, Record(0))));
    io::write_particles(path_, io::FileFormat::hdf5, scene, snapshot);
    bytes_ = io::read_file(path_);
  }
  SeedFile(const SeedFile&) = delete;
  SeedFile& operator=(const SeedFile&) = delete;
  ~SeedFile() { std::remove(path_.c_str()); }

  [[nodiscard]] const io::Path& restored() const {
    std::ofstream(path_, std::ios::binary) << bytes_;
    return path_;
  }

 private:
  io::Path path_ = std::filesystem::temp_directory_path() / fmt::format("sombrero-fuzz-{}", getpid());
  std::string bytes_;
};

}  // namespace

void try_input(const std::string& bytes) {
  static const SeedFile kSeedFile;
  const io::Path& path = kSeedFile.restored();
  const hid_t file = H5Fopen(path.c_str(), H5F_ACC_RDWR, H5P_DEFAULT);
  require(file >= 0);
  for (Script script(bytes); !script.is_done();) edit(script, file);
  H5Fclose(file);
  const io::ParticleFile read = io::read_particles(io::InputFile(path));
  require_valid(read);
  // Whatever was read must also be writable.
  io::write_particles(path, io::FileFormat::hdf5, read.scene, read.snapshot);
}

}  // namespace sombrero::fuzz
