#pragma once

#include <functional>
#include <optional>

#include "app/file_actions.h"
#include "render/chart.h"

namespace sombrero::app {

/// Shows charts in the panel, and one of them enlarged over the picture. Either form can be saved.
class ChartViewer {
 public:
  /// While a plot is enlarged its functions are called every frame, so it stays up to date on any tab.
  struct Plot {
    std::string name;  // for files and scripts
    std::string title;
    std::function<render::Chart()> chart;
    std::function<std::string()> csv = {};  // optional; replaces the default table of the chart's points
  };

  explicit ChartViewer(FileActions& files) : files_(files) {}

  /// Shows a plot in the panel, `lines` of text high.
  void show(const Plot& plot, float lines);
  void enlarge(const Plot& plot) { large_ = plot; }
  /// Closes the enlarged plot, and returns whether there was one.
  bool close() { return std::exchange(large_, std::nullopt).has_value(); }
  [[nodiscard]] bool is_large() const { return large_.has_value(); }
  /// Does nothing unless a plot is enlarged.
  void show_large(const render::Rect& picture);

 private:
  void save_table(const Plot& plot, const render::Chart& chart);
  void save_picture(const Plot& plot, const render::Chart& chart, std::string_view extension);
  [[nodiscard]] render::Paper paper() const { return on_white_ ? render::Paper::white : render::Paper::dark; }

  FileActions& files_;
  std::optional<Plot> large_;
  bool on_white_ = false;
};

}  // namespace sombrero::app
