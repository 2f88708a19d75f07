#pragma once

// A galaxy as the user describes it, in scene units. settings.cpp explains each field.

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "sombrero/core/gas.h"
#include "sombrero/core/sun.h"
#include "sombrero/core/vectors.h"

namespace sombrero {

struct Disc {
  double mass = 0;
  double scale_length = 3;
  double height = 0.3;
  double toomre_q = 1.5;
  bool retrograde = false;
  double share = 1;
  bool operator==(const Disc&) const = default;
};

enum class BulgeProfile { hernquist, plummer, sersic, king };
inline constexpr std::array<std::string_view, 4> kBulgeProfileNames = {"hernquist", "plummer", "sersic",
                                                                       "king"};

struct Bulge {
  double mass = 0;
  BulgeProfile profile = BulgeProfile::hernquist;
  double radius = 1;
  double sersic_index = 4;
  double axis_ratio = 1;
  double rotation = 0;
  std::optional<double> cutoff;
  double share = 0.3;
  double king_w0 = 6;
  double anisotropy = 0;
  std::optional<double> anisotropy_radius = {};
  bool operator==(const Bulge&) const = default;
};

enum class StellarMasses { smooth, equal, kroupa };
inline constexpr std::array<std::string_view, 3> kStellarMassNames = {"smooth", "equal", "kroupa"};

/// Makes the bulge a star cluster, in which each particle is one star.
struct Stars {
  StellarMasses masses = StellarMasses::smooth;
  double min_mass = 0.08;  // both limits are in solar masses, whatever the scene's units
  double max_mass = 100;
  double age = 0;
  double binaries = 0;
  double segregation = 0;

  [[nodiscard]] bool are_individual() const { return masses != StellarMasses::smooth; }
  bool operator==(const Stars&) const = default;
};

enum class HaloMode { off, live, rigid };
inline constexpr std::array<std::string_view, 3> kHaloModeNames = {"off", "live", "rigid"};
enum class HaloProfile { nfw, hernquist, logarithmic };
inline constexpr std::array<std::string_view, 3> kHaloProfileNames = {"nfw", "hernquist", "logarithmic"};

struct Halo {
  HaloMode mode = HaloMode::live;
  HaloProfile profile = HaloProfile::nfw;
  double mass = 0;
  double speed = 0;
  double radius = 20;
  std::optional<double> cutoff;
  double share = 1;
  double anisotropy = 0;
  std::optional<double> anisotropy_radius = {};
  double spin = 0;
  double virial_mass = 0;
  double concentration = 10;
  double hubble = 0.7;
  double overdensity = 200;
  bool operator==(const Halo&) const = default;
};

struct DustRing {
  double mass = 0;
  double radius = 10;
  double width = 1;
  double height = 0.1;
  double share = 0.1;
  bool operator==(const DustRing&) const = default;
};

struct Clusters {
  std::int64_t count = 0;
  double mass = 2e5;
  double radius = 8;
  bool operator==(const Clusters&) const = default;
};

struct Tracers {
  double share = 0;
  double inner_radius = 1;
  double outer_radius = 15;
  double height = 0.1;
  double speed = 1;
  double arms = 0;
  double eccentricity = 0;
  std::optional<double> ring_radius;
  bool operator==(const Tracers&) const = default;
};

struct Arms {
  double strength = 0;
  std::int64_t count = 2;
  double pitch = 18;
  bool operator==(const Arms&) const = default;
};

struct Bar {
  double length = 0;
  double axis_ratio = 0.45;
  bool operator==(const Bar&) const = default;
};

enum class StreamModel { live, spray };
inline constexpr std::array<std::string_view, 2> kStreamModelNames = {"live", "spray"};
enum class SprayPrescription { chen, fardal };
inline constexpr std::array<std::string_view, 2> kSprayPrescriptionNames = {"chen", "fardal"};

/// How a satellite loses its stars to its host's tides.
struct Stream {
  StreamModel model = StreamModel::live;
  SprayPrescription prescription = SprayPrescription::chen;
  std::optional<double> duration = {};
  bool operator==(const Stream&) const = default;
};

struct Galaxy {
  std::string name;
  Vec3 position{0};
  Vec3 velocity{0};
  double inclination = 0;
  double node = 0;
  double black_hole_mass = 0;
  double observed_speed = 0;
  Disc disc;
  Bulge bulge;
  Halo halo;
  DustRing dust;
  Clusters clusters;
  Tracers tracers;
  Arms arms = {};
  Bar bar = {};
  GasDisc gas = {};
  Stars stars = {};
  SkyPoint sky = {};
  Stream stream = {};
  bool operator==(const Galaxy&) const = default;
};

}  // namespace sombrero
