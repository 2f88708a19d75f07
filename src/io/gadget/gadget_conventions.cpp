#include "io/gadget/gadget_conventions.h"

#include <charconv>

#include "io/comoving.h"
#include "io/particle_checks.h"
#include "sombrero/core/errors.h"

namespace sombrero::io {
namespace {

/// Zoom simulations keep coarse dark matter in types 2, 3 and 5. Black holes, also type 5, are few.
Component component_of(int type, bool cosmological, bool is_rare) {
  if (type == 0) return Component::gas;
  if (type == 2 && !cosmological) return Component::disc;
  if (type == 3 && !cosmological) return Component::bulge;
  if (type == 4) return Component::star;
  return type == 5 && is_rare ? Component::black_hole : Component::halo;
}

}  // namespace

bool is_cosmological(const GadgetHeader& header) {
  const bool time_is_scale_factor = std::abs(header.time * (1 + header.redshift) - 1) < 0.01;
  // A run without expansion also passes the time 1, and may have an Omega0 left over from another.
  const bool may_be_today = header.omega_matter > 0 && header.box.x > 0;
  return header.is_cosmological.value_or(time_is_scale_factor && (header.redshift > 0 || may_be_today));
}

int gadget_type_of(Component component) {
  // star, disc, bulge, halo, dust, black hole, cluster, tracer, gas
  constexpr std::array<int, kComponentNames.size()> kTypes = {4, 2, 3, 1, 2, 5, 4, 2, 0};
  return kTypes[static_cast<std::size_t>(component)];
}

void interpret_header(const GadgetHeader& header, const std::vector<TypeRun>& runs, std::string_view name,
                      ParticleFile& file) {
  Particles& particles = file.snapshot.particles;
  check_time(header.time, name);
  file.snapshot.time = header.time;
  const bool cosmological = is_cosmological(header);
  if (cosmological) file.notes.push_back(fmt::format("{}: {}", name, note_on_expansion(header.redshift)));
  std::size_t of_type_5 = 0;
  for (const TypeRun& run : runs) of_type_5 += run.type == 5 ? run.range.size() : 0;
  const bool are_rare = may_be_black_holes(of_type_5, particles.size());
  for (const TypeRun& run : runs)
    std::fill_n(&particles.component[run.range.begin], run.range.size(),
                component_of(run.type, cosmological, are_rare));
  detect_planar_gas(name, file);
}

std::optional<PartName> PartName::of(const Path& path) {
  const bool has_ending = format_named_by(path).has_value();
  const Path numbered = has_ending ? Path(path).replace_extension() : path;
  const std::string dotted = numbered.extension().string();
  if (dotted.size() < 2) return std::nullopt;
  PartName name{Path(numbered).replace_extension().string(), 0, has_ending ? path.extension().string() : ""};
  std::from_chars(&dotted[1], dotted.data() + dotted.size(), name.number);
  if (name.number < 0 || dotted != fmt::format(".{}", name.number)) return std::nullopt;
  return name;
}

Path PartName::path_of(std::int64_t part) const { return fmt::format("{}.{}{}", before, part, after); }

std::vector<Path> find_parts(const InputFile& input, const GadgetHeader& header, ParticleFile& file) {
  if (header.parts <= 1) return {};
  const std::optional<PartName> name = input.is_on_disk() ? PartName::of(input.name()) : std::nullopt;
  if (!name || name->number >= header.parts) {
    file.notes.push_back(
        fmt::format("{}: its header counts {} files, but it is not named as one of them, so it is read alone",
                    input.name(), header.parts));
    return {};
  }
  for (std::int64_t part = 0; part < header.parts; ++part) {
    const Path& path = file.companions.emplace_back(name->path_of(part));
    if (std::error_code missing; !std::filesystem::is_regular_file(path, missing)) {
      throw InputError(
          "{}: the snapshot has {} parts, and {} is missing. To read one part alone, take the number out of "
          "its name",
          input.name(), header.parts, path.string());
    }
  }
  return file.companions;
}

void check_same_snapshot(const GadgetHeader& part, std::string_view part_name, const GadgetHeader& header,
                         std::string_view name) {
  check_time(header.time, name);
  if (part.time == header.time && part.parts == header.parts) return;
  throw InputError("{}: it is one of {} parts at time {}, but {} is one of {} at time {}", part_name,
                   part.parts, part.time, name, header.parts, header.time);
}

}  // namespace sombrero::io
