// The program exports these functions, so Mesa and libdrm call them in place of libdrm's and the C library's.
// The card's device file is /dev/zero: each mapping of a buffer then gives fresh memory.

#include "cards/stub_kernel.h"

#include <amdgpu_drm.h>
#include <i915_drm.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <xf86drm.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <string>

namespace stub_kernel {
namespace {

constexpr std::uint16_t kIntel = 0x8086, kAmd = 0x1002;

struct Card {
  std::string_view name;
  std::uint16_t vendor, device;
  std::uint32_t family = 0, revision = 0, graphics_version = 0;  // by which Mesa identifies AMD's chips
};

constexpr std::array<Card, 4> kCards = {{{"tiger-lake", kIntel, 0x9a49},
                                         {"skylake", kIntel, 0x1912},
                                         {"navi-21", kAmd, 0x73bf, AMDGPU_FAMILY_NV, 0x28, 10},
                                         {"vega-10", kAmd, 0x687f, AMDGPU_FAMILY_AI, 0x01, 9}}};

Card card;
std::atomic<std::uint32_t> last_handle = 0;

drmDevice* device() {
  static std::string file = "/dev/zero";
  static std::array<char*, DRM_NODE_MAX> nodes = {file.data(), file.data(), file.data()};
  static drmPciBusInfo bus{};
  static drmPciDeviceInfo identity{.vendor_id = card.vendor, .device_id = card.device};
  static drmDevice only{
      nodes.data(), 1 << DRM_NODE_PRIMARY | 1 << DRM_NODE_RENDER, DRM_BUS_PCI, {&bus}, {&identity}};
  return &only;
}

template <class T>
T& as(void* argument) {
  return *static_cast<T*>(argument);
}

/// The caller asks twice: first for the lengths of the strings, and then for their text.
void describe_driver(drm_version& version) {
  const std::string_view name = card.vendor == kIntel ? "i915" : "amdgpu";
  version.version_major = 3;
  version.version_minor = 49;
  version.name_len = version.date_len = version.desc_len = name.size();
  for (char* const text : {version.name, version.date, version.desc}) {
    if (text != nullptr) std::ranges::copy(name, text);
  }
}

/// Returns false to refuse the request. One that is not listed succeeds, and does nothing.
bool answer_as_intel(unsigned command, void* argument) {
  if (command == DRM_I915_GETPARAM) {
    const auto& query = as<drm_i915_getparam>(argument);
    constexpr int kHasAll = 4;  // true for a feature, and recent enough for a version
    *query.value = query.param == I915_PARAM_CHIPSET_ID ? card.device : kHasAll;
  }
  if (command == DRM_I915_GEM_CREATE) as<drm_i915_gem_create>(argument).handle = ++last_handle;
  if (command == DRM_I915_GEM_CONTEXT_CREATE)
    as<drm_i915_gem_context_create>(argument).ctx_id = ++last_handle;
  return command != DRM_I915_QUERY;
}

void describe_amd_card(const drm_amdgpu_info& query) {
  void* const answer = reinterpret_cast<void*>(query.return_pointer);  // NOLINT(performance-no-int-to-ptr)
  std::memset(answer, 0, query.return_size);
  const auto reply = [&](const auto& value) {
    std::memcpy(answer, &value, std::min<std::size_t>(sizeof(value), query.return_size));
  };
  if (query.query == AMDGPU_INFO_ACCEL_WORKING) reply(1);
  if (query.query == AMDGPU_INFO_HW_IP_INFO && query.query_hw_ip.type <= AMDGPU_HW_IP_COMPUTE)
    reply(drm_amdgpu_info_hw_ip{card.graphics_version, card.graphics_version == 10 ? 3U : 0U, 0, 32, 32, 1});
  if (query.query == AMDGPU_INFO_MEMORY) {
    constexpr std::uint64_t kBytes = 4ULL << 30;
    constexpr drm_amdgpu_heap_info kHeap{kBytes, kBytes, 0, kBytes};
    reply(drm_amdgpu_memory_info{kHeap, kHeap, kHeap});
  }
  if (query.query == AMDGPU_INFO_DEV_INFO) {
    reply(drm_amdgpu_info_device{.device_id = card.device,
                                 .external_rev = card.revision,
                                 .family = card.family,
                                 .num_shader_engines = 1,
                                 .num_shader_arrays_per_engine = 1,
                                 .gpu_counter_freq = 100'000,
                                 .cu_bitmap = {{0xFF}},
                                 .enabled_rb_pipes_mask = 1,
                                 .num_rb_pipes = 1,
                                 .virtual_address_offset = 1 << 21,
                                 .virtual_address_max = 1ULL << 47,
                                 .virtual_address_alignment = 4096,
                                 .pte_fragment_size = 1 << 21,
                                 .gart_page_size = 4096,
                                 .num_tcc_blocks = 4,
                                 .high_va_offset = 0xFFFF'8000'0000'0000,
                                 .high_va_max = 0xFFFF'FFFF'FFE0'0000});
  }
}

bool answer_as_amd(unsigned command, void* argument) {
  if (command == DRM_AMDGPU_INFO) describe_amd_card(as<drm_amdgpu_info>(argument));
  if (command == DRM_AMDGPU_GEM_CREATE) as<drm_amdgpu_gem_create>(argument).out.handle = ++last_handle;
  if (command == DRM_AMDGPU_GEM_MMAP) as<drm_amdgpu_gem_mmap>(argument).out.addr_ptr = 0;
  return true;
}

bool answer(unsigned long request, void* argument) {
  if (request == DRM_IOCTL_VERSION) describe_driver(as<drm_version>(argument));
  if (request == DRM_IOCTL_GET_CLIENT) as<drm_client>(argument).auth = 1;
  if (request == DRM_IOCTL_SYNCOBJ_CREATE) as<drm_syncobj_create>(argument).handle = ++last_handle;
  const unsigned number = _IOC_NR(request);
  if (number < DRM_COMMAND_BASE || number >= DRM_COMMAND_END) return true;
  return (card.vendor == kIntel ? answer_as_intel : answer_as_amd)(number - DRM_COMMAND_BASE, argument);
}

}  // namespace

bool insert_card(std::string_view name) {
  const auto* const found = std::ranges::find(kCards, name, &Card::name);
  if (found == kCards.end()) return false;
  card = *found;
  setenv("INTEL_NO_HW", "1", 1);  // Intel's driver then takes the chip's description from its own tables
  return true;
}

}  // namespace stub_kernel

// NOLINTBEGIN(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
extern "C" {

int drmGetDevices2(std::uint32_t /*flags*/, drmDevicePtr* devices, int capacity) {
  if (capacity > 0) devices[0] = stub_kernel::device();
  return 1;
}

int drmGetDevice2(int /*file*/, std::uint32_t /*flags*/, drmDevicePtr* device) {
  *device = stub_kernel::device();
  return 0;
}

void drmFreeDevice(drmDevicePtr* /*device*/) {}

void drmFreeDevices(drmDevicePtr* /*devices*/, int /*count*/) {}

int drmIoctl(int /*file*/, unsigned long request, void* argument) {
  if (stub_kernel::answer(request, argument)) return 0;
  errno = EINVAL;
  return -1;
}

// Intel's driver calls ioctl() itself. The label keeps this apart from the C library's variadic declaration.
int intercept_ioctl(int file, unsigned long request, void* argument) __asm__("ioctl");
int intercept_ioctl(int file, unsigned long request, void* argument) {
  if (_IOC_TYPE(request) == DRM_IOCTL_BASE) return drmIoctl(file, request, argument);
  return static_cast<int>(syscall(SYS_ioctl, file, request, argument));
}
}
// NOLINTEND(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
