#include "io/hdf5/hdf5_header.h"

#include "io/particle_checks.h"
#include "sombrero/core/setting_text.h"

namespace sombrero::io {
namespace {

constexpr const char* kSwiftPeriodic = "InitialConditions:periodic";

}  // namespace

bool group_has(const Hdf5Node& root, std::string_view group, const std::string& attribute) {
  const std::optional<Hdf5Node> node = root.find({group});
  return node && node->has(attribute);
}

std::optional<bool> stated_flag(const Hdf5Node& root, std::string_view group, const std::string& attribute) {
  const std::optional<double> value = parameter_of(root, group, attribute);
  return value ? std::optional(*value != 0) : std::nullopt;
}

std::optional<double> parameter_of(const Hdf5Node& root, std::string_view group,
                                   const std::string& attribute) {
  const std::optional<Hdf5Node> node = root.find({group});
  if (!node) return std::nullopt;
  if (const std::optional<double> value = node->number(attribute)) return value;
  // Such as "0.5", or the "(5./3.)" of a compile-time option.
  std::string text = node->text(attribute);
  std::erase_if(text, [](char letter) { return letter == '(' || letter == ')'; });
  const std::size_t slash = text.find('/');
  const std::optional<double> value = parse_number(text.substr(0, slash));
  if (!value || slash == std::string::npos) return value;
  const double divisor = parse_number(text.substr(slash + 1)).value_or(0);
  return divisor != 0 ? std::optional(*value / divisor) : std::nullopt;
}

std::optional<Hdf5Node> part_type_group(const Hdf5Node& root, int type) {
  return root.find({fmt::format("PartType{}", type)});
}

std::optional<double> attribute_of(const Hdf5Node& root, std::string_view group,
                                   const std::string& attribute) {
  const std::optional<Hdf5Node> node = root.find({group});
  return node ? node->number(attribute) : std::nullopt;
}

std::optional<double> dataset_attribute(const Hdf5Node& root,
                                        std::initializer_list<std::string_view> datasets,
                                        std::initializer_list<const char*> attributes,
                                        bool (*accepts)(double)) {
  for (int type = 0; type < kMaxGadgetTypes; ++type) {
    const std::optional<Hdf5Node> group = part_type_group(root, type);
    const std::optional<Hdf5Node> dataset = group ? group->find(datasets) : std::nullopt;
    for (const char* attribute : attributes) {
      const std::optional<double> value = dataset ? dataset->number(attribute) : std::nullopt;
      if (value && accepts(*value)) return value;
    }
  }
  return std::nullopt;
}

Hdf5Code code_that_wrote(const Hdf5Node& root) {
  if (group_has(root, "Header", "PKDGRAV version") || group_has(root, "Units", "KpcUnit"))
    return Hdf5Code::pkdgrav;
  const std::optional<Hdf5Node> header = root.find({"Header"});
  const bool is_swift = (header && header->text("Code") == "SWIFT") ||
                        group_has(root, "Units", "Unit length in cgs (U_L)") ||
                        group_has(root, "Parameters", kSwiftPeriodic) ||
                        dataset_attribute(root, {"Coordinates"}, {kSwiftFactor}, is_usable);
  return is_swift ? Hdf5Code::swift : Hdf5Code::gadget;
}

std::map<std::string, double, std::less<>> stated_cosmology(const Hdf5Node& root) {
  std::map<std::string, double, std::less<>> values;
  for (const std::string_view name : {"Header", "Parameters", "Cosmology"}) {
    const std::optional<Hdf5Node> group = root.find({name});
    if (!group) continue;
    // GADGET's name comes first, then GIZMO's and SWIFT's.
    const auto take = [&](std::initializer_list<const char*> attributes) {
      for (const char* attribute : attributes) {
        const double value = group->number(attribute).value_or(0);
        if (value != 0 && is_usable(value)) values.emplace(*attributes.begin(), value);
      }
    };
    take({"Redshift"});
    take({"Omega0", "Omega_Matter", "Omega_m"});
    take({"OmegaLambda", "Omega_Lambda", "Omega_lambda"});
    take({"OmegaBaryon", "Omega_Baryon", "Omega_b"});
    take({"HubbleParam", "h"});
    take({"w_0", "w0"});
    take({"w_a", "wa"});
  }
  if (const double cold = attribute_of(root, "Cosmology", "Omega_cdm").value_or(0);
      cold > 0 && is_usable(cold))
    values.emplace("Omega0", cold + (values.contains("OmegaBaryon") ? values["OmegaBaryon"] : 0));
  // Without expansion, codes write h = 1 as a placeholder.
  const bool expands =
      stated_flag(root, "Cosmology", "Cosmological run").value_or(values.contains("Redshift"));
  std::erase_if(values, [&](const auto& entry) {
    return (entry.first == "HubbleParam" && entry.second == 1 && !expands) ||
           (entry.first == "w_0" && entry.second == -1);
  });
  return values;
}

GadgetHeader hdf5_header_of(const Hdf5Node& root) {
  GadgetHeader header;
  std::map<std::string, double, std::less<>> cosmology = stated_cosmology(root);
  header.redshift = cosmology["Redshift"];
  header.omega_matter = cosmology["Omega0"];
  if (const std::optional<Hdf5Node> group = root.find({"Header"})) {
    header.masses = group->numbers("MassTable");
    header.time = group->number("Time").value_or(0);
    const std::vector<double> box = group->numbers("BoxSize");
    if (!box.empty()) header.box = Vec3(box[0]);
    for (int axis = 1; axis < std::ssize(box) && box.size() <= 3; ++axis) header.box[axis] = box[axis];
    // Compile-time options stretch AREPO's box, and divide GADGET-4's by powers of two.
    for (int axis = 0; axis < 3; ++axis) {
      const std::string option = fmt::format("LONG_{}", "XYZ"[axis]);
      header.box[axis] *= parameter_of(root, "Config", option).value_or(1) /
                          std::exp2(parameter_of(root, "Config", option + "_BITS").value_or(0));
    }
    const double parts = group->number("NumFilesPerSnapshot").value_or(1);
    if (parts > 1) header.parts = static_cast<std::int64_t>(std::min(parts, 1e9));
    // SWIFT's Time is not the scale factor, which it stores separately.
    if (header.redshift > 0 && (!group->number("Time") || group->has("Scale-factor")))
      header.is_cosmological = true;
  }
  header.masses.resize(kMaxGadgetTypes);
  for (const auto& [group, flag] : {std::pair("Parameters", "ComovingIntegrationOn"),
                                    {"Header", "ComovingIntegrationOn"},
                                    {"Cosmology", "Cosmological run"}}) {
    if (const std::optional<bool> value = stated_flag(root, group, flag)) header.is_cosmological = value;
  }
  return header;
}

StatedBox stated_box(const Hdf5Node& root, const GadgetHeader& header, const Particles& particles) {
  StatedBox box{header.box, stated_flag(root, "Parameters", kSwiftPeriodic)};
  if (!box.is_periodic) box.is_periodic = stated_flag(root, "RuntimePars", "PeriodicBoundariesOn");
  if (group_has(root, "Config", "GRAVITY_NOT_PERIODIC")) box.is_periodic = false;
  const bool is_cosmological = header.is_cosmological.value_or(header.redshift > 0);
  // Every cosmological run is periodic, and its cut-outs keep the flag.
  if (is_cosmological && box.is_periodic == true) box.is_periodic.reset();
  if (code_that_wrote(root) == Hdf5Code::pkdgrav) {
    box.is_centred = true;
    // PKDGRAV3's cosmological box is the unit of length, whatever BoxSize says in Mpc.
    const auto is_in_unit_box = [](const Vec3& x) { return largest_coordinate(x) < 0.51; };
    if (is_cosmological && std::ranges::all_of(particles.position, is_in_unit_box)) box.sides = Vec3(1);
  }
  return box;
}

}  // namespace sombrero::io
