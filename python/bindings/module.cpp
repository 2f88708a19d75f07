#include "sombrero/engine/simulation.h"
#include "support.h"

namespace sombrero::python {
namespace {

void raise(const char* kind, const std::exception& error) {
  PyErr_SetObject(nb::module_::import_("sombrero._errors").attr(kind).ptr(),
                  to_text(message_of(error)).ptr());
}

void translate(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const InputError& error) {
    raise("InputError", error);
  } catch (const Diverged& error) {
    raise("Diverged", error);
  } catch (const Failure& error) {
    raise("Failure", error);
  } catch (const std::bad_alloc& error) {
    PyErr_SetString(PyExc_MemoryError, message_of(error));
  }
}

}  // namespace
}  // namespace sombrero::python

NB_MODULE(_core, module) {
  using namespace sombrero::python;
  nb::set_leak_warnings(false);  // a simulation in a global outlives the module
  nb::register_exception_translator(translate);
  module.attr("VERSION") = SOMBRERO_VERSION;
  bind_process(module);
  bind_scenes(module);
  bind_tables(module);
  bind_gravity(module);
  bind_run(module);
  bind_measures(module);
  bind_sky(module);
  bind_orbits(module);
  bind_pictures(module);
  bind_observing(module);
}
