#include "app/recovery.h"

#include "engine/recorded_run.h"
#include "io/scene/user_files.h"
#include "platform/processes.h"
#include "platform/user_folders.h"

namespace sombrero::app {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kPrefix = "unsaved-";

io::Path lock_path(io::Path run) { return run.replace_extension(".lock"); }

io::Path name_path(io::Path run) { return run.replace_extension(".name"); }

void remove_copy(const io::Path& run) {
  std::error_code gone;
  fs::remove(run, gone);
  fs::remove(name_path(run), gone);
}

/// Returns false if a living window holds it.
bool clear_stale_lock(const io::Path& run) {
  const platform::FileLock lock(lock_path(run));
  std::error_code gone;
  if (lock.is_held()) fs::remove(lock_path(run), gone);
  return lock.is_held();
}

std::optional<io::Path> latest_orphan() {
  std::optional<io::Path> latest;
  std::error_code error;
  for (const auto& entry : fs::directory_iterator(io::state_folder(), error)) {
    const io::Path run = io::Path(entry.path()).replace_extension(".hdf5");
    if (!run.filename().string().starts_with(kPrefix) || !clear_stale_lock(run)) continue;
    io::remove_abandoned_drafts(run);
    if (fs::exists(run, error) &&
        (!latest || fs::last_write_time(run, error) > fs::last_write_time(*latest, error)))
      latest = run;
  }
  return latest;
}

}  // namespace

Recovery::Recovery(Runner& runner)
    : runner_(runner),
      path_(io::unused_path(io::state_folder() / fmt::format("{}{}.hdf5", kPrefix, platform::process_id()))) {
  find_orphan();
  platform::create_private_folders(path_.parent_path());
  lock_.emplace(lock_path(path_));
}

Recovery::~Recovery() {
  std::error_code gone;
  fs::remove(lock_path(path_), gone);
}

void Recovery::find_orphan() {
  orphan_ = latest_orphan();
  std::error_code missing;
  orphan_name_.clear();
  if (orphan_ && fs::exists(name_path(*orphan_), missing))
    runner_.attempt([&] { orphan_name_ = io::read_file(name_path(*orphan_)); });
}

void Recovery::autosave(const Status& status, const View& view) {
  constexpr double kShareOfTime = 0.03;
  const double interval = std::max(status.playing ? 30.0 : 3.0, *cost_ / kShareOfTime);
  if (!status.caught_up || status.playing_back || since_saving_.seconds() < interval ||
      saved_positions_.lock() == status.subject.positions)
    return;
  saved_positions_ = status.subject.positions;
  save_now(view);
}

void Recovery::save_now(const View& view) {
  since_saving_ = {};
  runner_.post(
      [path = path_, view, cost = cost_](studio::Session& session, Progress&) {
        const Stopwatch watch;
        *cost = 60;  // stays if it fails, so that a full disk is not reported again for half an hour
        try {
          session.simulation().files().add(path);  // the copy is of whichever run is open now
          session.save(path, view);
          io::write_file(name_path(path), session.input().name);
        } catch (const GpuFailure& failure) {
          *cost = 0;
          throw GpuFailure("{}: {}", kNoCopy, failure.what());
        } catch (const std::exception& error) {
          throw Failure("{}: {}", kNoCopy, message_of(error));
        }
        *cost = watch.seconds();
      },
      false);
}

void Recovery::forget() const { remove_copy(path_); }

io::Path Recovery::adopt_orphan() {
  const io::Path orphan = std::exchange(orphan_, std::nullopt).value_or("");
  io::Path adopted = io::state_folder() / "recovered.hdf5";
  fs::rename(orphan, adopted);
  remove_copy(orphan);
  return adopted;
}

void Recovery::discard_orphan() {
  if (orphan_) remove_copy(*orphan_);
  find_orphan();
}

}  // namespace sombrero::app
