#include "cli/safekeeping/output_lock.h"

#include "cli/safekeeping/lineage.h"
#include "io/links.h"
#include "sombrero/core/errors.h"

namespace sombrero::cli {

OutputLock::OutputLock(const io::Path& output, std::string_view what) {
  constexpr std::size_t kLongestName = 200;
  if (platform::is_stream(output)) return;
  path_ = io::resolved(output);
  std::string name = path_.filename().string();
  if (name.size() > kLongestName) name = fmt::format("{:x}", fingerprint_of_text(name));
  path_.replace_filename(fmt::format(".{}.lock", name));
  lock_ = std::make_unique<platform::FileLock>(path_);
  if (lock_->is_held_by_another())
    throw InputError("{} is in use by another run; wait for that to end, or choose another name", what);
}

OutputLock::~OutputLock() {
  std::error_code gone;
  if (lock_) std::filesystem::remove(path_, gone);
}

}  // namespace sombrero::cli
