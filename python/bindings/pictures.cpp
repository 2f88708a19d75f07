// Rendered pictures, sky maps and videos of a run.

#include "compute/gl/context.h"
#include "io/media/video.h"
#include "io/picture_size.h"
#include "render/renderer.h"
#include "run.h"
#include "sombrero/io/png.h"
#include "studio/sky_frame.h"

namespace sombrero::python {
namespace {

/// It is made after its thread's OpenGL context, and so is destroyed before it.
render::Renderer& this_threads_renderer() {
  gl::require_device();
  const auto destroy = [](const render::Renderer* renderer) {
    if (gl::find_device() != nullptr) delete renderer;  // a forked child must not call its parent's driver
  };
  thread_local const std::unique_ptr<render::Renderer, decltype(destroy)> kRenderer(new render::Renderer());
  return *kRenderer;
}

/// `viewed` is a copy of the run's scene with the view settings for this picture.
Image photograph(Run& run, const Scene& viewed, int width, int height, Progress& progress) {
  io::check_picture_size(width, height, false, "size");
  render::Renderer& renderer = this_threads_renderer();
  Simulation& simulation = run.simulation();
  run.observer().refresh(simulation, viewed.view, static_cast<double>(width) / height, false, progress);
  return renderer.photograph(run.observer().subject(simulation), viewed.view, width, height);
}

SkyMaps maps_of(Run& run, const Scene& viewed, int width, int height) {
  return studio::maps_in_view(viewed, run.simulation().snapshot().particles, run.stage(), width, height, say);
}

nb::dict maps_as_arrays(Run& run, const Scene& viewed, int width, int height) {
  SkyMaps maps = without_gil([&](Progress&) { return maps_of(run, viewed, width, height); });
  const auto image = [&](std::vector<double>& values) {
    return to_numpy<double>(std::move(values),
                            {static_cast<std::size_t>(height), static_cast<std::size_t>(width)});
  };
  nb::dict fields;
  fields["surface_density"] = image(maps.surface_density);
  fields["velocity"] = image(maps.velocity);
  fields["dispersion"] = image(maps.dispersion);
  fields["pixel"] = maps.frame.pixel;
  return fields;
}

void open_video(io::VideoWriter* video, const nb::bytes& name, int width, int height, int fps) {
  const io::Path path = to_path(name);
  if (!io::is_video_name(path))
    throw InputError("{}: end a video's name in .mp4, .mkv, .mov, .webm or .gif", path.string());
  io::check_picture_size(width, height, true, "size");
  gl::require_device();
  new (video) io::VideoWriter(path, width, height, fps);
  if (video->writes_frames())
    say("warning", fmt::format("ffmpeg is not installed, so the frames go as PNG files into {}",
                               video->destination().string()));
}

}  // namespace

void bind_pictures(nb::module_& module) {
  module.def("picture", [](Run& run, const Scene& viewed, int width, int height) {
    Image image =
        without_gil([&](Progress& progress) { return photograph(run, viewed, width, height, progress); });
    return to_numpy<std::uint8_t>(std::move(image.rgb),
                                  {static_cast<std::size_t>(height), static_cast<std::size_t>(width), 3});
  });
  module.def("save_picture", [](Run& run, const Scene& viewed, int width, int height, const nb::bytes& name) {
    const io::Path path = to_path(name);
    without_gil([&](Progress& progress) {
      io::OutputFile file(path);
      io::write_png(file, photograph(run, viewed, width, height, progress));
      file.commit();
    });
  });
  module.def("maps", maps_as_arrays);
  module.def("save_maps", [](Run& run, const Scene& viewed, int width, int height, const nb::bytes& name) {
    const io::Path path = to_path(name);
    without_gil([&](Progress&) {
      save_fits(path, maps_of(run, viewed, width, height), viewed, run.described().time());
    });
  });
  nb::class_<io::VideoWriter>(module, "Video")
      .def("__init__", open_video)
      .def_prop_ro("frames", &io::VideoWriter::frames)
      .def("add",
           [](io::VideoWriter& video, Run& run, const Scene& viewed) {
             without_gil([&](Progress& progress) {
               video.add(photograph(run, viewed, video.size().x, video.size().y, progress));
             });
           })
      .def("finish", [](io::VideoWriter& video, bool overwrite) {
        for (const std::string& note : without_gil([&](Progress&) { return video.finish(overwrite); }))
          say("note", note);
        return nb::bytes(video.destination().c_str());
      });
}

}  // namespace sombrero::python
