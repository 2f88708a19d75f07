#include <imgui.h>

#include "app/panel/tabs.h"
#include "app/script_report.h"
#include "io/scene/user_files.h"
#include "scene/analytic_field.h"

namespace sombrero::app {
namespace {

/// Adding and removing parts is deferred until the rows, which point into the scene's lists, are no longer
/// used.
using DeferredEdit = std::function<void()>;

void offer_live_halos(Editor& editor, DeferredEdit& later) {
  const auto is_rigid = [](const Galaxy& galaxy) { return galaxy.halo.mode == HaloMode::rigid; };
  if (editor.scene().galaxies.size() < 2 || std::ranges::none_of(editor.scene().galaxies, is_rigid)) return;
  remark("A rigid halo raises no wake, so these galaxies will merge slowly or never.");
  if (!button("Make the halos live", "Dark matter then takes some of the particles")) return;
  later = [&editor, is_rigid] {
    for (Galaxy& galaxy : editor.scene().galaxies) {
      if (is_rigid(galaxy)) galaxy.halo.mode = HaloMode::live;
    }
    editor.commit();
  };
}

void show_section(SettingRows& rows, const std::string& title, const std::string& prefix,
                  const std::function<void()>& buttons = {}) {
  ImGui::PushID(prefix.c_str());
  if (header(title + "###header")) {
    if (buttons) buttons();
    rows.show_table(prefix);
  }
  ImGui::PopID();
}

/// Each potential shows only the parameters that its kind uses.
void show_potentials(Editor& editor, FileActions& files, const render::Stage& stage, SettingRows& rows,
                     DeferredEdit& later) {
  std::vector<AnalyticPotential>& potentials = editor.scene().potentials;
  for (std::size_t i = 0; i < potentials.size(); ++i) {
    const std::string prefix = fmt::format("potential.{}.", i + 1);
    ImGui::PushID(prefix.c_str());
    if (header(fmt::format("Potential {}", i + 1))) {
      if (button("Remove", "", 2)) later = [&, i] { editor.remove_potential(i); };
      ImGui::SameLine();
      std::int64_t& followed = editor.view().follow_host;
      const auto number = static_cast<std::int64_t>(i + 1);
      if (button(followed == number ? "Stop following" : "Follow", "Keeps it in the middle of the picture",
                 2)) {
        followed = followed == number ? 0 : number;
        editor.view().offset = Vec3(0);
      }
      const PotentialKind kind = potentials[i].kind;
      if (rows.show(prefix + "kind")) {
        if (potentials[i].kind == PotentialKind::multipole) {
          potentials[i].kind = kind;  // until it has a file
          files.ask_for_multipole(i);
        } else {
          editor.fit_potential(i, stage);
        }
      }
      for (const std::string_view name : parameters_of(potentials[i].kind))
        rows.show(prefix + std::string(name));
      for (const std::string& name : keys_of_shapes()) rows.skip(prefix + name);
      rows.show_table(prefix);
    }
    ImGui::PopID();
  }
  if (button("Add a potential", "A smooth field, such as a host galaxy's"))
    later = [&] { editor.add_potential(stage); };
}

void show_file_parts(Editor& editor, FileActions& files, SettingRows& rows, DeferredEdit& later) {
  for (std::size_t i = 0; i < editor.scene().files.size(); ++i) {
    show_section(rows, fmt::format("File {}", i + 1), fmt::format("file.{}.", i + 1), [&] {
      if (button("Remove")) later = [&, i] { editor.remove_file(i); };
    });
  }
  if (!editor.scene().files.empty()) show_section(rows, "Gaps in catalogues", "catalogue.");
  if (button("Add a particle file...", "It joins the scene as one more galaxy")) files.ask_to_add_file();
}

void show_parts(Editor& editor, const render::Stage& stage, SettingRows& rows, DeferredEdit& later) {
  const Scene& scene = editor.scene();
  for (std::size_t i = 0; i < scene.galaxies.size(); ++i) {
    const std::string& name = scene.galaxies[i].name;
    show_section(rows, fmt::format("Galaxy {}{}{}", i + 1, name.empty() ? "" : ": ", name),
                 fmt::format("galaxy.{}.", i + 1), [&] {
                   if (button("Duplicate", "", 2)) later = [&, i] { editor.add_galaxy(i, stage); };
                   ImGui::SameLine();
                   if (button("Remove", "", 2)) later = [&, i] { editor.remove_galaxy(i); };
                 });
  }
  if (scene.galaxies.size() >= 2) show_section(rows, "Orbit of the first two", "orbit.");
  show_section(rows, "Cloud of particles", "cloud.");
  for (std::size_t i = 0; i < scene.bodies.size(); ++i) {
    show_section(rows, fmt::format("Body {}", i + 1), fmt::format("body.{}.", i + 1), [&] {
      if (button("Remove")) later = [&, i] { editor.remove_body(i); };
    });
  }
  if (button("Add a galaxy", "A small spiral that falls in", 2))
    later = [&] { editor.add_galaxy(std::nullopt, stage); };
  ImGui::SameLine();
  if (button("Add a body", "A point mass, on an orbit about the rest", 2))
    later = [&] { editor.add_body(stage); };
  offer_live_halos(editor, later);
}

}  // namespace

void SceneTab::show() {
  DeferredEdit later;
  SettingRows rows = scene_rows(editor_);
  if (editor_.is_particle_file()) {
    remark("These particles come from a file, so they have no galaxies to edit.");
    if (editor_.can_make_new_particles() &&
        button("Make new ones from its scene", "A saved run also holds the scene that it began from"))
      later = [&] { editor_.make_new_particles(); };
    rows.skip("seed");
  } else if (!editor_.scene().cosmology.has_spectrum()) {
    show_parts(editor_, status_.subject.stage, rows, later);
    show_file_parts(editor_, files_, rows, later);
  }
  show_potentials(editor_, files_, status_.subject.stage, rows, later);
  ImGui::Spacing();
  const Scene& scene = editor_.scene();
  show_section(rows, "Gas", "gas.");
  if (scene.periodic > 0 || scene.cosmology.expands() || editor_.is_particle_file()) {
    if (!editor_.is_particle_file()) rows.skip("cosmology.from_file");
    if (scene.units != UnitSystem::n_body) rows.skip("cosmology.hubble_rate");
    show_section(rows, "Cosmology", "cosmology.");
  }
  if (status_.components.size() > 1 && header("Softening by component")) {
    for (const Component component : status_.components)
      rows.show(fmt::format("softenings.{}", name_of(component)));
  }
  if (header("Advanced settings")) {
    for (const char* in_the_run_tab : {"particles", "dimensions"}) rows.skip(in_the_run_tab);
    rows.show_top_level();
    rows.show_table("classic.");
  }
  if (rows.edited()) editor_.commit();
  if (later) later();
  show_saving();
}

void SceneTab::show_saving() {
  heading("Files");
  if (button("Open...", "A scene, a particle file or a saved run; or drop one on the window (O)", 2))
    files_.ask_to_open();
  ImGui::SameLine();
  if (button("Save run...",
             "The particles as they are now. A .hdf5 file goes on exactly from here; .gadget, .tipsy and "
             ".csv are for other programs",
             2))
    files_.ask_to_save_run();
  if (editor_.is_particle_file()) return;
  if (button("Save scene...", "The settings and the view, as a TOML file")) files_.ask_to_save_scene();
  begin_row("Preset name");
  text_input("##preset name", preset_name_);
  script_report::add_item("Preset name");
  if (!button(io::find_saved_preset(preset_name_) ? "Replace that preset###save" : "Save as a preset###save",
              "It joins the gallery, and works by name in every command"))
    return;
  runner_.attempt([&] {
    runner_.notify_saved(io::save_preset(preset_name_, editor_.scene()));
    editor_.notice_saved(editor_.scene(), false);
  });
}

}  // namespace sombrero::app
