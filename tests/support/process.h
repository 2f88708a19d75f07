#pragma once

#include <sys/types.h>

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace sombrero::test {

/// A temporary folder that is removed with its contents.
class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  [[nodiscard]] std::string path(const std::string& name) const { return folder_ / name; }
  /// Returns the path.
  [[nodiscard]] std::string write(const std::string& name, std::string_view text) const;

 private:
  std::filesystem::path folder_;
};

struct Outcome {
  int status = -1;
  std::string out;
  std::string err;
};

/// A program started without a shell. The destructor stops it if it is still running.
class Process {
 public:
  explicit Process(const std::vector<std::string>& words);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  void signal(int number) const;
  /// Returns the program's output so far.
  [[nodiscard]] Outcome peek() const;
  Outcome wait();

 private:
  Scratch scratch_;
  pid_t id_ = 0;
};

/// The program that was built beside the tests.
std::string sombrero_path();

/// Polls for up to two minutes.
bool eventually(const std::function<bool()>& condition);

/// Environment variables that limit Mesa to this OpenGL version, "4.1" or "3.3", without later extensions.
inline std::vector<std::string> older_opengl(const std::string& version) {
  return {"MESA_GL_VERSION_OVERRIDE=" + version,
          std::string("MESA_GLSL_VERSION_OVERRIDE=") + version[0] + version[2] + '0',
          "MESA_EXTENSION_OVERRIDE=-GL_ARB_compute_shader -GL_ARB_shader_storage_buffer_object "
          "-GL_ARB_shader_image_load_store -GL_ARB_texture_storage -GL_ARB_shading_language_420pack "
          "-GL_ARB_gpu_shader5"};
}

}  // namespace sombrero::test
