#include "run.h"

#include "compute/gl/context.h"
#include "engine/recorded_run.h"
#include "io/losses.h"
#include "scene/magnitudes.h"

namespace sombrero::python {

Run::Run(Source& source, Progress& progress)
    : watch_(source, say), resumed_file_(resumed_file_of(source)), marks_(record_of(source).outputs) {
  if (source.particles && source.particles->solver)
    snapshots_written_ = source.particles->solver->snapshots_written;
  if (source.particles)
    source.notes.push_back(fmt::format("G = {}; the keyword G changes it", source.scene.gravity()));
  Snapshot start = start_and_say(source, say, progress);
  stage_ = render::stage_for(source.scene, start.particles, start.halos);
  held_ = std::make_unique<Held>(Held{{source.scene, std::move(start)}, studio::Observer(stage_)});
  held_->simulation.files().own = resumed_file_;
  watch_.settle_step(held_->simulation, progress);
}

Run::~Run() {
  // Another thread's names for buffers may be this thread's too, so they are left to their context.
  if (described().device() == Device::gpu &&
      (thread_ != std::this_thread::get_id() || gl::find_device() == nullptr))
    std::ignore = held_.release();
}

Simulation& Run::simulation() {
  if (described().device() != Device::gpu) {
    thread_ = std::this_thread::get_id();
  } else if (thread_ != std::this_thread::get_id()) {
    throw Failure(
        "a simulation on the GPU works only on the thread that put it there; set device to cpu first");
  } else {
    gl::require_device();
  }
  return held_->simulation;
}

bool Run::advance(std::int64_t count, const StepPlan& plan, double seconds, Progress& progress) {
  Simulation& running = simulation();
  const Stopwatch watch;
  try {
    if (!is_checked_) {
      watch_.check_start(running, progress);
      watch_.follow_energy(running, progress);
      is_checked_ = true;
    }
    bool ends_interval = false;
    for (std::int64_t done = 0; done < count && !ends_interval && !plan.is_done(running); ++done) {
      ends_interval = plan.step(running, progress);
      observer().follow(running, running.scene().view);
      watch_.after_step(running, progress);
      if (watch.seconds() > seconds) break;
    }
    running.finish();
    return ends_interval;
  } catch (const GpuFailure& failure) {
    running.recover_on_cpu();
    notice_change(true);
    throw Failure("{}. The run went back to time {:g}, and is now on the CPU", failure.what(),
                  running.time());
  }
}

void Run::check(Progress& progress) { watch_.after_step(simulation(), progress, false); }

void Run::notice_change(bool jumped) {
  watch_.notice_change(described().scene());
  observer().notice_change(jumped);
  is_checked_ = false;
  for (const auto& file : std::exchange(resumed_file_, {}))
    std::erase_if(held_->simulation.files().own, [&](const auto& own) { return own == file; });
}

void Run::reconfigure(const Scene& scene) {
  Scene same_view = scene;
  same_view.view = described().scene().view;
  const bool changes_physics = same_view != described().scene();
  require_usable_magnitudes(scene);
  simulation().reconfigure(scene);
  if (changes_physics) notice_change(false);
}

void Run::replace(Snapshot state, bool has_new_rows) {
  Simulation edited(described().scene(), std::move(state));
  edited.files().own = simulation().files().own;
  simulation() = std::move(edited);
  marks_ = OutputMarks();  // other particles make another run
  notice_change(has_new_rows);
}

void Run::add(Particles more) {
  simulation().add(std::move(more));
  marks_ = OutputMarks();
  notice_change(false);
}

void Run::save(const io::Path& path, bool overwrite) {
  for (const std::string& note :
       save_recorded_run(path, simulation(), described().scene().view, snapshots_written_, true,
                         {watch_.baseline(), marks_}, overwrite))
    say("note", note);
}

namespace {

Particles particles_from(std::size_t count, const nb::dict& columns) {
  Particles particles;
  particles.resize(count);
  set_columns(particles, columns);
  return particles;
}

void edit(Run& run, const nb::dict& columns) {
  Snapshot state = without_gil([&](Progress&) { return run.simulation().saved_state(); });
  set_columns(state.particles, columns);
  without_gil([&](Progress&) { run.replace(std::move(state), false); });
}

void keep(Run& run, const Given<std::size_t>& given) {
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
                     return io::physics_beside_particles(described.scene(), !described.halo_shapes().empty());
                   })
      .def("time_at_redshift",
           [](const Run& run, double redshift) { return run.described().time_at_redshift(redshift); })
      .def_prop_ro("is_backwards", [](const Run& run) { return run.described().scene().backwards; })
      .def_prop_ro("steps", [](const Run& run) { return run.described().steps(); })
      .def_prop_ro("device", [](const Run& run) { return to_text(name_of(run.described().device())); })
      .def(
          "steps_until",
          [](const Run& run, std::optional<double> until, std::optional<double> interval) {
            const StepPlan plan{until, interval};
            plan.check_interval(run.described(), "interval");
            return plan.steps_left(run.described());
          },
          nb::arg("until").none(), nb::arg("interval").none())
      .def(
          "advance",
          [](Run& run, std::int64_t count, std::optional<double> until, std::optional<double> interval,
             double seconds) {
            return without_gil([&](Progress& progress) {
              return run.advance(count, {until, interval}, seconds, progress);
            });
          },
          nb::arg("count"), nb::arg("until").none(), nb::arg("interval").none(), nb::arg("seconds"))
      .def("check", [](Run& run) { without_gil([&](Progress& progress) { run.check(progress); }); })
      .def("reconfigure",
           [](Run& run, const Scene& scene) { without_gil([&](Progress&) { run.reconfigure(scene); }); })
      .def("columns",
           [](Run& run) {
             return columns_of(without_gil([&](Progress&) { return run.simulation().snapshot().particles; }));
           })
      .def("edit", edit)
      .def("keep", keep)
      .def("add",
           [](Run& run, std::size_t count, const nb::dict& columns) {
             Particles more = particles_from(count, columns);
             without_gil([&](Progress&) { run.add(std::move(more)); });
           })
      .def("save", [](Run& run, const nb::bytes& name, bool overwrite) {
        const io::Path path = to_path(name);
        without_gil([&](Progress&) { run.save(path, overwrite); });
      });
}

}  // namespace sombrero::python
