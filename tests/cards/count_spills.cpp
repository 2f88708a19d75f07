// Usage: sombrero-count-spills CARD SHADER.comp...
// Compiles complete compute shaders with Mesa's compiler for a card that stub_kernel.h names, and prints each
// one's statistics. Exits with 1 if any spills registers, or if the compiler does not say.

#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/glcorearb.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <span>
#include <sstream>
#include <vector>

#include "cards/stub_kernel.h"

namespace {

/// One for each SIMD width that the shader was compiled for.
struct Statistics {
  std::string text;
  int spills;
};
std::vector<Statistics> reported;

/// The number that follows a label, or 0 if the label is missing.
int number_after(const std::string& text, std::string_view label) {
  const std::size_t found = text.find(label);
  return found == std::string::npos ? 0 : std::stoi(text.substr(found + label.size()));
}

// Scratch memory on AMD holds spilled vector registers, and arrays that could not be kept in registers.
void APIENTRY on_message(GLenum /*source*/, GLenum /*type*/, GLuint /*id*/, GLenum /*severity*/,
                         GLsizei /*length*/, const GLchar* message, const void* /*user*/) {
  const std::string text = message;
  if (const std::size_t end = text.find(" spills:fills"); end != std::string::npos)
    reported.push_back({text.substr(0, end) + " spills:fills", number_after(text, "cycles, ")});
  if (text.starts_with("Shader Stats: ")) {
    reported.push_back({text.substr(0, text.find(" PrivMem")), number_after(text, "Spilled SGPRs: ") +
                                                                   number_after(text, "Spilled VGPRs: ") +
                                                                   number_after(text, "Scratch: ")});
  }
}

bool open_context() {
  setenv("MESA_SHADER_CACHE_DISABLE", "true", 1);  // a cached shader has no statistics
  setenv("GALLIUM_THREAD", "0", 1);                // nor does a driver that has a thread of its own
  unsetenv("LIBGL_ALWAYS_SOFTWARE");
  EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr);
  if (eglInitialize(display, nullptr, nullptr) == EGL_FALSE) return false;
  eglBindAPI(EGL_OPENGL_API);
  const std::array<EGLint, 7> attributes = {EGL_CONTEXT_MAJOR_VERSION,
                                            4,
                                            EGL_CONTEXT_MINOR_VERSION,
                                            3,
                                            EGL_CONTEXT_OPENGL_DEBUG,
                                            EGL_TRUE,
                                            EGL_NONE};
  EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes.data());
  if (context == EGL_NO_CONTEXT || eglMakeCurrent(display, nullptr, nullptr, context) == EGL_FALSE)
    return false;
  glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
  glDebugMessageControl(GL_DONT_CARE, GL_DONT_CARE, GL_DONT_CARE, 0, nullptr, GL_TRUE);
  glDebugMessageCallback(on_message, nullptr);
  return true;
}

bool compiles_without_spills(const char* card, const std::filesystem::path& file) {
  std::ostringstream source;
  source << std::ifstream(file).rdbuf();
  const std::string text = source.str();
  const char* const characters = text.c_str();
  reported.clear();
  const GLuint program = glCreateShaderProgramv(GL_COMPUTE_SHADER, 1, &characters);
  if (reported.empty()) {
    std::array<char, 4096> log{};
    glGetProgramInfoLog(program, log.size(), nullptr, log.data());
    reported.push_back({std::string("no statistics. ") + log.data(), 1});
  }
  glDeleteProgram(program);
  bool is_clean = true;
  for (const auto& [statistics, spills] : reported) {
    std::printf("%s %s %s: %s\n", spills > 0 ? "FAILED" : "ok", card, file.filename().c_str(),
                statistics.c_str());
    is_clean = is_clean && spills == 0;
  }
  return is_clean;
}

}  // namespace

int main(int argc, char** argv) try {
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  if (argc < 2 || !stub_kernel::insert_card(argv[1]) || !open_context()) {
    std::puts("FAILED to start Mesa's driver for that card");
    return 2;
  }
  bool is_clean = true;
  for (const char* file : std::span(argv, argc).subspan(2))
    is_clean = compiles_without_spills(argv[1], file) && is_clean;
  std::_Exit(is_clean ? 0 : 1);  // the drivers' threads are still running
} catch (const std::exception& error) {
  std::printf("FAILED: %s\n", error.what());
  return 2;
}
