#include "gravity/force_setup.h"

#include "gravity/blur/heavy_bodies.h"
#include "gravity/methods.h"
#include "gravity/softenings.h"
#include "scene/particle_softening.h"
#include "sombrero/core/errors.h"

namespace sombrero {

void add_softenings(const Scene& scene, const Frame& frame, const Particles& particles,
                    std::span<const Record> bodies, ForceSetup& setup) {
  const ParticleSoftenings softenings(scene, particles);
  if (softenings.are_uniform()) return;
  set_softenings(setup, bodies.first(setup.count),
                 [&](std::size_t i) { return softenings(i) / frame.length; });
}

ForceSetup make_force_setup(const Scene& scene, const Frame& frame, std::span<const Record> bodies) {
  ForceSetup setup;
  setup.count = bodies.size();
  setup.galaxies = {{{0, setup.count}}};
  setup.dimensions = scene.axes();
  setup.law = {scene.law().softening / frame.length, scene.power};
  setup.periodic = frame.periodic;
  double total_mass = 0;
  glm::vec3 extent(0);
  for (const Record& body : bodies) {
    total_mass += body.w;
    // GLM's abs() branches on the sign, which is unpredictable here.
    for (int axis = 0; axis < 3; ++axis) extent[axis] = std::max(extent[axis], std::abs(body[axis]));
  }
  setup.total_mass = total_mass;
  setup.max_coordinate = largest_coordinate(extent);
  if (!(setup.max_coordinate < kMaxCoordinate)) {
    throw InputError("a particle is {:.3g} times farther out than most, and the limit is {:g}; remove it",
                     setup.max_coordinate, kMaxCoordinate);
  }

  constexpr std::int64_t kMinCells = 8;
  if (scene.grid > 0 && scene.grid < kMinCells)
    throw InputError("grid must be at least {}, not {}", kMinCells, scene.grid);
  setup.grid = static_cast<int>(scene.grid > 0 ? scene.grid : (scene.dimensions == 3 ? 64 : 512));
  setup.refinement = scene.refinement;
  setup.classic_side = frame.image_side;
  setup.classic_range = scene.classic.range ? *scene.classic.range / frame.length : frame.image_side / 24;
  setup.classic_passes = static_cast<int>(scene.classic.passes);
  setup.classic_strength = scene.classic.strength;
  setup.classic_memory = scene.classic.memory;
  setup.theta = scene.theta;
  setup.close_pairs = scene.close_pairs;
  setup.has_base_level = scene.grid > 0 || !scene.close_pairs || scene.refinement == 0;
  if (scene.close_pairs) find_heavy_bodies(bodies, setup);
  return setup;
}

ForceSetup make_force_setup(const Scene& scene, const Frame& frame, const Particles& particles,
                            std::span<const Record> bodies) {
  ForceSetup setup = make_force_setup(scene, frame, bodies.first(particles.size()));
  setup.galaxies.clear();
  std::size_t spanned = 0;
  for (std::size_t i = 0, current = 0; i < setup.count; ++i) {
    const std::uint32_t number = particles.galaxy[i];
    if (i == 0 || number != particles.galaxy[i - 1])
      current = std::ranges::find(setup.galaxies, number, &GalaxyRows::number) - setup.galaxies.begin();
    if (current == setup.galaxies.size()) setup.galaxies.push_back({{i, i}, number});
    spanned += i + 1 - std::exchange(setup.galaxies[current].end, i + 1);
  }
  if (spanned > setup.count)
    setup.galaxy_of =
        std::make_shared<std::vector<std::uint32_t>>(particles.galaxy.begin(), particles.galaxy.end());
  add_softenings(scene, frame, particles, bodies, setup);
  return setup;
}

ForceSetup derive_force_setup(const ForceSetup& whole, std::span<const Record> bodies,
                              const std::function<std::size_t(std::size_t)>& origin) {
  ForceSetup setup = whole;
  setup.count = bodies.size();
  setup.total_mass = 0;
  for (const Record& body : bodies) {
    setup.total_mass += body.w;
    for (int axis = 0; axis < 3; ++axis)
      setup.max_coordinate = std::max<double>(setup.max_coordinate, std::abs(body[axis]));
  }
  const auto first_derived_from = [&](std::size_t row) {
    std::size_t low = 0;
    for (std::size_t high = bodies.size(); low < high;) {
      const std::size_t middle = (low + high) / 2;
      origin(middle) < row ? low = middle + 1 : high = middle;
    }
    return low;
  };
  for (IndexRange& galaxy : setup.galaxies)
    galaxy = {first_derived_from(galaxy.begin), first_derived_from(galaxy.end)};
  if (whole.galaxy_of) {
    std::vector<std::uint32_t> numbers(bodies.size());
    for (std::size_t i = 0; i < numbers.size() && origin(i) < whole.count; ++i)
      numbers[i] = (*whole.galaxy_of)[origin(i)];
    setup.galaxy_of = std::make_shared<std::vector<std::uint32_t>>(std::move(numbers));
  }
  if (whole.softenings) {
    set_softenings(setup, bodies, [&](std::size_t i) {
      const std::size_t row = origin(i);
      return row < whole.count ? softening_of(whole, row) : whole.law.softening;
    });
  }
  if (setup.close_pairs) find_heavy_bodies(bodies, setup);
  return setup;
}

void require_consistent(const ForceSetup& setup) {
  const auto is_past_the_end = [&](std::size_t end) { return end > setup.count; };
  if ((setup.softenings && setup.softenings->class_of.size() != setup.count) ||
      std::ranges::any_of(setup.galaxies, is_past_the_end, &IndexRange::end) ||
      (!setup.heavy_bodies.empty() && is_past_the_end(setup.heavy_bodies.back() + 1)))
    throw Failure("internal error: a solver for {} particles was given the lists of another count",
                  setup.count);
}

Record target_record(const Frame& frame, const Vec3& point, std::size_t number) {
  if (!(glm::distance(point, frame.origin) < kMaxCoordinate * frame.length)) {
    throw InputError("point {} is ({:g}, {:g}, {:g}); it must be finite, and within {:.2g} of the particles",
                     number, point.x, point.y, point.z, kMaxCoordinate * frame.length);
  }
  return frame.position_record(point, 0);
}

double potential_shift(const Scene& scene, const Frame& frame) {
  const bool shifted =
      scene.law().is_logarithmic() && !frame.periodic && descriptor_of(scene.method).has_force_law_potential;
  return shifted ? scene.gravity() * std::log(frame.length) : 0;
}

}  // namespace sombrero
