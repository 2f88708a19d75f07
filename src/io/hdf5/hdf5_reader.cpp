#include <fmt/ranges.h>

#include <numeric>

#include "io/comoving.h"
#include "io/hdf5/extras_reader.h"
#include "io/hdf5/hdf5_header.h"
#include "io/hdf5/hdf5_physics.h"
#include "io/hdf5/hdf5_snapshot.h"
#include "io/hdf5/hdf5_trial.h"
#include "io/hdf5/hdf5_units.h"
#include "io/hdf5/saved_run.h"
#include "io/particle_checks.h"
#include "sombrero/core/errors.h"

namespace sombrero::io {
namespace {

using TypeCounts = std::array<std::uint64_t, kMaxGadgetTypes>;

template <class List>
void remove_duplicates(List& list) {
  std::set<typename List::value_type> seen;
  std::erase_if(list, [&](const auto& item) { return !seen.insert(item).second; });
}

/// Rejects a file with no particles in GADGET's layout. Names the code that wrote it, if the layout is known.
[[noreturn]] void refuse_layout(const Hdf5Node& root) {
  const std::optional<Hdf5Node> particles = root.find({"particles", "data"});
  if (root.find({"AMUSE_INF"}) || (particles && particles->find({"0000000001"})))
    root.fail("this is an AMUSE particle set, which is not read; write it as CSV with write_set_to_file");
  if (root.find({"sinks"}) || (particles && particles->find({"xyz"})))
    root.fail("this is a Phantom dump, which is not read; write it as CSV with Sarracen or SPLASH");
  if (root.find({"Step#0"}))
    root.fail("this is H5Part, as NBODY6++ writes it, which is not read; save one step's particles as CSV");
  root.fail("it holds no particles; they should be in datasets such as PartType1/Coordinates");
}

class Hdf5Reader {
 public:
  explicit Hdf5Reader(const InputFile& input)
      : input_(input),
        root_(Hdf5Node::open(input.name())),
        saved_run_(find_saved_run(root_)),
        header_(hdf5_header_of(root_)),
        extras_(file_, saved_run_.has_value(), is_cosmological(header_)) {}

  ParticleFile read() {
    parts_ = find_parts(input_, header_, file_);
    file_.snapshot.particles.resize(count_particles());
    for_each_part([&](const Hdf5Node& part) {
      const std::vector<double> masses = hdf5_header_of(part).masses;
      for_each_type(part, [&](int type, const Hdf5Node& group, std::size_t rows) {
        read_type(type, group, rows, masses[type]);
      });
    });
    interpret();
    extras_.read_rest(root_, runs_);
    if (saved_run_) read_saved_run(*saved_run_, runs_, extras_.row_column(), file_);
    extras_.finish(header_.box);
    if (is_free_of_h_) drop_factors_of_h(file_.snapshot);
    if (!saved_run_ && code_that_wrote(root_) == Hdf5Code::gadget) detect_elongated_box(file_);
    if (!saved_run_) read_stated_physics(root_, runs_, file_);
    if (file_.scene.cosmology.expands()) forget_stored_cosmology(file_.snapshot);
    remove_duplicates(file_.notes);
    remove_duplicates(file_.warnings);
    remove_duplicates(file_.companions);
    return std::move(file_);
  }

 private:
  void note(const std::string& text) { file_.notes.push_back(fmt::format("{}: {}", input_.name(), text)); }

  template <class Visit>
  void for_each_part(Visit&& visit) {
    if (parts_.empty()) visit(root_);
    for (const Path& path : parts_) visit(Hdf5Node::open(path));
  }

  template <class Visit>
  void for_each_type(const Hdf5Node& root, Visit&& visit) {
    for (int type = 0; type < kMaxGadgetTypes; ++type) {
      const std::optional<Hdf5Node> group = part_type_group(root, type);
      if (!group) continue;
      const std::optional<Hdf5Node> positions = group->find({"Coordinates", "IntCoordinates"});
      if (!positions && !group->members().empty()) {
        note(fmt::format("PartType{} has no Coordinates, and is left out", type));
        extras_.leave_behind(fmt::format("PartType{}, which has no Coordinates", type));
        is_left_out_[type] = true;
      }
      if (const std::size_t rows = positions ? positions->stored_rows() : 0; rows > 0)
        visit(type, *group, rows);
    }
  }

  /// Counts come from the datasets, since a cut-out's header keeps the whole box's. Returns whether the
  /// header's counts agree.
  bool check_counts(const Hdf5Node& root, const std::string& attribute, const TypeCounts& counts) {
    const std::optional<Hdf5Node> header = root.find({"Header"});
    if (!header) return true;
    const std::vector<double> stated = header->numbers(attribute);
    if (std::ranges::all_of(stated, [](double count) { return count == 0; })) return true;
    // High words are often junk, and a count that needs one is beyond this program.
    std::vector<std::string> faults;
    for (std::size_t type = 0; type < counts.size(); ++type) {
      const double count = type < stated.size() ? stated[type] : 0;
      if (count != static_cast<double>(counts[type]) && !is_left_out_[type])
        faults.push_back(fmt::format("{} of type {} where there are {}", count, type, counts[type]));
    }
    if (faults.empty()) return true;
    file_.warnings.push_back(fmt::format(
        "{}: its header's {} counts {}. Unless it was cut out or edited, particles are missing or astray",
        root.location(), attribute, fmt::join(faults, ", and ")));
    return false;
  }

  std::uint64_t count_particles() {
    TypeCounts totals{};
    bool parts_agree = true;
    for_each_part([&](const Hdf5Node& part) {
      check_same_snapshot(hdf5_header_of(part), part.location(), header_, input_.name());
      TypeCounts counts{};
      for_each_type(part, [&](int type, const Hdf5Node& /*group*/, std::size_t rows) {
        check_count(rows, part.location());  // first, so that the sum cannot overflow
        counts[type] = rows;
        totals[type] += rows;
      });
      parts_agree = parts_agree && check_counts(part, "NumPart_ThisFile", counts);
    });
    const std::uint64_t count = std::accumulate(totals.begin(), totals.end(), std::uint64_t{0});
    if (count == 0) refuse_layout(root_);
    check_count(count, input_.name());
    if (parts_agree || !parts_.empty()) check_counts(root_, "NumPart_Total", totals);
    return count;
  }

  /// The first of these datasets that the group has. Checks that its values are stored, and marks it as read.
  std::optional<Hdf5Node> take(const Hdf5Node& group, std::initializer_list<std::string_view> names) {
    for (const std::string_view name : names) {
      std::optional<Hdf5Node> dataset = group.find({name});
      if (!dataset) continue;
      taken_.emplace(name);
      for (Path& source : dataset->virtual_sources()) file_.companions.push_back(std::move(source));
      if (!dataset->is_stored())
        file_.warnings.push_back(dataset->location() +
                                 ": some of its values were never written, and read as its fill value");
      return dataset;
    }
    return std::nullopt;
  }

  /// Two columns make the scene 2D.
  void read_vectors(const Hdf5Node& dataset, std::span<Vec3> values) {
    if (dataset.shape().second != 2) return dataset.read(values);
    std::vector<glm::dvec2> flat(values.size());
    dataset.read(std::span(flat));
    std::ranges::transform(flat, values.begin(), [](const glm::dvec2& value) { return Vec3(value, 0); });
    file_.scene.dimensions = 2;
  }

  /// The first dataset that states a unit sets it for all the types.
  template <class T>
  void convert_to(double& unit, const Hdf5Node& dataset, std::span<T> values) {
    const std::optional<double> factor = cgs_factor_of(dataset);
    if (factor && unit == 0) unit = *factor;
    if (!factor || std::abs(*factor / unit - 1) < 1e-3) return;
    for (T& value : values) value *= *factor / unit;
    note(fmt::format("its types are stored in different units, so some are multiplied by {:g}",
                     *factor / unit));
  }

  /// The length of one step of the integer coordinates. GADGET-4's integers span the box or, with open
  /// boundaries, a region whose size only their unit gives.
  [[nodiscard]] double integer_length_unit(const Hdf5Node& integers) const {
    const double by_unit = cgs_factor_of(integers).value_or(HUGE_VAL) / stated_length_unit(root_).value_or(0);
    const double by_box = std::ldexp(header_.box.x, -static_cast<int>(integers.bits()));
    if (by_unit < 0.5 && !(std::abs(by_unit / by_box - 1) < 1e-6)) return by_unit;
    if (!(by_box > 0)) integers.fail("its integers are parts of the box, and the header has no BoxSize");
    return by_box;
  }

  void read_positions(const Hdf5Node& group, std::span<Vec3> positions) {
    if (const std::optional<Hdf5Node> reals = take(group, {"Coordinates"})) {
      read_vectors(*reals, positions);
      convert_to(on_datasets_.length, *reals, positions);
    } else if (const std::optional<Hdf5Node> integers = take(group, {"IntCoordinates"})) {
      read_vectors(*integers, positions);
      const double length = integer_length_unit(*integers);
      for (Vec3& x : positions) x *= length;
    }
  }

  /// Listed masses take priority, since codes never update MassTable while particles gain and lose mass.
  void read_masses(int type, const Hdf5Node& group, double table_mass, std::span<double> masses) {
    const std::optional<Hdf5Node> listed = take(group, {"Masses", "Mass", "DynamicalMasses"});
    if (!listed && table_mass == 0) group.fail("it has no Masses, and the header's MassTable gives it none");
    if (listed && (table_mass == 0 || listed->shape().first > 0)) {
      listed->read(masses);
      if (table_mass == 0 || std::ranges::any_of(masses, [](double mass) { return mass != 0; })) {
        const auto differs = [&](double mass) { return !(std::abs(mass / table_mass - 1) < 1e-6); };
        if (table_mass != 0 && std::ranges::any_of(masses, differs))
          note(fmt::format("PartType{} has its own masses, which are taken over the MassTable's {:g}", type,
                           table_mass));
        return convert_to(on_datasets_.mass, *listed, masses);
      }
      note(fmt::format("the masses of PartType{} are all zero, so the MassTable's {:g} is taken", type,
                       table_mass));
    }
    std::ranges::fill(masses, table_mass);
  }

  void read_type(int type, const Hdf5Node& group, std::size_t rows, double table_mass) {
    Particles& particles = file_.snapshot.particles;
    const std::size_t first = runs_.empty() ? 0 : runs_.back().range.end;
    if (first + rows > particles.size()) group.fail("it has changed while being read");
    runs_.push_back({type, {first, first + rows}});
    const auto part_of = [&](auto& column) { return std::span(column).subspan(first, rows); };

    taken_.clear();
    read_positions(group, part_of(particles.position));
    if (const std::optional<Hdf5Node> velocities = take(group, {"Velocities", "Velocity"})) {
      read_vectors(*velocities, part_of(particles.velocity));
      convert_to(on_datasets_.velocity, *velocities, part_of(particles.velocity));
    } else {
      note(fmt::format("PartType{} has no Velocities, so it starts at rest", type));
    }
    if (const std::optional<Hdf5Node> ids = take(group, {"ParticleIDs"})) ids->read(part_of(particles.id));
    read_masses(type, group, table_mass, part_of(particles.mass));
    check_values(particles, runs_.back().range, group.location());
    extras_.read_type(group, runs_.back(), taken_);
  }

  /// SWIFT and PKDGRAV3 give each type one meaning, whatever is simulated.
  void name_fixed_types() {
    const Hdf5Code code = code_that_wrote(root_);
    for (const TypeRun& run : runs_) {
      const auto name = [&](Component component) {
        std::fill_n(&file_.snapshot.particles.component[run.range.begin], run.range.size(), component);
      };
      if (code != Hdf5Code::gadget && run.type == 5) name(Component::black_hole);
      if (code == Hdf5Code::swift && run.type == 2) name(Component::halo);
      if (code == Hdf5Code::swift && run.type == 3) {
        name(Component::star);
        note("its sinks, in PartType3, are taken as stars");
      }
    }
  }

  void interpret() {
    const std::size_t plain_notes = file_.notes.size();
    const std::size_t plain_warnings = file_.warnings.size();
    if (stated_dimensions(root_) == 2) file_.scene.dimensions = 2;
    interpret_header(header_, runs_, input_.name(), file_);
    name_fixed_types();
    const MeanDensity density{header_.omega_matter, stated_cosmology(root_)["HubbleParam"], header_.box,
                              header_.is_cosmological.value_or(header_.redshift > 0 || header_.time == 1)};
    is_free_of_h_ = read_units(root_, on_datasets_, density, file_);
    if (!saved_run_)
      return interpret_box(stated_box(root_, header_, file_.snapshot.particles), input_.name(), file_);
    // A saved run's scene overrides the assumptions, so drop the notes about them.
    file_.notes.resize(plain_notes);
    file_.warnings.resize(plain_warnings);
  }

  const InputFile& input_;
  Hdf5Node root_;
  std::optional<Hdf5Node> saved_run_;
  GadgetHeader header_;
  ParticleFile file_;
  ExtrasReader extras_;
  std::vector<Path> parts_;
  std::vector<TypeRun> runs_;
  std::array<bool, kMaxGadgetTypes> is_left_out_{};
  std::set<std::string> taken_;  // the datasets of the type being read that the physics uses
  CgsUnits on_datasets_{0, 0, 0};
  bool is_free_of_h_ = false;
};

}  // namespace

bool is_hdf5(const InputFile& file) {
  // A user block may precede the signature.
  for (std::uint64_t offset = 0; offset < file.size(); offset = std::max<std::uint64_t>(512, 2 * offset)) {
    if (file.read(offset, 8) == "\x89HDF\r\n\x1A\n") return true;
  }
  return false;
}

std::int64_t hdf5_part_count(const InputFile& file) {
  Hdf5Trials::require_safe(file.name(), Hdf5Trials::Extent::header);
  const Hdf5Node root = Hdf5Node::open(file.name());
  for (int type = 0; type < kMaxGadgetTypes; ++type) {
    if (part_type_group(root, type)) return hdf5_header_of(root).parts;
  }
  return attribute_of(root, "Header", "NumPart_ThisFile") ? hdf5_header_of(root).parts : 0;
}

ParticleFile read_hdf5(const InputFile& file) {
  if (!file.is_on_disk())
    throw InputError("{}: HDF5 cannot be read from a pipe; save it as a file", file.name());
  Hdf5Trials::require_safe(file.name(), Hdf5Trials::Extent::whole);
  return Hdf5Reader(file).read();
}

}  // namespace sombrero::io
