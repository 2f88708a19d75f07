#pragma once

// A scene is a plain value that fixes a run. settings.cpp explains each field; an empty optional means
// "fit it to the particles".

#include <map>
#include <memory>
#include <variant>
#include <vector>

#include "sombrero/core/analytic_potential.h"
#include "sombrero/core/cosmology.h"
#include "sombrero/core/external_field.h"
#include "sombrero/core/force_law.h"
#include "sombrero/core/galaxy.h"
#include "sombrero/core/integrators.h"
#include "sombrero/core/particles.h"
#include "sombrero/core/units.h"
#include "sombrero/core/view.h"

namespace sombrero {

/// `automatic` is replaced by one of the others when a scene is fitted to its particles.
enum class Method { direct, blur, blur_classic, central, tree, automatic };
inline constexpr std::array<std::string_view, 6> kMethodNames = {"direct",  "blur", "blur-classic",
                                                                 "central", "tree", "auto"};

enum class Device { automatic, cpu, gpu };
inline constexpr std::array<std::string_view, 3> kDeviceNames = {"auto", "cpu", "gpu"};

/// `automatic` acts as `fixed`, but becomes `individual` when the step is fitted.
enum class Stepping { automatic, fixed, individual };
inline constexpr std::array<std::string_view, 3> kSteppingNames = {"auto", "fixed", "individual"};

inline std::string_view name_of(Method method) { return kMethodNames[static_cast<std::size_t>(method)]; }
inline std::string_view name_of(Device device) { return kDeviceNames[static_cast<std::size_t>(device)]; }
inline std::string_view name_of(Integrator scheme) {
  return kIntegratorNames[static_cast<std::size_t>(scheme)];
}

struct ClassicBlur {
  std::optional<double> range;
  std::int64_t passes = 1;
  double strength = 1;
  double memory = 0;
  bool operator==(const ClassicBlur&) const = default;
};

/// How the two galaxies are modelled when their orbit is set up.
enum class OrbitModel { point_masses, extended };
inline constexpr std::array<std::string_view, 2> kOrbitModelNames = {"point-masses", "extended"};

/// Places the first two galaxies.
struct KeplerOrbit {
  double pericentre = 0;
  double eccentricity = 1;
  std::optional<double> separation;
  OrbitModel model = OrbitModel::extended;
  bool operator==(const KeplerOrbit&) const = default;
};

enum class CloudShape { ball, box, lattice };
inline constexpr std::array<std::string_view, 3> kCloudShapeNames = {"ball", "box", "lattice"};

/// A uniform cloud of matter, optionally with small perturbations.
struct Cloud {
  double mass = 0;
  CloudShape shape = CloudShape::ball;
  double size = 1;
  double dispersion = 0;
  double spin = 0;
  double perturbation = 0.02;
  double spectral_index = -1;
  double share = 1;
  bool operator==(const Cloud&) const = default;
};

struct Body {
  double mass = 1;
  Vec3 position{0};
  Vec3 velocity{0};
  SkyPoint sky = {};
  double radius = 0;
  bool black_hole = false;
  bool operator==(const Body&) const = default;
};

/// A file's particles, as a galaxy of the scene.
struct FilePart {
  std::string path;
  Vec3 position{0};
  Vec3 velocity{0};
  double inclination = 0;
  double node = 0;
  std::optional<bool> recentre = {};
  SkyPoint sky = {};
  bool operator==(const FilePart&) const = default;
};

/// The trial runs that correct a rewound start, so that live satellites arrive at their present places.
struct Arrival {
  std::optional<bool> correct = {};
  std::int64_t trials = 6;
  std::int64_t particles = 2000;
  bool operator==(const Arrival&) const = default;
};

/// The settings of physics modules that have no member in Scene, by key. assign() sets them.
using ModuleParameters = std::map<std::string_view, std::variant<bool, double>>;
ModuleParameters default_module_parameters();

/// Whether a setting was given by name, and so is more than a default. Scenes that differ only in this are
/// equal.
struct IsStated {
  bool value = false;
  bool operator==(const IsStated& /*other*/) const { return true; }
};

struct Scene {
  std::string description;
  UnitSystem units = UnitSystem::galactic;
  std::int64_t particles = 100'000;
  std::int64_t seed = 1;
  std::int64_t dimensions = 3;

  Method method = Method::blur;
  Device device = Device::automatic;
  Integrator integrator = Integrator::automatic;
  std::optional<double> dt;
  std::optional<double> softening;
  double power = 2;
  std::optional<double> gravitational_constant;
  double periodic = 0;
  double drag = 0;
  Vec3 field{0};
  std::int64_t grid = 0;
  double refinement = 1;
  ClassicBlur classic;
  double theta = 0.7;
  double tolerance = 0.005;

  std::vector<Galaxy> galaxies;
  KeplerOrbit orbit;
  Cloud cloud;
  std::vector<Body> bodies;
  View view;
  bool close_pairs = true;
  Stepping stepping = Stepping::automatic;
  std::optional<double> step_accuracy = {};
  /// Indexed by Component. An empty entry means `softening`.
  std::array<std::optional<double>, kComponentNames.size()> softenings = {};
  std::vector<AnalyticPotential> potentials = {};
  /// Dynamical friction. If unset, it acts on galaxies but not on single bodies.
  std::optional<bool> friction = {};
  std::optional<double> coulomb_logarithm = {};
  bool backwards = false;
  std::vector<FilePart> files = {};
  /// May be null. It is the only field that is not a setting, since only a program can create it.
  std::shared_ptr<const ExternalField> external = {};
  Gas gas = {};
  Cosmology cosmology = {};
  /// Whether each particle is one star or planet, not a sample of a smooth distribution.
  std::optional<bool> collisional = {};
  /// Whether the particles' column "eps" replaces `softening`. Fitting sets it.
  bool own_softenings = false;
  /// Whether individual stars become remnants as they age. If unset, those with an initial mass do.
  std::optional<bool> mass_loss = {};
  /// Whether real bodies feel post-Newtonian terms. If unset, they do if one of them is a black hole.
  std::optional<bool> relativity = {};
  /// Whether real bodies with radii merge when they touch.
  std::optional<bool> collisions = {};
  IsStated method_is_stated = {};
  std::optional<double> speed_of_light = {};
  /// The relative error that the integrator rkn8 allows in one step.
  std::optional<double> step_tolerance = {};
  ModuleParameters parameters = default_module_parameters();
  std::optional<double> start_time = {};
  CatalogueGaps catalogue = {};
  /// If it is above 0, the parts' places are today's, and start_of() rewinds them by this time.
  double age = 0;
  Arrival arrival = {};

  [[nodiscard]] double gravity() const {
    return gravitational_constant.value_or(units_of(units).gravitational_constant);
  }
  [[nodiscard]] ForceLaw law() const { return {softening.value_or(0), power}; }
  /// The softening of particles that have no individual value.
  [[nodiscard]] double softening_of(Component component) const {
    return softenings[static_cast<std::size_t>(component)].value_or(softening.value_or(0));
  }
  /// Whether the scene leaves each particle's softening to its model, its file or the fitting.
  [[nodiscard]] bool fits_softenings() const { return !softening || own_softenings; }
  [[nodiscard]] bool uses_leapfrog() const {
    return integrator == Integrator::leapfrog || integrator == Integrator::automatic;
  }
  [[nodiscard]] bool follows_encounters() const {
    return integrator == Integrator::hermite || integrator == Integrator::hybrid;
  }
  /// Whether there is a critical density, which defines virial radii.
  [[nodiscard]] bool has_virial_radii() const {
    return units != UnitSystem::n_body && gravity() > 0 && power == 2;
  }
  /// 1, or -1 when time runs backwards.
  [[nodiscard]] double direction() const { return backwards ? -1 : 1; }
  [[nodiscard]] int axes() const { return static_cast<int>(dimensions); }
  bool operator==(const Scene&) const = default;
};

}  // namespace sombrero
