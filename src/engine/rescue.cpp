#include "engine/rescue.h"

#include <array>

#include "io/scene/user_files.h"
#include "platform/text.h"
#include "platform/user_folders.h"
#include "sombrero/core/errors.h"
#include "sombrero/engine/saving.h"

namespace sombrero {

io::Path save_elsewhere(const io::Path& scene, const std::function<void(const io::Path&)>& save) {
  constexpr std::size_t kLongestStem = 200;
  const std::string name = cut_short(scene.stem().string(), kLongestStem) + "-interrupted.hdf5";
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
      save(path);
      return path;
    } catch (const GpuFailure&) {
      throw;
    } catch (const std::runtime_error& error) {
      if (first_failure.empty()) first_failure = error.what();
    }
  }
  throw Failure("The run could not be saved anywhere else: {}", first_failure);
}

std::string rescue_run(const std::exception& failure, const io::Path& scene, Simulation& simulation,
                       const View& view) {
  const io::Path saved =
      save_elsewhere(scene, [&](const io::Path& path) { save_run(path, simulation, view); });
  return fmt::format("{}. The last good state is in {}", failure.what(), saved.string());
}

}  // namespace sombrero
