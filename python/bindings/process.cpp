// Cooperation with the Python interpreter: threads, signals and forks.

#include <omp.h>

#include "compute/gl/context.h"
#include "io/hdf5/hdf5_trial.h"
#include "platform/big_vector.h"
#include "platform/display.h"
#include "support.h"

namespace sombrero::python {
namespace {

std::atomic<int> requested_threads = 0;  // 0 leaves it to OpenMP
std::atomic<std::uint64_t> main_thread = 0;
thread_local std::vector<std::pair<std::string, std::string>> messages;
thread_local Stopwatch since_signal_check;

/// Checks for signals at most once per interval. A shorter call leaves them to Python, whose handlers can
/// then use the simulation.
void check_signals() {
  constexpr double kInterval = 0.25;  // seconds
  if (since_signal_check.seconds() < kInterval || PyThread_get_thread_ident() != main_thread) return;
  since_signal_check = {};
  const nb::gil_scoped_acquire gil;
  if (PyErr_CheckSignals() != 0) throw nb::python_error();
}

void start(const nb::bytes& trial_program, std::uint64_t thread) {
  main_thread = thread;
  static const io::Hdf5Trials trials({to_path(trial_program), check_signals});
  keep_freed_memory(
      std::min<std::size_t>(usable_memory() / 32, 160 << 20));  // enough for gravity() of 1M particles
  if (!platform::may_have_graphics_card()) gl::stop_searching();
}

std::vector<std::pair<std::string, nb::str>> take_messages() {
  std::vector<std::pair<std::string, nb::str>> taken;
  for (const auto& [kind, message] : std::exchange(messages, {})) taken.emplace_back(kind, to_text(message));
  return taken;
}

}  // namespace

nb::str to_text(std::string_view text) {
  return nb::steal<nb::str>(PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "backslashreplace"));
}

void say(std::string_view kind, std::string_view message) { messages.emplace_back(kind, message); }

GilRelease::GilRelease() : progress_(check_signals) {
  since_signal_check = {};
  // OpenMP's thread count is a setting of each calling thread.
  if (requested_threads > 0) omp_set_num_threads(requested_threads);
}

void bind_process(nb::module_& module) {
  module.def("start", start);
  module.def("take_messages", take_messages);
  module.def("set_threads", [](int count) { requested_threads = count; });
  module.def("threads",
             [] { return requested_threads > 0 ? requested_threads.load() : omp_get_max_threads(); });
  // A forked child has none of its parent's threads, and GCC's OpenMP would wait for them forever.
  module.def("before_fork", [] { omp_pause_resource_all(omp_pause_soft); });
  module.def("after_fork", [] {
    main_thread = PyThread_get_thread_ident();
    gl::after_fork_in_child();
  });
  module.def("select_gpu",
             [](const std::string& wanted) { return to_text(gl::select_device(wanted).renderer); });
}

}  // namespace sombrero::python
