// Saving a Run that has to stop and has no file of its own.

#include <array>

#include "io/scene/user_files.h"
#include "platform/text.h"
#include "platform/user_folders.h"
#include "run/run.h"

namespace sombrero {

io::Path Run::save_elsewhere(const std::function<void(const io::Path&)>& write) const {
  constexpr std::size_t kMaxStemBytes = 200;
  const std::string name = cut_short(name_, kMaxStemBytes) + "-interrupted.hdf5";
  const std::array<std::function<io::Path()>, 3> folders = {
      [] { return io::Path(); },
      [] {
        platform::create_private_folders(io::state_folder());
        return io::state_folder();
      },
      [] { return std::filesystem::temp_directory_path(); }};
  std::string first_failure;
  for (const auto& folder : folders) {
    try {
      io::Path path = io::unused_path(folder() / name);
      write(path);
      return path;
    } catch (const GpuFailure&) {
      throw;
    } catch (const std::runtime_error& error) {
      if (first_failure.empty()) first_failure = error.what();
    }
  }
  throw Failure("The run could not be saved anywhere else: {}", first_failure);
}

void Run::rescue(const std::exception& failure) {
  if (dynamic_cast<const GpuFailure*>(&failure) != nullptr) recover_on_cpu();
  const io::Path saved = save_elsewhere([&](const io::Path& path) { save(path, simulation_.scene().view); });
  throw Failure("{}. The last good state is in {}", failure.what(), saved.string());
}

}  // namespace sombrero
