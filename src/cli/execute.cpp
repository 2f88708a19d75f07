#include "cli/execute.h"

#include <omp.h>

#include <cerrno>
#include <map>
#include <nlohmann/json.hpp>

#include "app/application.h"
#include "cli/commands.h"
#include "cli/common.h"
#include "io/hdf5/hdf5_trial.h"
#include "platform/signals.h"

namespace sombrero::cli {
namespace {

std::optional<gl::DeviceInfo> select_gpu(const Options& options) {
  try {
    return options.gpu ? std::optional(gl::select_device(*options.gpu)) : std::nullopt;
  } catch (const InputError& error) {
    throw InputError("--gpu: {}", error.what());
  }
}

/// A reader that has left, as `head` does, is no failure.
void print_report(std::string_view text) {
  const bool is_written =
      std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0;
  if (!is_written && errno != EPIPE) throw Failure("standard output could not be written");
}

void dispatch(const Options& options) {
  if (options.threads) omp_set_num_threads(*options.threads);
  const std::optional<gl::DeviceInfo> gpu = select_gpu(options);
  if (options.command.empty()) {
    const bool count_given = std::ranges::count(options.overrides, "particles", &Override::key) > 0;
    return app::run_window(
        {open_scene(options), count_given, options.width, options.height, options.size_given, gpu});
  }
  const std::map<std::string, decltype(&run)> commands = {
      {"presets", presets},
      {"keys", keys},
      {"info", info},
      {"run", run},
      {"bench", bench},
      {"forces", forces},
      {"render", io::ending_of(options.output) == ".fits" ? render_maps : render},
      {"observe", observe},
      {"convert", convert},
      {"devices", devices}};
  Json json;
  std::string text;
  (commands.contains(options.command) ? commands.at(options.command) : measure)(options, json, text);
  json["warnings"] = warnings_said();
  print_report(options.json ? json.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n" : text);
}

}  // namespace

int execute(int argc, const char* const* argv) {
  const auto fail = [](const char* message, int status) {
    std::fprintf(stderr, "error: %s\n", message);
    return status;
  };
  if (io::Hdf5Trials::serve({argv, argv + argc})) return 0;
  platform::survive_file_size_limit();
  platform::survive_closed_streams();
  try {
    if (const auto options = parse_options(argc, argv)) dispatch(*options);
    return 0;
  } catch (const InputError& error) {
    return fail(error.what(), 2);
  } catch (const std::exception& error) {
    return fail(message_of(error), 1);
  }
}

}  // namespace sombrero::cli
