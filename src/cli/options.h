#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/measurements/measurement.h"
#include "analysis/mock/telescope.h"
#include "sombrero/engine/run.h"

namespace sombrero::cli {

/// A scene setting given on the command line.
struct Override {
  std::string option;  // as typed, for messages
  std::string key;
  std::string value;
};

struct Options {
  std::string command;  // empty for the window
  std::string scene = "sombrero-3d";
  std::vector<Override> overrides;
  std::string columns;
  std::optional<int> threads;
  std::optional<std::string> gpu;
  bool json = false;
  bool without_external = false;

  std::optional<std::int64_t> steps;
  std::optional<double> until;
  std::optional<double> until_redshift;
  std::string output;
  int repeat = 1;
  int width = 1280;
  int height = 720;
  bool size_given = false;
  std::optional<double> frame_time;
  int fps = 30;
  double orbit = 0;
  std::string plot;
  bool white = false;
  std::string report;
  std::vector<std::string> methods = {"direct", "blur"};
  std::vector<std::int64_t> counts;

  analysis::Arguments arguments;  // of a measurement
  std::string chart;              // which of its plots to draw; the first by default
  Telescope telescope;            // of a mock observation, apart from its size

  OutputSettings saving;  // all but its `output`, which is above
  bool gadget4 = false;

  std::string program = "sombrero";  // as it was called

  [[nodiscard]] bool has_end() const { return steps || until || until_redshift; }
};

/// Empty after --help or --version, which it prints. Throws InputError.
std::optional<Options> parse_options(int argc, const char* const* argv);

}  // namespace sombrero::cli
