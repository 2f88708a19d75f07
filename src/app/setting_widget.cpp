#include "sombrero/app/setting_widget.h"

#include <fmt/core.h>
#include <imgui.h>

#include "sombrero/core/setting_text.h"

namespace sombrero::app {
namespace {

/// Dragging scales the value, since masses and sizes span decades; a double click types one.
bool drag_number(double& value, const Range& range, const std::string& format, double smallest_step) {
  const double before = value;
  const bool narrow = range.max - range.min <= 720;
  const double speed =
      narrow ? (range.max - range.min) / 400 : std::max(std::abs(value) / 100, smallest_step);
  ImGui::DragScalar("##value", ImGuiDataType_Double, &value, static_cast<float>(speed), nullptr, nullptr,
                    format.c_str(), ImGuiSliderFlags_NoRoundToFormat);
  if (!std::isfinite(value) || (range.excludes_min && value <= range.min)) value = before;
  value = std::clamp(value, range.min, range.max);
  return ImGui::IsItemDeactivatedAfterEdit();
}

struct WidgetFor {
  const Range& range;
  std::string unit;

  bool operator()(double* value) const {
    return drag_number(*value, range, "%.4g " + unit, *value == 0 ? 0.01 : 0);
  }

  bool operator()(std::optional<double>* value) const {
    double number = value->value_or(0);
    const bool done =
        drag_number(number, range, *value ? "%.4g " + unit : "%.0f: auto", number == 0 ? 0.01 : 0);
    if (ImGui::IsItemEdited() && (number > range.min || !range.excludes_min)) *value = number;
    return done;
  }

  bool operator()(std::int64_t* value) const {
    auto number = static_cast<double>(*value);
    const bool done = drag_number(number, range, "%.0f", 0.6);
    *value = std::llround(number);
    return done;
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
    std::string buffer = *value;
    buffer.resize(value->size() + 256);
    if (ImGui::InputText("##value", buffer.data(), buffer.size()))
      *value = buffer.substr(0, buffer.find('\0'));
    return ImGui::IsItemDeactivatedAfterEdit();
  }

  bool operator()(const Choice& choice) const {
    const std::size_t before = choice.get();
    if (!ImGui::BeginCombo("##value", std::string(choice.names[before]).c_str())) return false;
    for (std::size_t i = 0; i < choice.names.size(); ++i) {
      if (ImGui::Selectable(std::string(choice.names[i]).c_str(), i == before)) choice.set(i);
    }
    ImGui::EndCombo();
    return choice.get() != before;
  }
};

}  // namespace

void begin_row(std::string_view label) {
  ImGui::AlignTextToFramePadding();
  ImGui::TextUnformatted(label.data(), label.data() + label.size());
  ImGui::SameLine(8.4F * ImGui::GetFontSize());
  ImGui::SetNextItemWidth(-1);
}

void tooltip(const std::string& text) {
  if (!ImGui::IsItemHovered() || ImGui::IsItemActive()) return;
  ImGui::BeginTooltip();
  ImGui::PushTextWrapPos(24 * ImGui::GetFontSize());
  ImGui::TextUnformatted(text.c_str());
  ImGui::PopTextWrapPos();
  ImGui::EndTooltip();
}

bool setting_widget(const Setting& setting, std::string_view label, UnitSystem units,
                    const Setting* original) {
  ImGui::PushID(setting.key.c_str());
  begin_row(label);
  const std::string unit = unit_label(setting.quantity, units);
  bool done = std::visit(WidgetFor{setting.range, unit}, setting.value);
  if (original != nullptr && ImGui::IsItemClicked(ImGuiMouseButton_Right)) {
    assign(setting, text_of(*original));
    done = true;
  }
  if (ImGui::IsItemHovered()) {
    tooltip(fmt::format("{}{}.\n\n{}: {}.{}", setting.help, unit.empty() ? "" : fmt::format(" ({})", unit),
                        setting.key, describe_values(setting),
                        original == nullptr ? "" : fmt::format("\nRight-click for {}.", text_of(*original))));
  }
  ImGui::PopID();
  return done;
}

}  // namespace sombrero::app
