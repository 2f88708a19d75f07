// Living inside an interpreter: its threads, signals and forks.

#include <omp.h>

#include "compute/gl/context.h"
#include "io/hdf5/hdf5_trial.h"
#include "platform/display.h"
#include "sombrero/core/big_vector.h"
#include "support.h"

namespace sombrero::python {
namespace {

std::atomic<int> wanted_threads = 0;  // 0 leaves it to OpenMP
std::atomic<std::uint64_t> main_thread = 0;
thread_local std::vector<std::pair<std::string, std::string>> messages;
thread_local Stopwatch since_signals;

/// Work that ends sooner leaves signals to Python, whose handlers may then use the simulation.
void listen_for_signals() {
  constexpr double kPatience = 0.25;  // seconds
  if (since_signals.seconds() < kPatience || PyThread_get_thread_ident() != main_thread) return;
  since_signals = {};
  const nb::gil_scoped_acquire held;
  if (PyErr_CheckSignals() != 0) throw nb::python_error();
}

void start(const nb::bytes& trial_program, std::uint64_t thread) {
  main_thread = thread;
  static const io::Hdf5Trials trials({to_path(trial_program), listen_for_signals});
  keep_freed_memory(
      std::min<std::size_t>(usable_memory() / 32, 160 << 20));  // as gravity() of 1M particles needs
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

Working::Working() : progress_(listen_for_signals) {
  since_signals = {};
  // OpenMP keeps the count for each thread that starts work.
  if (wanted_threads > 0) omp_set_num_threads(wanted_threads);
}

void bind_process(nb::module_& module) {
  module.def("start", start);
  module.def("take_messages", take_messages);
  module.def("set_threads", [](int count) { wanted_threads = count; });
  module.def("threads", [] { return wanted_threads > 0 ? wanted_threads.load() : omp_get_max_threads(); });
  // A child has none of its parent's threads, and GCC's OpenMP would wait for them for ever.
  module.def("before_fork", [] { omp_pause_resource_all(omp_pause_soft); });
  module.def("after_fork", [] {
    main_thread = PyThread_get_thread_ident();
    gl::notice_fork();
  });
  module.def("select_gpu",
             [](const std::string& wanted) { return to_text(gl::select_device(wanted).renderer); });
}

}  // namespace sombrero::python
