#include "compute/gl/gpu_arrays.h"
#include "compute/gl/shader_setup.h"
#include "compute/gl/timing.h"
#include "modules/friction/kick_layout.glsl.h"
#include "modules/friction/kicks.h"

namespace sombrero::modules::friction {
namespace {

class GpuKicker {
 public:
  GpuKicker(const Friction& friction, ArrayOps& arrays) : friction_(friction), arrays_(arrays) {
    std::size_t largest = 1;
    for (std::size_t k = 0; k < friction.galaxy_count(); ++k) {
      const std::span<const std::uint32_t> rows = friction.rows_of_galaxy(k);
      galaxies_.emplace_back(GL_R32UI, rows.size(), rows.data());
      largest = std::max(largest, rows.size());
    }
    // Each free host kicks each galaxy at most once.
    parts_.emplace(largest, std::max<std::size_t>(friction.galaxy_count() * friction.free_host_count(), 1));
    for (gl::Program* stage : {&in_sphere_, &of_bodies_})
      stage->label("friction").set("part_count", parts_->groups);
  }

  void apply(Store& state, std::span<const Friction::Kick> kicks, double energy_unit) {
    if (state.velocities().use_count() > 1)
      state.set(kVelocities, arrays_.combine(state.velocities(), 1, 0, state.velocities(), false));
    gpu::bind_array(state.positions(), gpu::kBodiesImage);
    gpu::bind_array(state.velocities(), gpu::kVelocitiesImage);
    gpu::bind_array(work_, gpu::kFrictionWorkImage);
    parts_->buffer.bind(gpu::kPartsBuffer);

    std::vector<gpu::BodyKick> bodies;
    int spheres = 0;
    for (const Friction::Kick& kick : kicks) {
      const int sphere = kick.galaxy ? spheres++ : -1;
      if (kick.galaxy) {
        const std::size_t count = friction_.rows_of_galaxy(*kick.galaxy).size();
        galaxies_[*kick.galaxy].bind(gpu::kGalaxyRowsImage);
        in_sphere_.set("count", count).set("sphere", sphere).set("change", glm::vec3(kick.change));
        in_sphere_.set("centre", glm::vec3(kick.centre))
            .set("radius", kick.radius)
            .run_groups(parts_->groups);
        gl::PassProfile::note_visits(count);
      } else {
        bodies.push_back({Record(kick.change, 0), kick.row, -1, {}});
      }
      const double share = (kick.galaxy ? 1 : kick.mass) / kick.host_mass;
      if (kick.host_row) bodies.push_back({Record(-share * kick.change, 0), *kick.host_row, sphere, {}});
    }
    body_kicks_.refill(bodies.data(), std::span(bodies).size_bytes());
    body_kicks_.bind(gpu::kBodyKicksBuffer);
    of_bodies_.set("count", bodies.size()).run_groups(1);
    state.late_work.emplace_back([sample = arrays_.sample(work_, std::array{0U}), energy_unit] {
      return glm::dvec2(sample->fetch_all()[0].x * energy_unit, 0);
    });
  }

 private:
  const Friction& friction_;
  ArrayOps& arrays_;
  std::vector<gl::TexelBuffer> galaxies_;  // their rows
  std::optional<gpu::PartialSums> parts_;
  gl::Buffer body_kicks_{64 * sizeof(gpu::BodyKick), nullptr, GL_DYNAMIC_DRAW};
  Array work_ = arrays_.upload(BigVector<Record>(1, Record(0)));
  gl::Program in_sphere_{{"modules/friction/kicks.comp"}, {{"STAGE", "SPHERE"}}};
  gl::Program of_bodies_{{"modules/friction/kicks.comp"}, {{"STAGE", "BODIES"}}};
};

}  // namespace

Kicker make_gpu_kicker(const Friction& friction, ArrayOps& arrays) {
  return std::bind_front(&GpuKicker::apply, std::make_shared<GpuKicker>(friction, arrays));
}

}  // namespace sombrero::modules::friction
