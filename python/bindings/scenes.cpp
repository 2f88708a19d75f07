// Scenes, their settings, and the sources that they come from.

#include <unordered_map>

#include "engine/fitting.h"
#include "io/particle_checks.h"
#include "models/scene_edits.h"
#include "particles/columns.h"
#include "scene/fields.h"
#include "scene/missing_field.h"
#include "scene/solver_state.h"
#include "sombrero/core/setting_text.h"
#include "sombrero/engine/loading.h"
#include "sombrero/io/scene_file.h"
#include "support.h"

namespace sombrero::python {
namespace {

/// An external field that calls a Field object of sombrero._external.
class PythonField final : public ExternalField {
 public:
  explicit PythonField(nb::object field)
      : field_(std::move(field)), name_(nb::cast<std::string>(field_.attr("name"))) {}
  ~PythonField() override {
    const nb::gil_scoped_acquire gil;
    field_.reset();
  }

  [[nodiscard]] std::vector<Vec3> accelerations(std::span<const Vec3> positions, double time) const override {
    return call<Vec3>("accelerations", positions, time);
  }
  [[nodiscard]] std::vector<double> potentials(std::span<const Vec3> positions, double time) const override {
    return call<double>("potentials", positions, time);
  }
  [[nodiscard]] std::string name() const override { return name_; }

 private:
  template <class T>
  std::vector<T> call(const char* what, std::span<const Vec3> positions, double time) const {
    const nb::gil_scoped_acquire gil;
    const nb::object result =
        field_.attr(what)(to_numpy(std::vector(positions.begin(), positions.end())), time);
    return result.is_none() ? std::vector<T>() : from_numpy<T>(nb::cast<InputArray<double>>(result));
  }

  nb::object field_;
  std::string name_;
};

struct ToPython {
  nb::object operator()(auto* value) const { return nb::cast(*value); }
  nb::object operator()(Vec3* value) const { return nb::make_tuple(value->x, value->y, value->z); }
  nb::object operator()(std::string* value) const { return to_text(*value); }
  nb::object operator()(const Choice& choice) const { return to_text(choice.names[choice.get()]); }
};

nb::dict values_of(Scene& scene) {
  nb::dict values;
  for (const Setting& setting : settings_of(scene))
    values[setting.key.c_str()] = std::visit(ToPython(), setting.value);
  return values;
}

/// One row per setting: its key, help text, allowed values, physical quantity, galactic unit and effect.
std::vector<std::vector<std::string>> describe_settings(Scene& scene) {
  constexpr std::array kEffects = {"particles", "physics", "view"};
  std::vector<std::vector<std::string>> rows;
  for (const Setting& setting : settings_of(scene)) {
    rows.push_back({setting.key, std::string(setting.help), describe_values(setting),
                    quantity_name(setting.quantity), unit_label(setting.quantity, scene.units),
                    kEffects.at(static_cast<std::size_t>(setting.effect))});
  }
  return rows;
}

/// Builds the settings table only once, because a scene may have thousands of bodies.
void assign_all(Scene& scene, const std::vector<std::pair<std::string, std::string>>& texts) {
  const Scene before = scene;
  const std::vector<Setting> settings = settings_of(scene);
  std::unordered_map<std::string_view, const Setting*> by_key;
  for (const Setting& setting : settings) by_key[setting.key] = &setting;
  for (const auto& [key, text] : texts) {
    const auto found = by_key.find(key);
    assign(found != by_key.end() ? *found->second : find_setting(settings, key), text);
  }
  models::reconcile_edit(before, scene);
}

template <class Visit>
auto visit_list(Scene& scene, const std::string& name, Visit&& visit) {
  if (name == "galaxy") return visit(scene.galaxies);
  if (name == "body") return visit(scene.bodies);
  if (name == "potential") return visit(scene.potentials);
  return visit(scene.files);
}

Source source_of_columns(std::size_t count, const nb::dict& columns, double time) {
  io::check_count(count, "position");
  io::check_time(time, "time");
  Source source{"the arrays", {.units = UnitSystem::n_body}, std::make_shared<Snapshot>()};
  source.scene.particles = static_cast<std::int64_t>(count);
  source.scene.method = usual_method_for(count);
  source.scene.view.show_halo = true;
  source.particles->time = time;
  source.particles->particles.resize(count);
  set_columns(source.particles->particles, columns);
  return source;
}

/// Sets the source's scene. A run saved with an external field resumes exactly once it is given a field
/// again.
void set_source_scene(Source& source, const Scene& scene) {
  if (scene.external && lacks_field(source.scene) && source.particles && source.particles->solver)
    source.particles->solver->scene.external = scene.external;
  source.scene = scene;
}

void bind_scene(nb::module_& module) {
  nb::class_<Scene>(module, "Scene")
      .def(nb::init<>())
      .def("values", values_of)
      .def("describe", describe_settings)
      .def("assign", assign_all)
      .def("count",
           [](Scene& scene, const std::string& list) {
             return visit_list(scene, list, [](const auto& entries) { return entries.size(); });
           })
      .def("resize",
           [](Scene& scene, const std::string& list, std::size_t count) {
             visit_list(scene, list, [&](auto& entries) { entries.resize(count); });
           })
      .def(
          "set_field",
          [](Scene& scene, nb::object field) {
            scene.external = field.is_none() ? nullptr : std::make_shared<PythonField>(std::move(field));
          },
          nb::arg("field").none())
      .def("toml", [](const Scene& scene) { return to_text(io::scene_to_toml(scene)); })
      .def_prop_ro(
          "units",
          [](const Scene& scene) { return to_text(kUnitSystemNames[static_cast<std::size_t>(scene.units)]); })
      .def_prop_ro("gravity", &Scene::gravity)
      .def_prop_ro("axes", &Scene::axes);
}

std::optional<std::tuple<double, double, double>> cgs_of(const std::optional<CgsUnits>& units) {
  return units ? std::optional(std::tuple(units->length, units->mass, units->velocity)) : std::nullopt;
}

}  // namespace

void bind_scenes(nb::module_& module) {
  bind_scene(module);
  nb::class_<Source>(module, "Source")
      .def("__init__", [](Source* source) { new (source) Source{"the scene"}; })
      .def_prop_rw(
          "scene", [](const Source& source) { return source.scene; }, set_source_scene)
      .def_prop_ro("name", [](const Source& source) { return to_text(source.name); })
      .def_prop_ro("has_particles", [](const Source& source) { return source.particles != nullptr; })
      .def_prop_ro("stated_units", [](const Source& source) {
        return cgs_of(source.particles ? source.particles->stated_units : std::nullopt);
      });
  module.def("open_source", [](const nb::bytes& name, const std::string& columns) {
    const std::string path = to_path(name);
    return without_gil([&](Progress&) { return open_source(path, columns); });
  });
  module.def("source_of_columns", source_of_columns);
  module.def("default_scene_of", [](double version) {
    io::check_format_version(version, "the scene");
    return io::default_scene_of(static_cast<int>(version));
  });
  module.def("presets", [] {
    std::vector<std::pair<std::string, std::string>> presets;
    for (const std::string& name : io::preset_names())
      presets.emplace_back(name, io::find_preset(name)->description);
    return presets;
  });
  module.def("components",
             [] { return std::vector<std::string>(kComponentNames.begin(), kComponentNames.end()); });
  module.def("optional_columns", [] {
    nb::dict powers;
    for (const ParticleField& field : particle_fields()) {
      const UnitPowers& of = field.units;
      powers[std::string(field.name).c_str()] =
          nb::make_tuple(of.length, of.mass, of.speed, of.time, of.volume);
    }
    return nb::typed<nb::dict, std::string, std::tuple<int, int, int, int, int>>(powers);
  });
}

}  // namespace sombrero::python
