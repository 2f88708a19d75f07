#include "physics/hosts/host_media.h"

namespace sombrero {
namespace {

constexpr double kHostCore = 0.02;  // of a free host's size, within which a table is too coarse

/// The density behind a uniform field is zero, and that behind an external field is unknown.
bool has_matter(const Host& host) {
  return host.profile->formula() != nullptr &&
         host.profile->formula()->at_time_zero.kind != formulas::kUniformField;
}

// A radial table is interpolated in mass, not in acceleration, so that there is no density beyond its edge.
Medium::Field field_of(const FieldFormula& formula) {
  constexpr int kIntervals = formulas::kRadialIntervals;
  if (formula.at_time_zero.kind != formulas::kRadialTable)
    return [formula](const Vec3& x, double time) { return Vec3(formulas::evaluate(formula.at(time), x, 0)); };
  const double scale = formula.at_time_zero.radius;
  std::vector<glm::dvec2> masses(kIntervals + 1);
  for (int i = 0; i < kIntervals; ++i)
    masses[i].x = formula.table[i].x * square(scale * i / (kIntervals - i));
  masses[kIntervals] = masses[kIntervals - 1];
  return Medium::spherical_field(
      [masses, scale](double r) { return formulas::interpolate_radially(masses.data(), scale, r).x; });
}

HostMedium medium_of(const std::vector<const Host*>& hosts) {
  std::vector<Medium::Field> fields;
  std::optional<double> table_scale, grown_at;
  double size = 0;
  for (const Host* host : hosts) {
    const FieldFormula& formula = *host->profile->formula();
    const formulas::Formula& shape = formula.at_time_zero;
    fields.push_back(field_of(formula));
    if (shape.kind < formulas::kFirstPotential) table_scale = shape.radius;
    if (shape.growth_rate > 0)
      grown_at = std::max(grown_at.value_or(-HUGE_VAL), shape.growth_start + 1 / shape.growth_rate);
    size = std::max(size, formula.size);
  }
  const auto sum = [fields](const Vec3& offset, double time) {
    Vec3 acceleration(0);
    for (const Medium::Field& field : fields) acceleration += field(offset, time);
    return acceleration;
  };
  const Host& first = *hosts[0];
  HostMedium made{{sum, table_scale.value_or(size > 0 ? size : 1), table_scale.has_value(), grown_at},
                  {first.centre, first.velocity},
                  first.mass,
                  first.size,
                  first.half_mass_radius,
                  first.profile->formula()->at_time_zero.kind == formulas::kRadialTable};
  made.scale_mass = size > 0 ? made.medium.mass_within(size) : 0;
  return made;
}

/// The offset, lengthened if it is shorter than `distance`.
Vec3 at_least(double distance, const Vec3& offset) {
  const double r = glm::length(offset);
  if (r >= distance) return offset;
  return distance * (r > 0 ? offset / r : Vec3(1, 0, 0));
}

}  // namespace

HostMedia::HostMedia(const Hosts& hosts, std::optional<double> coulomb_logarithm)
    : free_count_(hosts.free_hosts().size()), coulomb_logarithm_(coulomb_logarithm) {
  std::vector<std::vector<const Host*>> groups;
  for (const Host& host : hosts.all()) {
    if (!has_matter(host)) continue;
    const auto same = std::ranges::find_if(groups, [&](const std::vector<const Host*>& group) {
      const Host& first = *group[0];
      return first.body == host.body && first.centre == host.centre && first.velocity == host.velocity;
    });
    (same != groups.end() ? *same : groups.emplace_back()).push_back(&host);
  }
  for (const std::vector<const Host*>& group : groups) media_.push_back(medium_of(group));
}

HostMotion HostMedia::motion_of(std::size_t medium, std::span<const HostMotion> free, double time) const {
  if (medium < free_count_) return free[medium];
  const HostMotion& first = media_[medium].at_time_zero;
  return {first.position + first.velocity * time, first.velocity};
}

HostMedia::Passage HostMedia::of_body(std::size_t medium, const HostMotion& relative, double time,
                                      double mass, double core) const {
  const HostMedium& host = media_[medium];
  const Vec3 offset = at_least(std::max(core, kHostCore * host.size), relative.position);
  return {wake_of_body(host.medium, offset, time, mass, coulomb_logarithm_), relative.velocity,
          glm::length(offset)};
}

HostMedia::Passage HostMedia::of_free_host(std::size_t medium, std::size_t satellite,
                                           std::span<const HostMotion> free, double time) const {
  const HostMedium &host = media_[medium], &body = media_[satellite];
  if (medium < free_count_ && std::pair(body.mass, medium) >= std::pair(host.mass, satellite)) return {};
  const HostMotion centre = motion_of(medium, free, time);
  const Vec3 offset =
      at_least(kHostCore * std::max(body.size, host.size), free[satellite].position - centre.position);
  if (offset == Vec3(0)) return {};
  const Wake wake = coulomb_logarithm_
                        ? wake_of_body(host.medium, offset, time, body.mass, coulomb_logarithm_)
                    : body.is_rigid_halo
                        ? wake_of_halo(host.medium, offset, time, body.medium)
                        : wake_of_extended_body(host.medium, offset, time, body.mass, body.half_mass_radius);
  return {wake, free[satellite].velocity - centre.velocity, std::max(glm::length(offset), body.size)};
}

}  // namespace sombrero
