#include "compute/gl/context.h"

#include <GL/glew.h>

#include <algorithm>
#include <atomic>
#include <mutex>
#include <thread>

#include "compute/gl/headless.h"
#include "sombrero/core/errors.h"

namespace sombrero::gl {
namespace {

thread_local std::optional<DeviceInfo> current_device;
thread_local bool context_is_lost = false;  // remembered, since the driver reports it only until it recovers
std::atomic<bool> may_load_drivers = true, has_loaded_drivers = false, has_inherited_drivers = false;
std::atomic<int> error_count = 0;
std::mutex messages_mutex;  // the driver may call from a thread of its own
std::string last_error_message;
std::vector<std::string> performance_warnings;

const std::thread::id kFirstThread = std::this_thread::get_id();

/// Destroys a thread's headless context, and all that it holds, when the thread ends. The first thread's is
/// kept for static objects, and a forked child must not call its parent's driver.
struct ThreadContext {
  ThreadContext() : context() {}
  ~ThreadContext() {
    if (std::this_thread::get_id() != kFirstThread && !has_inherited_drivers) std::destroy_at(&context);
  }
  union {  // so that it is not destroyed implicitly
    OwnedContext context;
  };
};

void GLAPIENTRY on_driver_message(GLenum /*source*/, GLenum type, GLuint /*id*/, GLenum /*severity*/,
                                  GLsizei /*length*/, const GLchar* message, const void* /*user*/) {
  constexpr std::size_t kMaxWarnings = 8;
  const std::scoped_lock lock(messages_mutex);
  if (type == GL_DEBUG_TYPE_PERFORMANCE && performance_warnings.size() < kMaxWarnings &&
      std::ranges::count(performance_warnings, message) == 0)
    performance_warnings.emplace_back(message);
  if (type != GL_DEBUG_TYPE_ERROR && type != GL_DEBUG_TYPE_UNDEFINED_BEHAVIOR) return;
  ++error_count;
  last_error_message = message;
  fmt::print(stderr, "OpenGL error: {}\n", message);
}

void load_functions() {
  static std::once_flag loaded;
  std::call_once(loaded, [] {
    glewExperimental = GL_TRUE;
    // GLEW loads OpenGL first. It then fails, harmlessly, if it was built for GLX and this is EGL or the
    // reverse.
    const GLenum status = glewInit();
    if (status != GLEW_OK && glGenSamplers == nullptr) {
      throw Failure("OpenGL could not be loaded: {}",
                    reinterpret_cast<const char*>(glewGetErrorString(status)));
    }
  });
}

std::size_t limit_of(GLenum name) {
  GLint64 value = 0;
  glGetInteger64v(name, &value);
  return static_cast<std::size_t>(value);
}

/// Both extensions count in KiB.
std::size_t video_memory() {
  std::array<GLint, 4> values{};
  if (GLEW_NVX_gpu_memory_info) {
    glGetIntegerv(GL_GPU_MEMORY_INFO_TOTAL_AVAILABLE_MEMORY_NVX, values.data());
  } else if (GLEW_ATI_meminfo) {
    glGetIntegerv(GL_VBO_FREE_MEMORY_ATI, values.data());  // the card's own is first, and the shared third
  }
  const std::int64_t kibibytes = std::int64_t{values[0]} + values[2];
  return kibibytes > 0 ? static_cast<std::size_t>(kibibytes) << 10 : SIZE_MAX;
}

}  // namespace

void adopt_current_context() {
  DeviceInfo device = name_current_device();
  if (!device.can_draw()) throw Failure("OpenGL 3.3 is needed, and the driver offers {}", device.version);
  load_functions();
  glGetError();  // clears any error left by GLEW's probing
  if (device.is_usable || GLEW_KHR_debug) {
    glEnable(GL_DEBUG_OUTPUT);
    glDebugMessageCallback(on_driver_message, nullptr);
  }
  if (device.is_usable) {
    device.has_float_atomics = GLEW_NV_shader_atomic_float;
    device.largest_block = limit_of(GL_MAX_SHADER_STORAGE_BLOCK_SIZE);
  }
  device.max_texels = std::min<std::size_t>(limit_of(GL_MAX_TEXTURE_BUFFER_SIZE), INT32_MAX);
  glGetIntegerv(GL_MAX_TEXTURE_SIZE, &device.largest_texture);
  device.memory = video_memory();
  current_device = device;
  context_is_lost = false;
}

const DeviceInfo& require_device() {
  if (has_inherited_drivers) {
    throw Failure(
        "OpenGL cannot be used in a process that was forked from one that had used it; start workers by "
        "spawn, or use the CPU and draw in the parent");
  }
  if (!current_device) {
    has_loaded_drivers = true;
    thread_local ThreadContext own;
    own.context = nullptr;  // of an earlier attempt
    own.context = open_headless_context();
    adopt_current_context();
  }
  return *current_device;
}

const DeviceInfo* find_device() {
  try {
    if (context_is_lost || !(may_load_drivers || current_device)) return nullptr;
    const DeviceInfo& device = require_device();
    return device.is_usable ? &device : nullptr;
  } catch (const Failure&) {
    return nullptr;
  }
}

void stop_searching() { may_load_drivers = false; }

void after_fork_in_child() { has_inherited_drivers = has_loaded_drivers.load(); }

void require_health(unsigned known_error) {
  const GLenum error = known_error != GL_NO_ERROR ? known_error : glGetError();
  context_is_lost = context_is_lost || error == GL_CONTEXT_LOST ||
                    (GLEW_ARB_robustness && glGetGraphicsResetStatusARB() != GL_NO_ERROR);
  if (context_is_lost) throw GpuFailure("the GPU was reset or removed, and lost what it held");
  if (error == GL_OUT_OF_MEMORY)
    throw GpuFailure("the GPU ran out of memory; use fewer particles or the CPU");
  if (error == GL_NO_ERROR) return;
  const std::scoped_lock lock(messages_mutex);
  throw GpuFailure("the GPU's driver reported OpenGL error {:#x}{}{}", error,
                   last_error_message.empty() ? "" : ": ", last_error_message);
}

int reported_errors() { return error_count; }

std::vector<std::string> driver_performance_warnings() {
  const std::scoped_lock lock(messages_mutex);
  return performance_warnings;
}

}  // namespace sombrero::gl
