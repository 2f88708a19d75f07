#include "app/panel/setting_widget.h"

#include <fmt/format.h>
#include <fmt/printf.h>
#include <imgui.h>

#include "app/panel/imgui_pen.h"
#include "app/script_report.h"
#include "render/number_text.h"
#include "sombrero/core/setting_text.h"
#include "studio/method_style.h"

namespace sombrero::app {
namespace {

/// Clamps an entered number to the range, and ignores one that is not finite or is an excluded bound.
void set_clamped(double& value, double entered, const Range& range) {
  if (std::isfinite(entered) && (!range.excludes_min || entered > range.min))
    value = std::clamp(entered, range.min, range.max);
}

/// Dragging changes the value in proportion to itself, since masses and sizes span decades. A double click
/// types a value. The box shows the value times `factor`.
bool drag_number(double& value, const Range& range, const std::string& format, double smallest_step,
                 double factor = 1, ImGuiSliderFlags flags = ImGuiSliderFlags_NoRoundToFormat) {
  const bool narrow = range.max - range.min <= 720;
  const double speed =
      narrow ? (range.max - range.min) / 400 : std::max(std::abs(value) / 100, smallest_step);
  double shown = factor * value;
  if (ImGui::DragScalar("##value", ImGuiDataType_Double, &shown, static_cast<float>(factor * speed), nullptr,
                        nullptr, format.c_str(), flags))
    set_clamped(value, shown / factor, range);
  if (ImGui::IsItemHovered() && script_report::is_wanted()) {
    const std::string text = fmt::sprintf(format, factor * value);
    script_report::add("pointed at", text.substr(0, text.find("##")));
  }
  return ImGui::IsItemDeactivatedAfterEdit();
}

/// The text to show for an unset value, or for a 0 that has a special meaning. Empty if there is none.
std::string_view placeholder_for(const Setting& setting) {
  const std::string_view name = std::string_view(setting.key).substr(setting.key.rfind('.') + 1);
  if (name == "end_time") return "when stopped";
  if (name == "grid" || name == "channels" || std::holds_alternative<std::optional<double>*>(setting.value))
    return "auto";
  if (name == "best_time") return "time 0";
  if (name == "periodic") return "open";
  return name == "trails" || name == "observed_speed" || name == "timeline_mib" ? "none" : "";
}

struct WidgetFor {
  const Range& range;
  render::PlainUnit unit;
  std::string_view placeholder;

  /// ImGui hides the format after ##, but still uses it for typing and rounding.
  [[nodiscard]] std::string format(const char* number, bool is_unset) const {
    if (is_unset && !placeholder.empty()) return fmt::format("{}##{}", placeholder, number);
    return fmt::format("{}{}{}{}", number, unit.name.empty() ? "" : " ",
                       unit.name.starts_with('%') ? "%" : "", unit.name);
  }

  /// 12000 reads better than 1.2e+04.
  [[nodiscard]] const char* digits_for(double value) const {
    const double shown = std::abs(unit.factor * value);
    return shown >= 1e3 && shown < 1e6 ? "%.0f" : "%.4g";
  }

  bool operator()(double* value) const {
    return drag_number(*value, range, format(digits_for(*value), *value == 0), *value == 0 ? 0.01 : 0,
                       unit.factor);
  }

  bool operator()(std::optional<double>* value) const {
    double number = value->value_or(0);
    const bool done =
        drag_number(number, range, format(digits_for(number), !*value), number == 0 ? 0.01 : 0, unit.factor);
    if (ImGui::IsItemEdited() && (number > range.min || !range.excludes_min)) *value = number;
    return done;
  }

  bool operator()(std::int64_t* value) const {
    return drag_count(*value, range, format("%.0f", *value == 0));
  }

  bool operator()(bool* value) const { return ImGui::Checkbox("##value", value); }

  bool operator()(std::optional<bool>* value) const {
    static constexpr std::array<std::string_view, 3> kNames = {"false", "true", "auto"};
    return (*this)(
        Choice{kNames, [value]() -> std::size_t { return *value ? static_cast<std::size_t>(**value) : 2; },
               [value](std::size_t i) { *value = i == 2 ? std::nullopt : std::optional(i == 1); }});
  }

  bool operator()(Vec3* value) const {
    const Vec3 before = *value;
    const auto speed = static_cast<float>(std::max(glm::length(*value) / 100, 0.05));
    ImGui::DragScalarN("##value", ImGuiDataType_Double, &value->x, 3, speed, nullptr, nullptr, "%.3g",
                       ImGuiSliderFlags_NoRoundToFormat);
    if (!std::isfinite(glm::length(*value))) *value = before;
    return ImGui::IsItemDeactivatedAfterEdit();
  }

  bool operator()(std::string* value) const {
    text_input("##value", *value);
    return ImGui::IsItemDeactivatedAfterEdit();
  }

  bool operator()(const Choice& choice) const {
    const std::size_t before = choice.get();
    const bool of_methods = choice.names.data() == kMethodNames.data();
    const auto push_colour = [&](std::size_t i) {
      ImGui::PushStyleColor(ImGuiCol_Text, of_methods ? to_imgui(studio::colour_of(static_cast<Method>(i)))
                                                      : ImGui::GetStyleColorVec4(ImGuiCol_Text));
    };
    const auto text_for = [&](std::size_t i) {
      const bool is_exact = of_methods && static_cast<Method>(i) == Method::direct;
      return fmt::format("{}{}", choice.names[i], is_exact ? " (exact)" : "");
    };
    push_colour(before);
    const bool open = ImGui::BeginCombo("##value", text_for(before).c_str(), ImGuiComboFlags_HeightLarge);
    ImGui::PopStyleColor();
    if (!open) return false;
    for (std::size_t i = 0; i < choice.names.size(); ++i) {
      push_colour(i);
      if (selectable(text_for(i), i == before)) choice.set(i);
      ImGui::PopStyleColor();
      if (of_methods) tooltip(std::string(studio::use_of(static_cast<Method>(i))));
    }
    ImGui::EndCombo();
    return choice.get() != before;
  }
};

/// Adds the tooltip of the last item and, if there is an `original` value, a button that resets to it.
/// Returns whether the user asked for a reset.
bool finish_row(const Setting& setting, const render::PlainUnit& unit,
                const std::optional<std::string>& original) {
  script_report::add_item(setting.key);
  const bool right_clicked = original && ImGui::IsItemClicked(ImGuiMouseButton_Right);
  if (ImGui::IsItemHovered()) {
    tooltip(fmt::format(
        "{}.\n\n{}: {}{}.", render::with_unit(setting.help, unit.name), setting.key, describe_values(setting),
        unit.factor == 1 ? ""
                         : fmt::format(", in units of {} {}", render::short_number(unit.factor), unit.name)));
  }
  if (!original) return false;
  ImGui::SameLine(0, ImGui::GetStyle().ItemInnerSpacing.x);
  const bool clicked = ImGui::ArrowButton("reset", ImGuiDir_Left);
  script_report::add_item("reset " + setting.key);
  const std::optional<double> number = parse_number(*original);
  tooltip(fmt::format("Back to {}; a right click on the value does the same",
                      number ? render::measure_text(*number * unit.factor, unit.name, 6) : *original));
  return clicked || right_clicked;
}

void leave_room_for_reset() {
  ImGui::SetNextItemWidth(-ImGui::GetFrameHeight() - ImGui::GetStyle().ItemInnerSpacing.x);
}

}  // namespace

bool drag_count(std::int64_t& value, const Range& range, const std::string& format) {
  auto number = static_cast<double>(value);
  // When ImGui does the rounding it keeps the remainder, so a slow drag adds up.
  const bool done = drag_number(number, range, format, 0.6, 1, ImGuiSliderFlags_None);
  value = std::llround(number);
  return done;
}

bool setting_widget(const Setting& setting, std::string_view label, UnitSystem units,
                    const Setting* original) {
  const std::string unit = unit_label(setting.quantity, units);
  return setting_widget_in(render::plain_unit(unit), setting, label, original);
}

bool setting_widget_in(const render::PlainUnit& unit, const Setting& setting, std::string_view label,
                       const Setting* original) {
  ImGui::PushID(setting.key.c_str());
  // A vector's three boxes have no room for a unit, so it goes in the label.
  begin_row(std::holds_alternative<Vec3*>(setting.value) && unit.name.size() < 5
                ? render::with_unit(label, unit.name)
                : std::string(label));
  const bool changed = original != nullptr && text_of(*original) != text_of(setting);
  if (changed) leave_room_for_reset();
  ImGui::BeginGroup();
  const bool done = std::visit(WidgetFor{setting.range, unit, placeholder_for(setting)}, setting.value);
  ImGui::EndGroup();
  const bool reset = finish_row(setting, unit, changed ? std::optional(text_of(*original)) : std::nullopt);
  if (reset) assign(setting, text_of(*original));
  ImGui::PopID();
  return done || reset;
}

SliderState slider_widget(const Setting& setting, const studio::Tweak& tweak, UnitSystem units, double& value,
                          double original, bool is_logarithmic) {
  const std::string unit_text = unit_label(setting.quantity, units);
  const render::PlainUnit unit = render::plain_unit(unit_text);
  const bool is_integer = std::holds_alternative<std::int64_t*>(setting.value);
  const glm::dvec2 ends = unit.factor * glm::dvec2(tweak.low, tweak.high);
  double shown = unit.factor * value;
  ImGui::PushID(setting.key.c_str());
  begin_row(tweak.label);
  leave_room_for_reset();  // always, or the slider would shrink under the pointer
  ImGui::PushStyleColor(ImGuiCol_SliderGrab, to_imgui(render::Colour(glm::vec3(render::kAccent), 0.4F)));
  ImGui::PushStyleColor(ImGuiCol_SliderGrabActive,
                        to_imgui(render::Colour(glm::vec3(render::kAccent), 0.6F)));
  const bool is_whole = is_integer || (ends.x >= 100 && ends.y < 1e5);  // 3000 reads better than 3e+03
  const std::string format = WidgetFor{setting.range, unit, ""}.format(is_whole ? "%.0f" : "%.3g", false);
  const bool moved =
      ImGui::SliderScalar("##value", ImGuiDataType_Double, &shown, &ends.x, &ends.y, format.c_str(),
                          is_logarithmic ? ImGuiSliderFlags_Logarithmic : ImGuiSliderFlags_None);
  ImGui::PopStyleColor(2);
  const bool is_typed = ImGui::IsItemActive() && !ImGui::IsMouseDown(ImGuiMouseButton_Left);
  if (moved) set_clamped(value, shown / unit.factor, setting.range);
  SliderState state = ImGui::IsItemActive() && !is_typed ? SliderState::dragged : SliderState::idle;
  if (ImGui::IsItemDeactivatedAfterEdit()) state = SliderState::done;
  if (finish_row(setting, unit,
                 value != original ? std::optional(fmt::format("{}", original)) : std::nullopt)) {
    value = original;
    state = SliderState::done;
  }
  ImGui::PopID();
  return state;
}

bool SettingRows::show_at(std::size_t index, std::string_view label) {
  const Setting& setting = settings_[index];
  const auto found = std::ranges::find(originals_, setting.key, &Setting::key);
  const Setting* const original = found == originals_.end() ? nullptr : &*found;
  handled_[index] = true;
  if (label.empty()) label = setting.label;
  bool done = false;
  if (scene_ != nullptr && studio::is_halo_measure(setting)) {
    // The scene stores only one of a halo's mass, speed and virial mass. The other two are shown converted.
    const double before = studio::number_of(setting, *scene_);
    double value = before,
           original_value = original != nullptr ? studio::number_of(*original, *original_scene_) : before;
    Setting shown = setting, shown_original = setting;
    shown.value = &value;
    shown_original.value = &original_value;
    done = setting_widget(shown, label, units_, &shown_original);
    if (value != before) studio::set_number(setting, *scene_, value);
  } else {
    done = setting_widget(setting, label, units_, original);
  }
  edited_ = edited_ || done;
  return done;
}

bool SettingRows::show(std::string_view key, std::string_view label) {
  return show_at(&find_setting(settings_, key) - settings_.data(), label);
}

void SettingRows::skip(std::string_view key) {
  handled_[&find_setting(settings_, key) - settings_.data()] = true;
}

void SettingRows::show_top_level() {
  for (std::size_t i = 0; i < settings_.size(); ++i) {
    if (!handled_[i] && settings_[i].applies && settings_[i].key.find('.') == std::string::npos)
      show_at(i, "");
  }
}

void SettingRows::show_table(const std::string& prefix) {
  std::string_view table;
  bool is_open = true;
  for (std::size_t i = 0; i < settings_.size(); ++i) {
    const Setting& setting = settings_[i];
    if (handled_[i] || !setting.applies || !setting.key.starts_with(prefix)) continue;
    if (setting.table_label != table) {
      table = setting.table_label;
      is_open = table.empty() ||
                ImGui::TreeNodeEx(std::string(table).c_str(),
                                  ImGuiTreeNodeFlags_NoTreePushOnOpen | ImGuiTreeNodeFlags_SpanAvailWidth);
      if (!table.empty()) script_report::add_item(setting.key.substr(0, setting.key.rfind('.')));
    }
    if (is_open) show_at(i, "");
  }
}

}  // namespace sombrero::app
