#include "io/safekeeping/output_lock.h"

#include <map>
#include <mutex>
#include <thread>

#include "io/links.h"
#include "io/safekeeping/fingerprint.h"
#include "io/safekeeping/snapshot_names.h"
#include "platform/files.h"
#include "sombrero/core/errors.h"

namespace sombrero::io {
namespace {

constexpr std::string_view kLockEnding = ".lock";

Path lock_file_of(const Path& output) {
  constexpr std::size_t kLongestName = 200;
  Path path = resolved(output);
  std::string name = path.filename().string();
  if (name.size() > kLongestName) name = fmt::format("{:x}", fingerprint_of_text(name));
  return path.replace_filename(fmt::format(".{}{}", name, kLockEnding));
}

Path lock_file_of_series(const Path& base) {
  return lock_file_of(base.parent_path() / (base.stem().string() + "_NNN" + base.extension().string()));
}

[[noreturn]] void refuse_locked(const Path& output, std::string_view option) {
  throw InputError("{}{}{} is in use by another run; wait for that to end, or choose another name", option,
                   option.empty() ? "" : " ", output.string());
}

}  // namespace

struct OutputLock::Held {
  Path path;
  platform::FileLock lock{path};
  bool is_sealed = false;

  ~Held() {
    if (std::error_code gone; !lock.is_held_by_another()) std::filesystem::remove(path, gone);
  }
};

namespace {

/// Null if another has it. Other threads meet a lock as other processes do.
std::shared_ptr<OutputLock::Held> take_lock(const Path& lock_file) {
  // Not thread_local, since MinGW frees those before it runs their destructors.
  static std::map<std::pair<std::thread::id, Path>, std::weak_ptr<OutputLock::Held>> locks;
  static std::mutex mutex;
  const std::scoped_lock guard(mutex);
  std::erase_if(locks, [](const auto& entry) { return entry.second.expired(); });
  std::weak_ptr<OutputLock::Held>& own = locks[{std::this_thread::get_id(), lock_file}];
  if (const std::shared_ptr<OutputLock::Held> held = own.lock()) return held->is_sealed ? nullptr : held;
  std::shared_ptr<OutputLock::Held> held(new OutputLock::Held{lock_file});
  if (held->lock.is_held_by_another()) return nullptr;
  own = held;
  return held;
}

bool is_locked(const Path& lock_file) {
  std::error_code missing;
  return std::filesystem::exists(lock_file, missing) && !take_lock(lock_file);
}

}  // namespace

OutputLock::OutputLock(const Path& output, std::string_view option) {
  if (platform::is_stream(output)) return;
  held_ = take_lock(lock_file_of(output));
  if (!held_) refuse_locked(output, option);
  require_unlocked(output, option);  // for its series
}

OutputLock OutputLock::of_series(const Path& base, std::string_view option) {
  OutputLock series;
  series.held_ = take_lock(lock_file_of_series(base));
  if (!series.held_) refuse_locked(base, option);
  // One of its snapshots may be another run's checkpoint, output or log.
  std::error_code unreadable;
  for (const auto& entry : std::filesystem::directory_iterator(base.parent_path() / ".", unreadable)) {
    if (entry.path().extension() != kLockEnding) continue;
    const Path output = base.parent_path() / entry.path().stem().string().substr(1);
    if (snapshot_number(output, base)) require_unlocked(output, option);
  }
  return series;
}

void OutputLock::seal() {
  if (held_) held_->is_sealed = true;
}

void require_unlocked(const Path& output, std::string_view option) {
  const Path base = series_base_of(resolved(output));
  if (is_locked(lock_file_of(output)) || (!base.empty() && is_locked(lock_file_of_series(base))))
    refuse_locked(output, option);
}

void require_not_input(const std::vector<Path>& inputs, const Path& output, std::string_view option) {
  std::error_code missing;
  for (const Path& input : inputs) {
    if (std::filesystem::equivalent(output, input, missing))
      throw InputError("{} {} would replace the input; choose another name", option, output.string());
  }
}

OutputLock reserve_output(const Path& output, const std::vector<Path>& inputs, std::string_view option) {
  require_not_input(inputs, output, option);
  OutputLock lock(output, option);
  remove_abandoned_drafts(output);
  if (std::error_code missing; !std::filesystem::is_fifo(output, missing)) const OutputFile trial(output);
  return lock;
}

}  // namespace sombrero::io
