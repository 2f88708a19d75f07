#include "run.h"

#include "compute/gl/context.h"
#include "io/losses.h"
#include "scene/host.h"

namespace sombrero::python {

Run::Run(Source& source, Progress& progress) {
  if (source.particles)
    source.notes.push_back(fmt::format("G = {}; the keyword G changes it", source.scene.gravity()));
  sombrero::Run started(source, {say, studio::fit_stage(stage_, source)}, progress);
  shown_ = std::make_unique<studio::ShownRun>(std::move(started), studio::Observer(stage_));
}

Run::~Run() {
  // Another thread's names for buffers may be this thread's too, so they are left to their context.
  if (described().device() == Device::gpu && (thread_ != gl::thread_serial() || gl::find_device() == nullptr))
    std::ignore = shown_.release();
}

sombrero::Run& Run::run() {
  if (described().device() != Device::gpu) {
    thread_ = gl::thread_serial();
  } else if (thread_ != gl::thread_serial()) {
    throw Failure(
        "a simulation on the GPU works only on the thread that put it there; set device to cpu first");
  } else {
    gl::require_device();
  }
  return shown_->run;
}

Checkpoint Run::state_in_main_memory() {
  Simulation& running = simulation();
  if (running.device() == Device::cpu) {
    downloaded_.reset();
    return running.checkpoint();
  }
  if (!downloaded_ || downloaded_velocities_.lock() != running.state().velocities()) {
    downloaded_ = running.checkpoint();
    downloaded_velocities_ = running.state().velocities();
  }
  return *downloaded_;
}

bool Run::advance(const StepPlan& plan, double seconds, Progress& progress) {
  sombrero::Run& running = run();
  const Stopwatch watch;
  StepCallback pause(
      [&](PlannedStep& step) {
        if (step.ends_interval || watch.seconds() > seconds) step.is_last = true;
      },
      false);
  try {
    return running.advance(plan, {shown_.get(), &pause}, progress).ends_interval;
  } catch (const RecoveredOnCpu& failure) {
    throw Failure("{}. The run went back to time {:g}, and is now on the CPU", failure.what(),
                  described().time());
  }
}

void Run::reconfigure(const Scene& scene) {
  if (run().reconfigure(scene)) observer().notice_change(false);
}

void Run::replace(Snapshot state, bool has_new_rows, std::optional<Scene> scene) {
  Simulation edited(std::move(scene).value_or(described().scene()), std::move(state));
  edited.files() = simulation().files();
  run().replace(std::move(edited));
  observer().notice_change(has_new_rows);
}

void Run::edit(const ParticleEdits& edits) {
  run().edit(edits);
  observer().notice_change(false);
}

void Run::add(Particles more) {
  simulation().add(std::move(more));
  run().notice_new_particles();
  observer().notice_change(false);
}

void Run::save(const io::Path& path, bool overwrite, bool sky) {
  const SaveOptions options{.overwrite = overwrite, .sky = sky};
  for (const std::string& note : run().save(path, described().scene().view, options)) say("note", note);
}

namespace {

Particles particles_from(std::size_t count, const nb::dict& columns) {
  Particles particles;
  particles.resize(count);
  set_columns(particles, columns);
  return particles;
}

void edit(Run& run, const nb::dict& columns) {
  if (!columns.contains("id") && !columns.contains("component") && !columns.contains("galaxy")) {
    const ColumnEdits edits(columns, run.described().size());
    return without_gil([&](Progress&) { run.edit(edits); });
  }
  Snapshot state = without_gil([&](Progress&) { return run.simulation().saved_state(); });
  set_columns(state.particles, columns);
  without_gil([&](Progress&) { run.replace(std::move(state), false); });
}

void set_time(Run& run, double time) {
  without_gil([&](Progress&) {
    Scene scene = run.described().scene();
    if (scene.cosmology.expands())
      throw InputError("the time cannot be set as space expands, since it is the universe's age");
    Snapshot state = run.simulation().saved_state();
    if (time == state.time) return;
    for (AnalyticPotential& potential : scene.potentials)
      shift_clock(potential, time - state.time, scene.units);
    set_clock(state, time);
    run.replace(std::move(state), false, std::move(scene));
  });
}

void keep(Run& run, const InputArray<std::size_t>& given) {
  const std::vector<std::size_t> rows = from_numpy<std::size_t>(given);
  without_gil([&](Progress&) {
    Snapshot state = run.simulation().saved_state();
    state.particles = state.particles.select(rows);
    run.replace(std::move(state), true);
  });
}

}  // namespace

void bind_run(nb::module_& module) {
  nb::class_<Run>(module, "Run")
      .def("__init__",
           [](Run* run, Source& source) {
             without_gil([&](Progress& progress) { new (run) Run(source, progress); });
           })
      .def_prop_ro("scene", [](const Run& run) { return run.described().scene(); })
      .def_prop_ro("size", [](const Run& run) { return run.described().size(); })
      .def_prop_ro("time", [](const Run& run) { return run.described().time(); })
      .def_prop_ro("redshift", [](const Run& run) { return run.described().redshift(); })
      .def_prop_ro("other_physics",
                   [](const Run& run) {
                     const Simulation& described = run.described();
                     return io::physics_beside_particles(described.scene(),
                                                         has_rigid_halo(described.halo_shapes()));
                   })
      .def("time_at_redshift",
           [](const Run& run, double redshift) { return run.described().time_at_redshift(redshift); })
      .def_prop_ro("is_backwards", [](const Run& run) { return run.described().scene().backwards; })
      .def_prop_ro("steps", [](const Run& run) { return run.described().steps(); })
      .def_prop_ro("device", [](const Run& run) { return to_text(name_of(run.described().device())); })
      .def(
          "steps_until",
          [](const Run& run, std::optional<double> until, std::optional<double> interval) {
            const StepPlan plan{.until = until, .interval = interval};
            plan.check_interval(run.described(), "interval");
            return plan.steps_left(run.described());
          },
          nb::arg("until").none(), nb::arg("interval").none())
      .def(
          "advance",
          [](Run& run, std::int64_t count, std::optional<double> until, std::optional<double> interval,
             double seconds) {
            return without_gil([&](Progress& progress) {
              return run.advance({until, count, interval}, seconds, progress);
            });
          },
          nb::arg("count"), nb::arg("until").none(), nb::arg("interval").none(), nb::arg("seconds"))
      .def("check", [](Run& run) { without_gil([&](Progress& progress) { run.check(progress); }); })
      .def("reconfigure",
           [](Run& run, const Scene& scene) { without_gil([&](Progress&) { run.reconfigure(scene); }); })
      .def_prop_ro("optional_columns",
                   [](Run& run) {
                     return optional_columns_in(
                         without_gil([&](Progress&) { return run.state_in_main_memory(); }).solver.store);
                   })
      .def("column",
           [](Run& run, const std::string& name) {
             return column_of(without_gil([&](Progress&) { return run.state_in_main_memory(); }), name);
           })
      .def("edit", edit)
      .def("keep", keep)
      .def("set_time", set_time)
      .def("add",
           [](Run& run, std::size_t count, const nb::dict& columns) {
             Particles more = particles_from(count, columns);
             without_gil([&](Progress&) { run.add(std::move(more)); });
           })
      .def(
          "save",
          [](Run& run, const nb::bytes& name, bool overwrite, bool sky) {
            const io::Path path = to_path(name);
            without_gil([&](Progress&) { run.save(path, overwrite, sky); });
          },
          nb::arg("name"), nb::arg("overwrite"), nb::arg("sky") = false);
}

}  // namespace sombrero::python
