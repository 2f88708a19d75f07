#include "app/panel/setting_widget.h"

#include <fmt/format.h>
#include <fmt/printf.h>
#include <imgui.h>

#include <set>

#include "app/panel/imgui_pen.h"
#include "app/script_report.h"
#include "render/number_text.h"
#include "sombrero/core/setting_text.h"
#include "studio/method_style.h"

namespace sombrero::app {
namespace {

/// Dragging scales the value, since masses and sizes span decades; a double click types one. The box shows
/// the value times `factor`.
bool drag_number(double& value, const Range& range, const std::string& format, double smallest_step,
                 double factor = 1, ImGuiSliderFlags flags = ImGuiSliderFlags_NoRoundToFormat) {
  const bool narrow = range.max - range.min <= 720;
  const double speed =
      narrow ? (range.max - range.min) / 400 : std::max(std::abs(value) / 100, smallest_step);
  double shown = factor * value;
  if (ImGui::DragScalar("##value", ImGuiDataType_Double, &shown, static_cast<float>(factor * speed), nullptr,
                        nullptr, format.c_str(), flags) &&
      std::isfinite(shown) && (!range.excludes_min || shown / factor > range.min))
    value = std::clamp(shown / factor, range.min, range.max);
  if (ImGui::IsItemHovered() && script_report::is_wanted()) {
    const std::string text = fmt::sprintf(format, factor * value);
    script_report::add("pointed at", text.substr(0, text.find("##")));
  }
  return ImGui::IsItemDeactivatedAfterEdit();
}

/// What stands for no value, or for 0 where that is no amount; else empty.
std::string_view word_for_nothing(const Setting& setting) {
  const std::string_view name = std::string_view(setting.key).substr(setting.key.rfind('.') + 1);
  if (name == "end_time") return "when stopped";
  if (name == "grid" || std::holds_alternative<std::optional<double>*>(setting.value)) return "auto";
  if (name == "best_time") return "the start";
  if (name == "periodic") return "open";
  return name == "trails" || name == "observed_speed" || name == "timeline_mib" ? "none" : "";
}

struct WidgetFor {
  const Range& range;
  render::PlainUnit unit;
  std::string_view nothing;

  /// ImGui hides what follows ##, but still types and rounds by it.
  [[nodiscard]] std::string format(const char* number, bool is_nothing) const {
    if (is_nothing && !nothing.empty()) return fmt::format("{}##{}", nothing, number);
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
    push_colour(before);
    const bool open =
        ImGui::BeginCombo("##value", std::string(choice.names[before]).c_str(), ImGuiComboFlags_HeightLarge);
    ImGui::PopStyleColor();
    if (!open) return false;
    for (std::size_t i = 0; i < choice.names.size(); ++i) {
      push_colour(i);
      if (selectable(std::string(choice.names[i]), i == before)) choice.set(i);
      ImGui::PopStyleColor();
      if (of_methods) tooltip(std::string(studio::use_of(static_cast<Method>(i))));
    }
    ImGui::EndCombo();
    return choice.get() != before;
  }
};

std::string spaced(std::string_view key) {
  std::string label(key.substr(key.rfind('.') + 1));
  std::ranges::replace(label, '_', ' ');
  label[0] = static_cast<char>(std::toupper(label[0]));
  return label;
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
  begin_row(label);
  const bool changed = original != nullptr && text_of(*original) != text_of(setting);
  const float gap = ImGui::GetStyle().ItemInnerSpacing.x;
  if (changed) ImGui::SetNextItemWidth(-ImGui::GetFrameHeight() - gap);
  ImGui::BeginGroup();
  const bool done = std::visit(WidgetFor{setting.range, unit, word_for_nothing(setting)}, setting.value);
  ImGui::EndGroup();
  script_report::add_item(setting.key);
  bool reset = changed && ImGui::IsItemClicked(ImGuiMouseButton_Right);
  if (ImGui::IsItemHovered()) {
    tooltip(fmt::format(
        "{}.\n\n{}: {}{}.", render::with_unit(setting.help, unit.name), setting.key, describe_values(setting),
        unit.factor == 1 ? ""
                         : fmt::format(", in units of {} {}", render::short_number(unit.factor), unit.name)));
  }
  if (changed) {
    ImGui::SameLine(0, gap);
    reset = ImGui::ArrowButton("reset", ImGuiDir_Left) || reset;
    script_report::add_item("reset " + setting.key);
    const std::optional<double> number = parse_number(text_of(*original));
    tooltip(fmt::format("Back to {}; a right click on the value does the same",
                        number && unit.factor != 1 ? render::measure_text(*number * unit.factor, unit.name, 4)
                                                   : text_of(*original)));
  }
  if (reset) assign(setting, text_of(*original));
  ImGui::PopID();
  return done || reset;
}

bool SettingRows::show_at(std::size_t index, std::string_view label) {
  const Setting& setting = settings_[index];
  const auto original = std::ranges::find(originals_, setting.key, &Setting::key);
  taken_[index] = true;
  const bool done = setting_widget(setting, label.empty() ? spaced(setting.key) : label, units_,
                                   original == originals_.end() ? nullptr : &*original);
  edited_ = edited_ || done;
  return done;
}

bool SettingRows::show(std::string_view key, std::string_view label) {
  return show_at(&find_setting(settings_, key) - settings_.data(), label);
}

void SettingRows::skip(std::string_view key) {
  taken_[&find_setting(settings_, key) - settings_.data()] = true;
}

void SettingRows::show_loose() {
  for (std::size_t i = 0; i < settings_.size(); ++i) {
    if (!taken_[i] && settings_[i].key.find('.') == std::string::npos) show_at(i, "");
  }
}

void SettingRows::show_table(const std::string& prefix) {
  std::set<std::string_view> tables;
  for (std::size_t i = 0; i < settings_.size(); ++i) {
    if (taken_[i] || !settings_[i].key.starts_with(prefix)) continue;
    const std::string_view rest = std::string_view(settings_[i].key).substr(prefix.size());
    const std::string_view table = rest.substr(0, rest.find('.'));
    if (table == rest) {
      show_at(i, "");
    } else if (tables.insert(table).second) {
      const bool open = ImGui::TreeNodeEx(
          spaced(table).c_str(), ImGuiTreeNodeFlags_NoTreePushOnOpen | ImGuiTreeNodeFlags_SpanAvailWidth);
      script_report::add_item(prefix + std::string(table));
      if (open) show_table(fmt::format("{}{}.", prefix, table));
    }
  }
}

}  // namespace sombrero::app
