// At the end of its lifetime, a star becomes its remnant, and the rest of its mass leaves the simulation.
//
// A supernova is instantaneous, and kicks the remnant. A white dwarf's progenitor loses its envelope in a
// slow wind, during which a close binary keeps its eccentricity, and its axis grows inversely as its total
// mass (Jeans's mode). The change of the total energy is summed exactly, and counted as work.

#include "physics/module.h"

#include "modules/mass_loss/mass_loss.h"
#include "particles/columns.h"
#include "physics/hosts/hosts.h"
#include "scene/individual_stars.h"
#include "scene/particle_softening.h"
#include "sombrero/core/random.h"

namespace sombrero::modules::mass_loss {
namespace {

/// Each change of mass rebuilds the solver, so lifetimes are rounded up to multiples of this in their
/// logarithm. A cluster of any size then changes at most a hundred times while its age grows by a factor of
/// e.
constexpr double kLifetimeResolution = 0.01;
constexpr double kWindMegayears = 0.1;

/// A particle in the scene's units, with its position relative to the frame's origin.
struct Star {
  std::size_t row;
  double mass;
  Vec3 position, velocity;
};

/// Reads and writes single rows of a store in main memory, in float64 where it has that.
class StarRows {
 public:
  StarRows(Store& state, const Frame& frame)
      : columns(state.edit_columns()),
        frame_(frame),
        positions_(state.edit(kPositions)),
        velocities_(state.edit(kVelocities)),
        positions64_(state.edit(kPositions64)),
        velocities64_(state.edit(kVelocities64)) {}

  [[nodiscard]] Vec3 position(std::size_t row) const {
    return frame_.length * (positions64_.empty() ? Vec3(positions_[row]) : positions64_[row]);
  }
  [[nodiscard]] Star operator[](std::size_t row) const {
    return {row, columns.mass[row], position(row),
            frame_.speed * (velocities64_.empty() ? Vec3(velocities_[row]) : velocities64_[row])};
  }
  void set(const Star& star) {
    const Vec3 x = star.position / frame_.length, v = star.velocity / frame_.speed;
    columns.mass[star.row] = star.mass;
    positions_[star.row] = Record(x, star.mass / frame_.mass);
    velocities_[star.row] = Record(v, velocities_[star.row].w);
    if (positions64_.empty()) return;
    positions64_[star.row] = x;
    velocities64_[star.row] = v;
  }
  [[nodiscard]] std::span<const Record> free_hosts() const { return positions_.subspan(columns.size()); }

  Particles& columns;

 private:
  const Frame& frame_;
  std::span<Record> positions_, velocities_;
  std::span<Vec3> positions64_, velocities64_;
};

class StellarMassLoss final : public Module {
 public:
  StellarMassLoss(const RunContext& context, const Store& state) : Module(context) { find_next_death(state); }

  /// Stars that come without an age are born now.
  void start(Store& state) override {
    std::vector<std::size_t> newborn;
    const IndividualStars stars(*state.columns, context_.scene.units);
    for (std::size_t row = 0; row < state.size(); ++row) {
      if (stars.has_stellar_mass(row) && !stars.has_age(row)) newborn.push_back(row);
    }
    for (const std::size_t row : newborn) {
      Particles& columns = state.edit_columns();
      double& birth = make_optional_column(columns, kBirthTimeColumn)[row];
      if (!std::isfinite(birth)) birth = state.time;
      make_optional_column(columns, kInitialMassColumn)[row] = mass_at_birth(columns, row);
    }
    find_next_death(state);
  }

  [[nodiscard]] double longest_interval(const Store& /*state*/, double time, double /*step*/) const override {
    if (context_.steps_are_fixed) return HUGE_VAL;
    return std::max(next_.time - time, kLifetimeResolution * next_.lifetime);
  }

  void after_interval(Store& state, const Interval& interval) override {
    if (interval.end < next_.time) return;
    StarRows rows(state, context_.frame);
    const IndividualStars stars(rows.columns, context_.scene.units);
    const Hosts hosts(context_.scene, context_.halos, context_.frame, least_core_for(true));
    for (std::size_t row = 0; row < state.size(); ++row) {
      if (interval.end < death_of(stars, row).time) continue;
      const double progenitor = stars.mass(row);  // more than the initial mass, after a merger
      for (const Star& changed : aftermath(rows, row, progenitor)) {
        state.work -= energy_of(rows, changed.row, hosts, interval.end);
        rows.set(changed);
        state.work += energy_of(rows, changed.row, hosts, interval.end);
        // The last step was chosen for another orbit. A step this short soon doubles to the right length.
        if (const std::span<double> steps = state.edit(kNextSteps); !steps.empty())
          steps[changed.row] = std::min(steps[changed.row], 0x1p-24 * interval.length);
      }
      record_remnant(rows.columns, row, progenitor);
    }
  }

  void add_warnings(const Store& state, double /*dt*/, std::vector<std::string>& all) const override {
    const IndividualStars stars(*state.columns, context_.scene.units);
    for (std::size_t row = 0; row < state.size(); ++row) {
      if (stars.has_age(row)) return;
    }
    all.push_back(fmt::format(
        "mass_loss does nothing here: it acts on particles of the component star, up to {:g} solar masses",
        stellar::kHeaviestStar));
  }

 private:
  /// In the frame's units. Both are infinite for a particle that will not die.
  struct Death {
    double time = HUGE_VAL;
    double lifetime = HUGE_VAL;
  };

  [[nodiscard]] Death death_of(const IndividualStars& stars, std::size_t row) const {
    if (!stars.has_age(row) || stars.is_remnant(row)) return {};
    const double unit = context_.frame.time * megayears_in_unit(context_.scene.units);
    const double lifetime = std::exp(
        kLifetimeResolution * std::ceil(std::log(stellar::lifetime(stars.mass(row))) / kLifetimeResolution));
    return {(stars.birth(row) + lifetime) / unit, lifetime / unit};
  }

  void find_next_death(const Store& state) {
    const IndividualStars stars(*state.columns, context_.scene.units);
    Death next;
    for (std::size_t row = 0; row < state.size(); ++row) {
      if (const Death death = death_of(stars, row); death.time < next.time) next = death;
    }
    next_ = next;
  }

  /// The remnant, and its companion if that moves too. `progenitor` is in solar masses.
  [[nodiscard]] std::vector<Star> aftermath(const StarRows& rows, std::size_t row, double progenitor) const {
    const Scene& scene = context_.scene;
    Star remnant = rows[row];
    remnant.mass = stellar::remnant_mass(progenitor) / solar_masses_in_unit(scene.units);
    if (progenitor < stellar::kLightestSupernova) return after_wind(rows, remnant);
    constexpr std::uint64_t kKickStreams = std::uint64_t{7} << 60;
    Random random(scene.seed, kKickStreams + rows.columns.id[row]);
    const double dispersion = value_of<double>(kSupernovaKick, scene) * stellar::kNeutronStarMass /
                              stellar::remnant_mass(progenitor);
    for (int axis = 0; axis < 3; ++axis) remnant.velocity[axis] += dispersion * random.normal();
    return {remnant};
  }

  /// Widens the star's binary, if its period is shorter than the wind and no third star is in the way.
  [[nodiscard]] std::vector<Star> after_wind(const StarRows& rows, Star remnant) const {
    const Scene& scene = context_.scene;
    std::size_t nearest = remnant.row;
    double distance = HUGE_VAL, next_distance = HUGE_VAL;
    for (std::size_t other = 0; other < rows.columns.size(); ++other) {
      if (other == remnant.row || rows.columns.mass[other] == 0) continue;
      const double apart = glm::distance(rows.position(other), remnant.position);
      next_distance = std::min(next_distance, std::max(apart, distance));
      if (apart < distance) std::tie(nearest, distance) = std::pair(other, apart);
    }
    Star companion = rows[nearest];
    const double before = rows.columns.mass[remnant.row] + companion.mass,
                 after = remnant.mass + companion.mass;
    const Vec3 offset = remnant.position - companion.position, motion = remnant.velocity - companion.velocity;
    const double inverse_axis = 2 / distance - glm::dot(motion, motion) / (scene.gravity() * before);
    const double frequency2 = scene.gravity() * before * std::pow(inverse_axis, 3);
    const double wind = kWindMegayears * units_of(UnitSystem::galactic).time_unit;
    const double growth = before / after;
    if (!(frequency2 > square(2 * kPi / wind)) || 2 * growth * distance > next_distance ||
        softening_of(scene, rows.columns, nearest) > 0)
      return {remnant};

    // Averaged over the orbit, the wind leaves with the velocity of the centre of mass.
    const Vec3 centre = remnant.position - companion.mass / before * offset;
    const Vec3 drift = remnant.velocity - companion.mass / before * motion;
    for (const auto& [star, share] : {std::pair(&remnant, companion.mass), {&companion, -remnant.mass}}) {
      star->position = centre + share / after * growth * offset;
      star->velocity = drift + share / after / growth * motion;
    }
    return {remnant, companion};
  }

  /// The terms of the total energy that depend on this particle, in the scene's units.
  [[nodiscard]] double energy_of(const StarRows& rows, std::size_t row, const Hosts& hosts,
                                 double time) const {
    const Scene& scene = context_.scene;
    const Frame& frame = context_.frame;
    const ParticleSoftenings softenings(scene, rows.columns);
    const Star star = rows[row];
    const double softening = softenings(row);
    double potential = 0;
    for (std::size_t other = 0; other < rows.columns.size(); ++other) {
      if (other == row || rows.columns.mass[other] == 0) continue;
      const Vec3 offset = rows.position(other) - star.position;
      potential += rows.columns.mass[other] *
                   scene.law().between(softening, softenings(other)).potential(glm::dot(offset, offset));
    }
    const std::array position = {star.position / frame.length};
    const std::array length = {static_cast<float>(softening / frame.length)};
    const glm::dvec4 external = hosts.at_each(position, time, {length}, rows.free_hosts())[0];
    return star.mass * (glm::dot(star.velocity, star.velocity) / 2 + scene.gravity() * potential +
                        external.w * square(frame.speed) - glm::dot(scene.field, frame.origin));
  }

  void record_remnant(Particles& columns, std::size_t row, double progenitor) const {
    double& initial = make_optional_column(columns, kInitialMassColumn)[row];
    initial = std::max(initial, progenitor / solar_masses_in_unit(context_.scene.units));
    const auto radii = columns.optional_columns.find(kRadiusColumn);
    if (radii != columns.optional_columns.end() && radii->second[row] > 0)
      radii->second[row] = stellar::remnant_radius(progenitor) * stellar::kSolarRadiusInKiloparsecs;
  }

  Death next_;  // the module is made again whenever a mass changes
};

}  // namespace

std::unique_ptr<Module> make(const RunContext& context, const Store& state) {
  return std::make_unique<StellarMassLoss>(context, state);
}

}  // namespace sombrero::modules::mass_loss
