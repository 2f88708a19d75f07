#include "cli/resume_command.h"

#include <fmt/format.h>

#include <algorithm>

namespace sombrero::cli {
namespace {

std::string shell_word(std::string_view text) {
  const auto is_plain = [](char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') ||
           std::string_view("+-./_").find(c) != std::string_view::npos;
  };
  if (!text.empty() && std::ranges::all_of(text, is_plain)) return std::string(text);
  std::string word = "'";
  for (const char c : text) word += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return word + "'";
}

/// So that no name reads as an option.
std::string file_word(const std::string& path) {
  return shell_word(path.starts_with('-') ? "./" + path : path);
}

}  // namespace

std::string resume_command(const Options& options, const io::Path& saved_run, const OutputSettings& outputs) {
  std::string command = fmt::format("{} run {}", file_word(options.program), file_word(saved_run.string()));
  const auto add = [&](std::string_view option, const auto& value) {
    if (value) command += fmt::format(" {} {}", option, shell_word(fmt::format("{}", *value)));
  };
  const auto add_file = [&](std::string_view option, const io::Path& path) {
    if (!path.empty()) command += fmt::format(" {} {}", option, file_word(path.string()));
  };
  add("--steps", options.steps);
  add("--until", options.until);
  add("--until-redshift", options.until_redshift);
  add_file("--output", outputs.output);
  add_file("--checkpoint", outputs.checkpoint);
  add("--checkpoint-every", outputs.checkpoint_every);
  add("--checkpoint-seconds", outputs.checkpoint_seconds);
  add_file("--snapshots", outputs.snapshots);
  add("--snapshot-every", outputs.snapshot_every);
  add("--snapshot-interval", outputs.snapshot_interval);
  add_file("--log", outputs.log);
  add("--log-every", outputs.log_every);
  if (!outputs.stars_together) command += " --separate-stars";
  add("--threads", options.threads);
  add("--gpu", options.gpu);
  return command;
}

}  // namespace sombrero::cli
