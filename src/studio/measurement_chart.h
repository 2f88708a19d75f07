#pragma once

#include "analysis/measurements/measurement.h"
#include "render/chart.h"

namespace sombrero::studio {

/// A measurement of one run.
struct Reading {
  Scene scene;
  analysis::Result result;
  std::string name = {};         // tells it from the others in a chart; empty if it is alone
  analysis::Table history = {};  // the column time, and the scalars at each time so far
};

/// The latest readings of each measurement, by its name.
using Readings = std::map<std::string, std::shared_ptr<const std::vector<Reading>>>;

render::Chart chart_of(const analysis::Plot& plot, std::span<const Reading> readings);

}  // namespace sombrero::studio
