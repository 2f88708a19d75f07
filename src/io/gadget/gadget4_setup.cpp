#include "io/gadget/gadget4_setup.h"

#include <algorithm>
#include <bit>
#include <map>
#include <tuple>

#include "io/comoving.h"
#include "io/gadget/gadget_conventions.h"
#include "io/hdf5/hdf5_units.h"
#include "io/particle_export.h"
#include "io/signed_text.h"
#include "scene/expansion.h"
#include "scene/particle_softening.h"
#include "sombrero/core/errors.h"

namespace sombrero::io {
namespace {

// GADGET-4 stops unless every parameter is given, even those that this run does not use.
constexpr std::string_view kOutput = R"(
% Output and restarts
ICFormat 3
SnapFormat 3
SnapshotFileBase snapshot
NumFilesPerSnapshot 1
MaxFilesWithConcurrentIO 1
OutputListOn 0
OutputListFilename none
TimeLimitCPU 86400
CpuTimeBetRestartFile 3600
)";

constexpr std::string_view kAccuracy = R"(
% Accuracy
ErrTolIntAccuracy 0.012
MinSizeTimestep 0
TypeOfOpeningCriterion 1
ErrTolTheta 0.5
ErrTolThetaMax 0.9
ErrTolForceAcc 0.002
TopNodeFactor 2.5
ActivePartFracForNewDomainDecomp 0.01

% Gas, if there is any
DesNumNgb 64
MaxNumNgbDeviation 1
ArtBulkViscConst 1
InitGasTemp 0
MinEgySpec 0
)";

// GADGET-4 computes and writes in single precision by default, and has a separate option for each.
constexpr std::string_view kPrecision = R"(DOUBLEPRECISION=1
OUTPUT_IN_DOUBLEPRECISION
IDS_64BIT
EVALPOTENTIAL
)";

void require_plain_gravity(const Scene& scene, const Snapshot& snapshot) {
  const auto refuse_if = [](bool holds, std::string_view what, std::string_view fix) {
    if (holds) throw InputError("GADGET-4 cannot go on with {}; {}", what, fix);
  };
  refuse_if(scene.power != 2, "another power law than Newton's", "use --power 2");
  refuse_if(scene.gravity() == 0, "G = 0", "use another --G");
  refuse_if(scene.law().softening == 0, "no softening", "give a --softening above 0");
  refuse_if(!scene.potentials.empty(), "an analytic potential", "take the [[potential]] out of the scene");
  refuse_if(scene.external != nullptr, "an external field", "take it out of the scene");
  refuse_if(scene.backwards, "time running backwards", "use --set backwards=false");
  refuse_if(scene.drag > 0, "drag", "use --set drag=0");
  refuse_if(scene.field != Vec3(0), "a uniform field", "use --set field=0,0,0");
  refuse_if(scene.periodic > 0 && scene.dimensions == 2, "a periodic sheet", "use --periodic 0");
  refuse_if(scene.gas.model == GasModel::isothermal, "isothermal gas", "use --set gas.model=adiabatic");
  refuse_if(scene.gas.flows() && scene.dimensions == 2, "gas in 2D", "use --dimensions 3");
  refuse_if(!snapshot.halos.empty(), "a rigid halo", "start the run with --set galaxy.halo.mode=live");
}

/// GADGET-4 has one softening per type, so each type gets the most common value among its particles. A type
/// without particles gets the scene's softening.
std::array<double, kGadgetTypes> softenings_by_type(const Scene& scene, const Particles& particles,
                                                    bool stars_together, Notes& notes) {
  const ParticleSoftenings softenings(scene, particles);
  std::array<std::map<double, std::size_t>, kGadgetTypes> counts;
  for (std::size_t i = 0; i < particles.size(); ++i) {
    const Component component = particles.component[i];
    const int type = gadget_type_of(stars_together ? with_stars_together(component) : component);
    ++counts[type][softenings(i)];
    const bool is_chosen = !scene.own_softenings || scene.softenings[static_cast<std::size_t>(component)];
    if (softenings(i) == 0 || (is_chosen && counts[type].size() > 1)) {
      throw InputError("GADGET-4 needs one softening above 0 for all of its type {}; change softenings.{}",
                       type, name_of(component));
    }
  }
  std::array<double, kGadgetTypes> lengths{};
  for (int type = 0; type < kGadgetTypes; ++type) {
    const auto commonest =
        std::ranges::max_element(counts[type], {}, [](const auto& one) { return one.second; });
    lengths[type] = counts[type].empty() ? scene.law().softening : commonest->first;
    if (counts[type].size() > 1)
      notes.push_back(
          fmt::format("GADGET-4 gives all of type {} their commonest softening, {:g}", type, lengths[type]));
  }
  return lengths;
}

/// The snapshot's name with this ending. If the user wrote or edited that file, NAME-2, NAME-3 and so on.
Path free_path_beside(const Path& snapshot_path, const char* ending, Notes& notes) {
  const Path usual = Path(snapshot_path).replace_extension(ending);
  Path path = usual;
  for (int number = 2; !may_replace(path); ++number)
    path.replace_filename(fmt::format("{}-{}{}", usual.stem().string(), number, ending));
  if (path != usual) {
    notes.push_back(fmt::format("{} is not as this program wrote it, so it is kept, and the new one is {}",
                                usual.string(), path.string()));
  }
  return path;
}

/// GADGET-4 splits a cell of its tree until it holds three particles or fewer, and stops if it cannot.
void warn_of_coincident_particles(std::vector<Vec3> positions, double box, Notes& warnings) {
  constexpr std::size_t kMaxPerCell = 3;
  if (box > 0) {
    for (Vec3& x : positions) x -= box * glm::floor(x / box);
  }
  std::ranges::sort(positions, {}, [](const Vec3& x) { return std::tuple(x.x, x.y, x.z); });
  std::size_t largest_group = 0;
  Vec3 position(0);
  for (std::size_t first = 0, end = 0; first < positions.size(); first = end) {
    while (end < positions.size() && positions[end] == positions[first]) ++end;
    if (end - first > largest_group) position = positions[first];
    largest_group = std::max(largest_group, end - first);
  }
  if (largest_group <= kMaxPerCell) return;
  warnings.push_back(
      fmt::format("{} particles coincide at ({:g}, {:g}, {:g}), and GADGET-4 stops at more than {}. Merge "
                  "them or move them apart, or add TREE_NUM_BEFORE_NODESPLIT={} to its options",
                  largest_group, position.x, position.y, position.z, kMaxPerCell, largest_group));
}

std::string expansion_parameters(const Scene& scene, const Snapshot& stored) {
  const auto value = [&](std::string_view name) { return carried_value(stored, name).value_or(0); };
  if (!scene.cosmology.expands())
    return "\n% No expansion\nComovingIntegrationOn 0\nOmega0 0\nOmegaLambda 0\nOmegaBaryon 0\nHubble "
           "0\nHubbleParam 1\n";
  return fmt::format(
      "\n% Expansion\nComovingIntegrationOn 1\nOmega0 {}\nOmegaLambda {}\nOmegaBaryon {}\nHubble "
      "0.1\nHubbleParam {}\n",
      value("Omega0"), value("OmegaLambda"), value("OmegaBaryon"), value("HubbleParam"));
}

/// While the box is nearly uniform, a particle mesh gives the long-range force faster than Ewald summation.
std::string mesh_options(std::size_t particles) {
  return fmt::format("PMGRID={}\nTREEPM_NOTIMESPLIT\nASMTH=2.0\n",
                     std::bit_ceil(static_cast<unsigned>(std::max(64.0, 1.99 * std::cbrt(particles)))));
}

}  // namespace

Gadget4Setup::Gadget4Setup(const Path& snapshot_path, const Scene& given_scene, const Snapshot& given,
                           double until, bool stars_together) {
  const bool expands = given_scene.cosmology.expands();
  const std::optional<StoredCosmologicalRun> universe =
      expands ? std::optional(StoredCosmologicalRun(FileFormat::hdf5, given_scene, given)) : std::nullopt;
  const Scene& scene = universe ? universe->scene : given_scene;
  const Snapshot& snapshot = universe ? universe->snapshot : given;
  const std::string stem = snapshot_path.stem().string();
  if (snapshot_path.extension() != ".hdf5" || stem.size() > 100 ||
      stem.find_first_of(" \t\r\n") != std::string::npos)
    throw InputError("{}: GADGET-4 needs a short name without spaces that ends in .hdf5",
                     snapshot_path.string());
  require_plain_gravity(scene, snapshot);
  const std::array<double, kGadgetTypes> softenings =
      softenings_by_type(scene, snapshot.particles, stars_together, notes);
  if (until <= given.time)
    throw InputError("--until {} must be after the scene's time, {}", until, given.time);

  parameters_path = free_path_beside(snapshot_path, ".param", notes);
  config_path = free_path_beside(snapshot_path, ".config", notes);
  warn_of_coincident_particles(snapshot.particles.position, scene.periodic, warnings);

  const StoredUnits units(scene, snapshot);
  const double begin = natural_time(scene, snapshot.time);
  const double end = expands ? 1 / (1 + redshift_at(Expansion(given_scene).at_time(until).scale_factor))
                             : natural_time(scene, until);
  const double span = end - begin;
  const auto add = [&](std::string_view name, const auto& value) {
    parameters += fmt::format("{} {}\n", name, value);
  };
  parameters =
      fmt::format("% For GADGET-4 built with {}. Run it in this folder.\n", config_path.filename().string());
  add("InitCondFile", stem);
  add("OutputDir", fmt::format("./{}-gadget4", stem));
  parameters += "% Megabytes for each MPI rank: enough for one rank alone, so divide it among more.\n";
  add("MaxMemSize", 400 + snapshot.particles.size() / 1000);

  parameters += expands ? "\n% Times are scale factors, and steps are in their logarithm\n"
                        : "\n% Times are in units of length over velocity\n";
  add("TimeBegin", begin);
  add("TimeMax", end);
  add("TimeOfFirstSnapshot", begin);
  // GADGET-4's integer timeline divides the span by powers of two, so only such fractions are hit exactly.
  add("TimeBetSnapshot", expands ? std::pow(end / begin, 1.0 / 8) : span / 8);
  add("TimeBetStatistics", span / 64);
  add("MaxSizeTimestep", expands ? std::min(std::log(end / begin) / 8, given_scene.cosmology.step / 2)
                                 : std::min(span / 8, 8 * natural_time(scene, scene.dt.value_or(HUGE_VAL))));
  parameters += expansion_parameters(given_scene, snapshot);
  if (expands) add("ActivePartFracForPMinsteadOfEwald", 0.05);

  parameters +=
      "\n% Units and gravity. The softening is that of the Plummer sphere with the same central potential\n";
  add("UnitLength_in_cm", units.cgs.length);
  add("UnitMass_in_g", units.cgs.mass);
  add("UnitVelocity_in_cm_per_s", units.cgs.velocity);
  add("GravityConstantInternal", units.gravity);
  add("BoxSize", scene.periodic);
  add("CourantFac", scene.gas.courant);
  std::vector<double> classes;
  for (const double length : softenings) {
    if (std::ranges::count(classes, length) > 0) continue;
    add(fmt::format("SofteningComovingClass{}", classes.size()), length);
    add(fmt::format("SofteningMaxPhysClass{}", classes.size()),
        expands ? length * std::max(end, 1.0) : length);
    classes.push_back(length);
  }
  for (int type = 0; type < kGadgetTypes; ++type)
    add(fmt::format("SofteningClassOfPartType{}", type),
        std::ranges::find(classes, softenings[type]) - classes.begin());
  if (classes.size() > 1) notes.emplace_back("GADGET-4 gives a pair the larger of its two softenings");
  parameters = signed_text(parameters.append(kOutput).append(kAccuracy), '%');

  config = signed_text(
      fmt::format("SELFGRAVITY\n{}{}NTYPES={}\nNSOFTCLASSES={}\n{}{}", scene.periodic > 0 ? "PERIODIC\n" : "",
                  expands ? mesh_options(snapshot.particles.size()) : "", kGadgetTypes, classes.size(),
                  scene.gas.gamma == Gas().gamma ? "" : fmt::format("GAMMA={}\n", scene.gas.gamma),
                  kPrecision),
      '#');
  if (scene.gas.model == GasModel::galactic)
    warnings.emplace_back("GADGET-4 will take the gas as adiabatic: it will not cool, or form stars");
  if (std::ranges::count(snapshot.particles.component, Component::gas) > 0) {
    notes.push_back(fmt::format(
        "GADGET-4 will give the gas pressure, starting from {}",
        snapshot.particles.optional_column("u").empty() ? "zero temperature" : "its internal energy"));
  }
}

}  // namespace sombrero::io
