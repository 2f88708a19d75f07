// Carries the waiting stars of sprayed galaxies along, and releases each at the end of the interval in which
// its time comes. The Jacobi radius r of a progenitor with the mass m(r) and the angular speed Omega follows
// from r^3 = G m(r) / (Omega^2 - d^2 Phi / dR^2), after King (1962).

#include "physics/module.h"
#include "modules/spray/prescriptions.h"
#include "physics/hosts/hosts.h"
#include "scene/sprayed_streams.h"

namespace sombrero::modules::spray {
namespace {

PhasePoint motion_in(const Store& state, std::size_t row) {
  if (state.has(kPositions64)) return {state.view(kPositions64)[row], state.view(kVelocities64)[row]};
  return {state.view(kPositions)[row], state.view(kVelocities)[row]};
}

class SprayModule final : public Module {
 public:
  SprayModule(const RunContext& context, const Store& state)
      : Module(context), hosts_(context.scene, context.halos, context.frame), count_(state.size()) {
    const std::span<const double> times = state.columns->optional_column(kReleaseTime.name);
    for (std::size_t h = 0; h < context.halos.size(); ++h) {
      const std::size_t galaxy = context.halos[h].galaxy;
      if (galaxy >= context.scene.galaxies.size() || !is_sprayed(context.scene.galaxies[galaxy])) continue;
      Progenitor& progenitor =
          progenitors_.emplace_back(Progenitor{h, context.scene.galaxies[galaxy].stream});
      for (std::size_t i = 0; i < times.size(); ++i) {
        if (state.columns->galaxy[i] == galaxy) progenitor.rows.push_back(i);
      }
    }
  }

  // Releases must sample the orbit finely, since the Jacobi radius changes along it.
  [[nodiscard]] double longest_interval(const Store& state, double time, double step) const override {
    constexpr double kAngle = 0.25, kMostIntervals = 256;
    double longest = HUGE_VAL;
    for (const Progenitor& progenitor : progenitors_) {
      const PhasePoint orbit = orbit_of(progenitor, state, time);
      longest = std::fmin(longest, kAngle * glm::length(orbit.position) / glm::length(orbit.velocity));
    }
    return context_.steps_are_fixed ? HUGE_VAL : std::max(longest, step / kMostIntervals);
  }

  void before_interval(Store& state, const Interval& interval) override {
    const std::span<const double> times = state.columns->optional_column(kReleaseTime.name);
    for (Progenitor& progenitor : progenitors_) {
      const PhasePoint centre = motion_in(state, count_ + progenitor.host);
      progenitor.waiting.clear();
      for (const std::size_t row : times.empty() ? std::span<std::size_t>() : progenitor.rows) {
        if (!(times[row] > interval.start * context_.frame.time)) continue;
        const PhasePoint star = motion_in(state, row);
        progenitor.waiting.push_back(
            {row, {star.position - centre.position, star.velocity - centre.velocity}});
      }
    }
  }

  void after_interval(Store& state, const Interval& interval) override {
    for (Progenitor& progenitor : progenitors_) {
      if (progenitor.waiting.empty()) continue;
      release(progenitor, state, interval.end);
      const PhasePoint centre = motion_in(state, count_ + progenitor.host);
      const std::span<Record> positions = state.edit(kPositions), velocities = state.edit(kVelocities);
      const std::span<Vec3> positions64 = state.edit(kPositions64), velocities64 = state.edit(kVelocities64);
      for (const auto& [row, offset] : progenitor.waiting) {
        const PhasePoint star{centre.position + offset.position, centre.velocity + offset.velocity};
        positions[row] = Record(star.position, positions[row].w);
        velocities[row] = Record(star.velocity, velocities[row].w);
        if (positions64.empty()) continue;
        positions64[row] = star.position;
        velocities64[row] = star.velocity;
      }
    }
  }

 private:
  struct WaitingStar {
    std::size_t row;
    PhasePoint offset;  // from the progenitor
  };
  struct Progenitor {
    std::size_t host;  // among the free hosts
    Stream stream;
    std::vector<std::size_t> rows = {};
    std::vector<WaitingStar> waiting = {};  // only valid within an interval
  };

  /// Replaces the offsets of the stars whose time has come.
  void release(Progenitor& progenitor, const Store& state, double time) const {
    const Particles& columns = *state.columns;
    const std::span<const double> times = columns.optional_column(kReleaseTime.name);
    std::optional<TidalState> tides;
    for (WaitingStar& star : progenitor.waiting) {
      if (times[star.row] > time * context_.frame.time) continue;
      if (!tides) tides = tidal_state(progenitor, state, time);
      // Without a tide, the star is left to orbit from where it is.
      if (!(tides->jacobi_radius > 0)) return;
      const std::int64_t id = columns.id[star.row];
      Random random(~static_cast<std::uint64_t>(context_.scene.seed), id);
      star.offset = draw_release(progenitor.stream.prescription, *tides, id % 2 != 0, random);
    }
  }

  [[nodiscard]] Placement placement_in(const Store& state, std::size_t host, double time) const {
    return hosts_.placement(host, time, state.view(kPositions).subspan(count_));
  }

  /// Relative to the host that has the highest mean density within the progenitor's distance.
  [[nodiscard]] PhasePoint orbit_of(const Progenitor& progenitor, const Store& state, double time) const {
    const PhasePoint own = motion_in(state, count_ + progenitor.host);
    PhasePoint orbit;
    double highest = 0;
    for (std::size_t k = 0; k < hosts_.all().size(); ++k) {
      const MassProfile& profile = *hosts_.all()[k].profile;
      const bool is_uniform =
          profile.formula() != nullptr && profile.formula()->at_time_zero.kind == formulas::kUniformField;
      if (k == progenitor.host || is_uniform) continue;
      const Placement host = placement_in(state, k, time);
      const Vec3 offset = own.position - host.centre;
      const double density =
          -glm::dot(Vec3(profile.at(host, own.position, 0)), offset) / glm::dot(offset, offset);
      if (!(density > highest)) continue;
      highest = density;
      const std::optional<std::size_t> body = hosts_.all()[k].body;
      orbit = {offset, own.velocity - (body ? motion_in(state, count_ + *body).velocity : host.velocity)};
    }
    return orbit;
  }

  [[nodiscard]] TidalState tidal_state(const Progenitor& progenitor, const Store& state, double time) const {
    constexpr double kStencil = 0.01, kWidest = 0.5;  // as fractions of the distance
    constexpr int kIterations = 20;
    const PhasePoint orbit = orbit_of(progenitor, state, time);
    const double distance2 = glm::dot(orbit.position, orbit.position), distance = std::sqrt(distance2);
    if (distance == 0) return {};
    const Vec3 position = motion_in(state, count_ + progenitor.host).position,
               reach = kStencil * orbit.position;
    double stretching = square(glm::length(glm::cross(orbit.position, orbit.velocity)) / distance2);
    for (std::size_t k = 0; k < hosts_.all().size(); ++k) {
      if (k == progenitor.host) continue;
      const MassProfile& profile = *hosts_.all()[k].profile;
      const Placement host = placement_in(state, k, time);
      const Vec3 difference = profile.at(host, position + reach, 0) - profile.at(host, position - reach, 0);
      stretching += glm::dot(difference, reach) / (2 * glm::dot(reach, reach));
    }
    // The particles within the orbit, such as a live disc, count as a point mass at the host's centre.
    for (const Record& body : state.view(kPositions).first(count_)) {
      if (body.w > 0 && glm::distance(Vec3(body), position - orbit.position) < distance)
        stretching += 2 * body.w / (distance2 * distance);
    }

    const RigidHalo& sphere = context_.halos[progenitor.host];
    const Frame& frame = context_.frame;
    TidalState tides{orbit, kWidest * distance};
    for (int iteration = 0; iteration < kIterations; ++iteration) {
      tides.mass = sphere.at(tides.jacobi_radius * frame.length).x / frame.acceleration() *
                   square(tides.jacobi_radius);
      // A tide that compresses has no Jacobi radius, and one that would strip everything leaves the core.
      if (stretching > 0)
        tides.jacobi_radius = std::min(
            std::max(std::cbrt(tides.mass / stretching), sphere.scale / frame.length), kWidest * distance);
    }
    return tides;
  }

  Hosts hosts_;
  std::size_t count_;  // of the particles, which the free hosts follow in the arrays
  std::vector<Progenitor> progenitors_;
};

}  // namespace

std::unique_ptr<Module> make(const RunContext& context, const Store& state) {
  return std::make_unique<SprayModule>(context, state);
}

}  // namespace sombrero::modules::spray
