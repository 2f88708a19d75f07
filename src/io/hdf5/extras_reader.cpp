#include "io/hdf5/extras_reader.h"

#include "io/hdf5/hdf5_header.h"
#include "io/hdf5/hdf5_snapshot.h"
#include "io/particle_checks.h"
#include "particles/columns.h"
#include "platform/big_vector.h"
#include "scene/fields.h"
#include "sombrero/core/errors.h"

namespace sombrero::io {
namespace {

constexpr int kMaxObjects = 2000;

/// Translates SWIFT's and GADGET's dataset names to those of the optional columns.
std::string_view usual_name_of(std::string_view dataset, bool is_cosmological) {
  if (dataset == "InternalEnergies") return "InternalEnergy";
  if (dataset == "Densities") return "Density";
  return dataset == "BirthTimes" || (dataset == kFormationTime && !is_cosmological) ? "BirthTime" : dataset;
}

CosmicScalings stated_scalings(const Hdf5Node& root) {
  CosmicScalings scalings = kGadgetScalings;
  const Hdf5Code code = code_that_wrote(root);
  if (code != Hdf5Code::gadget) scalings = {{1, 0}, {code == Hdf5Code::swift ? 0.0 : -1.0, 0}, {0, 0}};
  // GIZMO's stated units already include h.
  if (attribute_of(root, "Header", "UnitLength_In_CGS")) scalings.position.h = scalings.mass.h = 0;
  const auto read = [&](CosmicScaling& scaling, std::initializer_list<std::string_view> datasets) {
    scaling.a =
        dataset_attribute(root, datasets, {"aexp-scale-exponent", "a_scaling", "a-scale exponent"}, is_usable)
            .value_or(scaling.a);
    scaling.h =
        dataset_attribute(root, datasets, {"h-scale-exponent", "h_scaling", "h-scale exponent"}, is_usable)
            .value_or(scaling.h);
  };
  read(scalings.position, {"Coordinates"});
  read(scalings.velocity, {"Velocities", "Velocity"});
  read(scalings.mass, {"Masses", "Mass"});
  read(scalings.energy, {"InternalEnergies", "InternalEnergy"});
  return scalings;
}

}  // namespace

ExtrasReader::ExtrasReader(ParticleFile& file, bool is_saved_run, bool is_cosmological)
    : file_(file),
      is_saved_run_(is_saved_run),
      is_cosmological_(is_cosmological),
      bytes_left_(static_cast<double>(usable_memory()) / 4) {}

void ExtrasReader::leave_behind(std::string what) { extras_.left_behind.push_back(std::move(what)); }

void ExtrasReader::walk(const Hdf5Node& group, const std::string& path,
                        const std::function<bool(const std::string&)>& skips, const Visit& visit) {
  constexpr int kMaxDepth = 6;
  if (path.empty()) objects_left_ = kMaxObjects;
  for (const std::string& name : group.members()) {
    const std::string member_path = path + name;
    if (skips(member_path)) continue;
    if (--objects_left_ < 0 || std::ranges::count(path, '/') > kMaxDepth)
      return leave_behind("the groups and datasets that are too many or too deep");
    try {
      const Hdf5Node member = group.at(name);
      visit(member_path, member);
      walk(member, member_path + "/", skips, visit);
    } catch (const InputError& error) {
      leave_behind(member_path + ", which cannot be read");
      file_.warnings.push_back(fmt::format("{}. The particles do without it", error.what()));
    }
  }
}

void ExtrasReader::read_type(const Hdf5Node& group, const TypeRun& run, const std::set<std::string>& taken) {
  walk(
      group, "", [&](const std::string& path) { return taken.contains(path); },
      [&](const std::string& path, const Hdf5Node& node) {
        if (node.is_dataset()) read_dataset(path, node, run);
      });
}

CarriedDataset& ExtrasReader::entry_for(CarriedDataset wanted, const Hdf5Node* source) {
  const auto found = std::ranges::find_if(extras_.datasets, [&](const CarriedDataset& other) {
    return other.part_type == wanted.part_type && other.name == wanted.name && other.type == wanted.type &&
           other.row_shape == wanted.row_shape;
  });
  if (found != extras_.datasets.end()) return *found;
  if (source != nullptr) wanted.attributes = source->attributes(extras_.left_behind);
  return extras_.datasets.emplace_back(std::move(wanted));
}

/// Reads the dataset into its optional column, if it has one. Returns true if the column replaces the
/// dataset.
bool ExtrasReader::read_column(const std::string& path, const Hdf5Node& dataset, const TypeRun& run) {
  // A saved run already stores its columns under the usual names.
  const std::string_view usual_name = is_saved_run_ ? path : usual_name_of(path, is_cosmological_);
  const ParticleField* const column = find_field(usual_name, &ParticleField::dataset);
  if (column == nullptr) return false;
  std::vector<double> values(run.range.size());
  dataset.read(std::span(values));
  // Gas that has no energy is saved with zeros, which GADGET needs.
  if (is_saved_run_ && path == "InternalEnergy" &&
      std::ranges::all_of(values, [](double u) { return u == 0; }))
    return true;
  std::ranges::copy(values, &make_optional_column(file_.snapshot.particles, column->name)[run.range.begin]);
  if (usual_name != path) return false;
  entry_for({path, run.type}, &dataset);
  return true;
}

void ExtrasReader::read_dataset(const std::string& path, const Hdf5Node& dataset, const TypeRun& run) {
  const auto leave = [&](std::string_view why) {
    leave_behind(fmt::format("PartType{}/{}, {}", run.type, path, why));
  };
  std::vector<std::uint64_t> shape = dataset.extent();
  const std::optional<NumberType> type = dataset.number_type();
  if (!type) return leave("which does not hold numbers");
  if (shape.empty() || shape[0] != run.range.size() || std::ranges::count(shape, 0) > 0)
    return leave("which has no row for each particle");
  for (Path& source : dataset.virtual_sources()) file_.companions.push_back(std::move(source));
  if ((shape.size() == 1 || (shape.size() == 2 && shape[1] == 1)) && read_column(path, dataset, run)) return;
  const bool is_derived = dataset.has(kDerivedMark);
  if (is_derived && path != "Potential") return;  // the other derived datasets are recomputed on every write

  auto bytes = static_cast<double>(width_of(*type));
  for (const std::uint64_t size : shape) bytes *= static_cast<double>(size);
  if (bytes > bytes_left_) return leave("for which there is no memory");
  // An unwritten dataset takes no space in the file, so it can claim any size.
  if (!dataset.is_stored() && bytes > 1e3 * static_cast<double>(shape[0]))
    return leave("which was never written");
  bytes_left_ -= bytes;
  std::vector<std::byte> values = dataset.read_bytes(*type);
  shape.erase(shape.begin());
  entry_for(
      {.name = path, .part_type = run.type, .type = *type, .row_shape = shape, .is_derived = is_derived},
      &dataset)
      .pieces.push_back({run.range.begin, std::move(values)});
}

void ExtrasReader::keep_attributes(const std::string& path, const Hdf5Node& group) {
  for (CarriedAttribute& attribute : group.attributes(extras_.left_behind)) {
    CarriedAttributes& kept = extras_.attributes[path];
    if (std::ranges::find(kept, attribute.name, &CarriedAttribute::name) == kept.end())
      kept.push_back(std::move(attribute));
  }
}

void ExtrasReader::read_header(const Hdf5Node& root) {
  for (const auto& [name, value] : stated_cosmology(root)) extras_.header[name] = {value};
  extras_.is_comoving = is_cosmological_;
  if (!extras_.header.empty() || is_cosmological_) extras_.scalings = stated_scalings(root);
  for (const char* flag : kHeaderFlags) {
    if (const double value = attribute_of(root, "Header", flag).value_or(0); value != 0)
      extras_.header[flag] = {value};
  }
}

void ExtrasReader::keep_original_types(const std::vector<TypeRun>& runs) {
  const std::vector<Component>& components = file_.snapshot.particles.component;
  const auto stays = [&](const TypeRun& run) {
    return gadget_type_of(components[run.range.begin]) == run.type;
  };
  if (is_saved_run_ || std::ranges::all_of(runs, stays) ||
      std::ranges::count(extras_.datasets, kOriginalType, &CarriedDataset::name) > 0)
    return;
  for (const TypeRun& run : runs) {
    entry_for({std::string(kOriginalType), run.type, NumberType::u8}, nullptr)
        .pieces.push_back({run.range.begin, std::vector(run.range.size(), static_cast<std::byte>(run.type))});
  }
}

void ExtrasReader::read_rest(const Hdf5Node& root, const std::vector<TypeRun>& runs) {
  read_header(root);
  keep_original_types(runs);
  const auto keep = [&](const std::string& path, const Hdf5Node& node) {
    if (!node.is_dataset()) return keep_attributes(path, node);
    const std::size_t slash = path.find('/');
    leave_behind(slash == std::string::npos ? "/" + path : "the datasets in /" + path.substr(0, slash));
  };
  const auto is_read_elsewhere = [&](const std::string& path) {
    if (path.find('/') != std::string::npos) return false;
    const bool is_type =
        path.starts_with("PartType") && path.find_first_not_of("0123456789", 8) == std::string::npos;
    return is_type || path == "Sombrero" || root.is_alias(path);
  };
  keep_attributes("", root);
  walk(root, "", is_read_elsewhere, keep);

  if (is_saved_run_) {
    // The rest of a saved run's header came from its source file, or was added by a user.
    CarriedAttributes header = std::move(extras_.attributes["Header"]);
    std::erase_if(header,
                  [](const CarriedAttribute& attribute) { return is_own_header_attribute(attribute.name); });
    extras_.attributes.erase("Header");
    if (const std::optional<Hdf5Node> source = root.at("Sombrero").find({"Source"})) {
      keep_attributes("", *source);
      walk(
          *source, "", [](const std::string& /*path*/) { return false; }, keep);
    }
    for (CarriedAttribute& attribute : header) {
      CarriedAttributes& kept = extras_.attributes["Header"];
      std::erase_if(kept, [&](const CarriedAttribute& other) { return other.name == attribute.name; });
      kept.push_back(std::move(attribute));
    }
  }
  for (auto& [path, attributes] : extras_.attributes)
    std::ranges::sort(attributes, {}, &CarriedAttribute::name);

  if (std::ranges::all_of(extras_.datasets,
                          [](const CarriedDataset& dataset) { return dataset.pieces.empty(); }))
    return;
  number_rows(extras_, file_.snapshot.particles);
}

void ExtrasReader::finish(const Vec3& box) {
  if (file_.scene.periodic == 0 && box.x > 0 && is_usable(box) && box == Vec3(box.x))
    extras_.header["BoxSize"] = {box.x};
  extras_.box = box;
  std::vector<std::string>& left = extras_.left_behind;
  std::sort(left.begin(), left.end());
  left.erase(std::unique(left.begin(), left.end()), left.end());
  if (!is_cosmological_ && extras_.header.empty() && left.empty() && extras_.attributes.empty() &&
      extras_.datasets.empty())
    return;
  extras_.time = file_.snapshot.time;
  extras_.count = file_.snapshot.particles.size();
  file_.snapshot.extras = std::make_shared<FileExtras>(std::move(extras_));
}

}  // namespace sombrero::io
