#include "io/hdf5/hdf5_trial.h"

#include <atomic>
#include <cstdio>
#include <thread>

#include "io/crash_guard.h"
#include "io/hdf5/hdf5_snapshot.h"
#include "platform/processes.h"
#include "sombrero/core/errors.h"
#include "sombrero/core/progress.h"

namespace sombrero::io {
namespace {

constexpr std::string_view kTryHeader = "--try-hdf5-header";
constexpr std::string_view kTryWhole = "--try-hdf5";
constexpr std::string_view kRefused = "refused: ";

std::atomic<const Hdf5Trials::Rules*> trial_rules = nullptr;

/// The size of the file and its other parts, which are named alike: snap.0.hdf5, snap.1.hdf5...
double megabytes_of_snapshot(const Path& path) {
  const std::string name = path.filename().string();
  const std::string stem = name.substr(0, name.find('.')) + '.';
  double bytes = 0;
  std::error_code unreadable;
  for (const auto& entry :
       std::filesystem::directory_iterator(path.has_parent_path() ? path.parent_path() : ".", unreadable)) {
    if (!(entry.path().filename().string() + '.').starts_with(stem)) continue;
    const std::uintmax_t size = entry.file_size(unreadable);
    if (!unreadable) bytes += static_cast<double>(size);
  }
  return bytes / 1e6;
}

}  // namespace

Hdf5Trials::Hdf5Trials(Rules rules) : rules_(std::move(rules)) { trial_rules = &rules_; }

Hdf5Trials::~Hdf5Trials() { trial_rules = nullptr; }

void Hdf5Trials::require_safe(const Path& path, Extent extent) {
  const Rules* const rules = trial_rules;
  if (rules == nullptr) return;
  const bool is_whole = extent == Extent::whole;
  platform::ChildProcess trial(
      {rules->program, std::string(is_whole ? kTryWhole : kTryHeader), path.string()});
  if (!trial.is_started())
    throw Failure("{}: it was not opened, since the process that checks HDF5 files could not be started",
                  path.string());
  const double allowed = rules->patience + (is_whole ? megabytes_of_snapshot(path) : 0);
  for (const Stopwatch watch; !trial.has_ended(); std::this_thread::sleep_for(std::chrono::milliseconds(2))) {
    if (rules->while_waiting) rules->while_waiting();
    if (watch.seconds() > allowed)
      throw InputError("{}: it seems damaged: the HDF5 library had not read it after {:.0f} s", path.string(),
                       allowed);
  }
  if (!trial.wait())
    throw InputError("{}: it seems damaged: reading it crashed the HDF5 library", path.string());
  // Never read a rejected file again here, since the library may have corrupted memory before it failed.
  const std::string output = trial.output(8192);
  if (const std::size_t at = output.find(kRefused); at != std::string::npos)
    throw InputError("{}", output.substr(at + kRefused.size()));
}

bool Hdf5Trials::serve(const std::vector<std::string_view>& arguments) {
  if (arguments.size() != 3 || (arguments[1] != kTryHeader && arguments[1] != kTryWhole)) return false;
  platform::end_with_parent();
  const CrashGuard without_a_core_dump("");
  try {
    const InputFile file{Path(arguments[2])};
    if (arguments[1] == kTryWhole) {
      read_hdf5(file);
    } else {
      hdf5_part_count(file);
    }
  } catch (const std::exception& error) {
    std::fputs(fmt::format("{}{}", kRefused, message_of(error)).c_str(), stdout);
  }
  return true;
}

}  // namespace sombrero::io
