#include "spy/gl_spy.h"

#include <atomic>
#include <cstdlib>
#include <map>
#include <mutex>
#include <span>
#include <string>
#include <utility>

#include "spy/driver.h"

namespace gl_spy {
namespace {

struct Fault {
  Fault() {
    const char* const given = std::getenv("GL_SPY_FAULT");
    const std::string text = given == nullptr ? ":0" : given;
    kind = text.substr(0, text.find(':'));
    start = std::strtoull(&text[kind.size() + 1], nullptr, 10);
  }
  std::string kind;
  std::size_t start;
};

std::atomic<std::size_t> dispatches, bytes_read, allocations, finishes, waits, stalls;
thread_local std::size_t own_dispatches = 0;  // never reset

/// When a fence was made, by the calls of take_counts() and by its thread's dispatches.
struct FenceAge {
  std::size_t period, dispatches;
};
std::atomic<std::size_t> period;
std::mutex fences_mutex;
std::map<GLsync, FenceAge> unawaited_fences;

constexpr GLenum kTotalMemory = 0x9048;  // GL_GPU_MEMORY_INFO_TOTAL_AVAILABLE_MEMORY_NVX, in KiB
thread_local GLenum raised_error = GL_NO_ERROR;

bool is_fault_active(std::string_view kind, std::size_t count = dispatches) {
  static const Fault kFault;
  return kFault.kind == kind && count >= kFault.start;
}

bool allows_dispatch() {
  ++own_dispatches;
  reshuffle();
  const std::size_t count = ++dispatches;
  if (is_fault_active("error", count) && !is_fault_active("error", count - 1))
    raised_error = GL_INVALID_OPERATION;
  return !is_fault_active("drop", count);
}

void dispatch(GLuint x, GLuint y, GLuint z) {
  if (allows_dispatch()) REAL(glDispatchCompute)(x, y, z);
}

void dispatch_indirect(GLintptr offset) {
  if (allows_dispatch()) REAL(glDispatchComputeIndirect)(offset);
}

void allocate(GLenum target, GLsizeiptr bytes, const void* data, GLenum usage) {
  if (is_fault_active("memory", ++allocations)) {
    raised_error = GL_OUT_OF_MEMORY;
  } else {
    REAL(glBufferData)(target, bytes, data, usage);
    if (data == nullptr) poison_buffer(target, bytes);
  }
}

void read_back(GLenum target, GLintptr offset, GLsizeiptr bytes, void* data) {
  REAL(glGetBufferSubData)(target, offset, bytes, data);
  bytes_read += bytes;
  if (bytes < 1024 || !is_fault_active("wrong")) return;
  for (float& value : std::span(static_cast<float*>(data), bytes / sizeof(float))) value *= 2;
}

GLsync make_fence(GLenum condition, GLbitfield flags) {
  GLsync fence = REAL(glFenceSync)(condition, flags);
  const std::scoped_lock lock(fences_mutex);
  unawaited_fences[fence] = {period, own_dispatches};
  return fence;
}

void count_wait(GLsync fence) {
  const std::scoped_lock lock(fences_mutex);
  const auto entry = unawaited_fences.extract(fence);
  if (entry.empty()) return;
  waits += entry.mapped().period == period ? 1 : 0;
  stalls += entry.mapped().dispatches == own_dispatches ? 1 : 0;
}

GLenum wait_for(GLsync fence, GLbitfield flags, GLuint64 timeout) {
  if (timeout > 0) count_wait(fence);
  return is_fault_active("hang") ? GL_TIMEOUT_EXPIRED : REAL(glClientWaitSync)(fence, flags, timeout);
}

GLenum reset_status() {
  return (own_dispatches > 0 && is_fault_active("reset")) || is_fault_active("reset-all")
             ? GL_UNKNOWN_CONTEXT_RESET
             : REAL(glGetGraphicsResetStatusARB)();
}

void compile(GLuint shader) {
  if (const char* const word = std::getenv("GL_SPY_REJECT")) {
    std::string text(1 << 20, '\0');
    REAL(glGetShaderSource)(shader, static_cast<GLsizei>(text.size()), nullptr, text.data());
    if (text.find(word) != std::string::npos) return;
  }
  REAL(glCompileShader)(shader);
}

// It takes the place of an extension that the program does not use.
const GLubyte* extension_name(GLenum name, GLuint index) {
  if (name != GL_EXTENSIONS || index != 0 || std::getenv("GL_SPY_MEMORY") == nullptr)
    return REAL(glGetStringi)(name, index);
  return reinterpret_cast<const GLubyte*>("GL_NVX_gpu_memory_info");
}

}  // namespace

Counts take_counts() {
  ++period;
  return {dispatches.exchange(0), bytes_read.exchange(0), allocations.exchange(0),
          finishes.exchange(0),   waits.exchange(0),      stalls.exchange(0)};
}

const char* path() {
  Dl_info library{};
  dladdr(&dispatches, &library);
  return library.dli_fname;
}

// GLEW loads the newer functions through glXGetProcAddressARB, and programs link directly to the oldest ones.
extern "C" {

Function glXGetProcAddressARB(const char* name) {
  const std::string_view wanted = name;
  if (wanted == "glDispatchCompute") return reinterpret_cast<Function>(dispatch);
  if (wanted == "glDispatchComputeIndirect") return reinterpret_cast<Function>(dispatch_indirect);
  if (wanted == "glBufferData") return reinterpret_cast<Function>(allocate);
  if (wanted == "glGetBufferSubData") return reinterpret_cast<Function>(read_back);
  if (wanted == "glClientWaitSync") return reinterpret_cast<Function>(wait_for);
  if (wanted == "glGetGraphicsResetStatusARB") return reinterpret_cast<Function>(reset_status);
  if (wanted == "glFenceSync") return reinterpret_cast<Function>(make_fence);
  if (wanted == "glCompileShader") return reinterpret_cast<Function>(compile);
  if (wanted == "glGetStringi") return reinterpret_cast<Function>(extension_name);
  const Function strict = strict_function(wanted);
  return strict != nullptr ? strict : real<Function>(name);
}

GLenum glGetError() {
  return raised_error != GL_NO_ERROR ? std::exchange(raised_error, GL_NO_ERROR) : REAL(glGetError)();
}

const GLubyte* glGetString(GLenum name) {
  const char* alias = std::getenv("GL_SPY_RENDERER");
  if (alias == nullptr) alias = pretended_renderer();
  return name == GL_RENDERER && alias != nullptr ? reinterpret_cast<const GLubyte*>(alias)
                                                 : REAL(glGetString)(name);
}

void glGetIntegerv(GLenum pname, GLint* data) {
  const char* const mebibytes = pname == kTotalMemory ? std::getenv("GL_SPY_MEMORY") : nullptr;
  if (mebibytes == nullptr) return REAL(glGetIntegerv)(pname, data);
  *data = 1024 * std::stoi(mebibytes);
}

void glFinish() {
  ++finishes;
  REAL(glFinish)();
}
}

}  // namespace gl_spy
