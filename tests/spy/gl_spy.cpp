#include "spy/gl_spy.h"

#include <GL/glcorearb.h>
#include <dlfcn.h>

#include <atomic>
#include <cstdlib>
#include <span>
#include <string>
#include <utility>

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

std::atomic<std::size_t> dispatches, bytes_read, allocations, finishes;
thread_local bool has_dispatched = false;
thread_local GLenum raised_error = GL_NO_ERROR;

bool is_fault_active(std::string_view kind, std::size_t count = dispatches) {
  static const Fault kFault;
  return kFault.kind == kind && count >= kFault.start;
}

using Function = void (*)();

template <class Pointer>
Pointer next_symbol(const char* name) {
  return reinterpret_cast<Pointer>(dlsym(RTLD_NEXT, name));
}

template <class Pointer>
Pointer real(const char* name) {
  static const auto kLookUp = next_symbol<Function (*)(const char*)>("glXGetProcAddressARB");
  return reinterpret_cast<Pointer>(kLookUp(name));
}

bool allows_dispatch() {
  has_dispatched = true;
  const std::size_t count = ++dispatches;
  if (is_fault_active("error", count) && !is_fault_active("error", count - 1))
    raised_error = GL_INVALID_OPERATION;
  return !is_fault_active("drop", count);
}

void dispatch(GLuint x, GLuint y, GLuint z) {
  static const auto kReal = real<PFNGLDISPATCHCOMPUTEPROC>("glDispatchCompute");
  if (allows_dispatch()) kReal(x, y, z);
}

void dispatch_indirect(GLintptr offset) {
  static const auto kReal = real<PFNGLDISPATCHCOMPUTEINDIRECTPROC>("glDispatchComputeIndirect");
  if (allows_dispatch()) kReal(offset);
}

void allocate(GLenum target, GLsizeiptr bytes, const void* data, GLenum usage) {
  static const auto kReal = real<PFNGLBUFFERDATAPROC>("glBufferData");
  if (is_fault_active("memory", ++allocations)) {
    raised_error = GL_OUT_OF_MEMORY;
  } else {
    kReal(target, bytes, data, usage);
  }
}

void read_back(GLenum target, GLintptr offset, GLsizeiptr bytes, void* data) {
  static const auto kReal = real<PFNGLGETBUFFERSUBDATAPROC>("glGetBufferSubData");
  kReal(target, offset, bytes, data);
  bytes_read += bytes;
  if (bytes < 1024 || !is_fault_active("wrong")) return;
  for (float& value : std::span(static_cast<float*>(data), bytes / sizeof(float))) value *= 2;
}

GLenum wait_for(GLsync fence, GLbitfield flags, GLuint64 timeout) {
  static const auto kReal = real<PFNGLCLIENTWAITSYNCPROC>("glClientWaitSync");
  return is_fault_active("hang") ? GL_TIMEOUT_EXPIRED : kReal(fence, flags, timeout);
}

GLenum reset_status() {
  static const auto kReal = real<PFNGLGETGRAPHICSRESETSTATUSARBPROC>("glGetGraphicsResetStatusARB");
  return (has_dispatched && is_fault_active("reset")) || is_fault_active("reset-all")
             ? GL_UNKNOWN_CONTEXT_RESET
             : kReal();
}

}  // namespace

Counts take_counts() {
  return {dispatches.exchange(0), bytes_read.exchange(0), allocations.exchange(0), finishes.exchange(0)};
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
  return real<Function>(name);
}

GLenum glGetError() {
  static const auto kReal = real<PFNGLGETERRORPROC>("glGetError");
  return raised_error != GL_NO_ERROR ? std::exchange(raised_error, GL_NO_ERROR) : kReal();
}

const GLubyte* glGetString(GLenum name) {
  static const auto kReal = real<PFNGLGETSTRINGPROC>("glGetString");
  const char* const alias = name == GL_RENDERER ? std::getenv("GL_SPY_RENDERER") : nullptr;
  return alias != nullptr ? reinterpret_cast<const GLubyte*>(alias) : kReal(name);
}

void glFinish() {
  static const auto kReal = real<PFNGLFINISHPROC>("glFinish");
  ++finishes;
  kReal();
}
}

}  // namespace gl_spy
