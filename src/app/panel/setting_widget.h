#pragma once

#include "app/panel/widgets.h"
#include "render/number_text.h"
#include "studio/tweaks.h"

namespace sombrero::app {

/// A labelled widget with the setting's unit and tooltip. A right click, or the button that appears beside a
/// changed value, resets it to `original` if there is one. Returns whether an edit was completed: a drag
/// changes the value at once, but is complete only on release.
bool setting_widget(const Setting& setting, std::string_view label, UnitSystem units = UnitSystem::n_body,
                    const Setting* original = nullptr);

/// The same, with the value shown in `unit`.
bool setting_widget_in(const render::PlainUnit& unit, const Setting& setting, std::string_view label,
                       const Setting* original);
enum class SliderState { idle, dragged, done };
/// A slider that edits `value` in place of the setting's own. Ctrl+click types a value, which may lie beyond
/// the slider's range.
SliderState slider_widget(const Setting& setting, const studio::Tweak& tweak, UnitSystem units, double& value,
                          double original, bool is_logarithmic = false);
/// An integer input box without a label. `format` must contain "%.0f".
bool drag_count(std::int64_t& value, const Range& range, const std::string& format);

/// The widgets of one list of settings, for one frame. It remembers which settings it has shown.
class SettingRows {
 public:
  SettingRows(std::vector<Setting> settings, std::vector<Setting> originals, UnitSystem units)
      : settings_(std::move(settings)),
        originals_(std::move(originals)),
        units_(units),
        handled_(settings_.size()) {}

  SettingRows(Scene& scene, Scene& original)
      : SettingRows(settings_of(scene), settings_of(original), scene.units) {
    scene_ = &scene;
    original_scene_ = &original;
  }

  /// `label` defaults to the setting's label. Returns whether an edit was completed.
  bool show(std::string_view key, std::string_view label = "");
  /// Shows the settings whose keys start with `prefix`, if they apply and are not yet shown. Nested tables go
  /// in tree nodes.
  void show_table(const std::string& prefix);
  /// The same for the settings that are in no table.
  void show_top_level();
  /// Leaves out a setting that has a widget elsewhere, or no use here.
  void skip(std::string_view key);

  [[nodiscard]] bool edited() const { return edited_; }

 private:
  bool show_at(std::size_t index, std::string_view label);

  std::vector<Setting> settings_, originals_;
  UnitSystem units_;
  Scene* scene_ = nullptr;  // both null unless the settings are a scene's
  const Scene* original_scene_ = nullptr;
  std::vector<bool> handled_;
  bool edited_ = false;
};

}  // namespace sombrero::app
