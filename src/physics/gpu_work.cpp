#include "compute/gl/gpu_arrays.h"
#include "compute/gl/shader_setup.h"
#include "compute/gl/timing.h"
#include "physics/device_work.h"
#include "physics/work_layout.glsl.h"

namespace sombrero::gpu {
namespace {

class GpuWork final : public DeviceWork {
 public:
  GpuWork(HostForces& hosts, ArrayOps& arrays, std::span<const glm::dvec2> weights, bool periodic)
      : hosts_(hosts), arrays_(arrays), rows_(weights.size()), periodic_(periodic), parts_(rows_) {
    for (const glm::dvec2& weight : weights) mass_unit_ = std::max(mass_unit_, weight.x);
    std::vector<float> packed;
    packed.reserve(rows_);
    for (const glm::dvec2& weight : weights)
      packed.push_back(static_cast<float>(weight.x > 0 ? weight.x / mass_unit_ : -weight.y));
    weights_ = gl::TexelBuffer(GL_R32UI, rows_, packed.data());
    parts_.buffer.clear();
  }

  void add_between(const Array& from, const Array& to, double start, double end, double drag) override {
    bind(to, (start + end) / 2);
    texels_of(from).bind_sampler(kEarlierBodiesSampler);
    stage("BETWEEN").set("drag", drag).set("duration", end - start).run_groups(parts_.groups);
    gl::PassProfile::note_visits(rows_);
  }

  void add_active(const ForceRequest& request, double drag) override {
    bind(request.sources, request.time);
    stage("ACTIVE").set("drag", drag).run_groups(parts_.groups);
  }

  std::function<glm::dvec2()> take_sums() override {
    parts_.buffer.bind(kPartsBuffer);
    bind_array(sums_, kWorkSumsImage);
    stage("TOTAL").run_groups(1);
    return [sample = arrays_.sample(sums_, std::array{0U}), unit = mass_unit_] {
      const glm::dvec4 sums = sample->fetch_all()[0];
      return glm::dvec2((sums.x + sums.z) * unit, sums.y + sums.w);
    };
  }

 private:
  void bind(const Array& positions, double time) {
    hosts_.bind_for_shaders(positions, time);
    parts_.buffer.bind(kPartsBuffer);
    weights_.bind_sampler(kWorkWeightsSampler);
  }

  gl::Program& stage(const std::string& name) {
    if (const auto known = stages_.find(name); known != stages_.end()) return known->second;
    gl::Program program({"physics/work.comp"}, {{"STAGE", name}});
    const std::size_t free_count = hosts_.hosts().free_hosts().size();
    program.label("work").set("count", rows_ - free_count).set("free_count", free_count);
    program.set("part_count", parts_.groups);
    program.set("host_count", hosts_.hosts().all().size()).set("periodic", static_cast<int>(periodic_));
    return stages_.emplace(name, std::move(program)).first->second;
  }

  HostForces& hosts_;
  ArrayOps& arrays_;
  std::size_t rows_;
  bool periodic_;
  double mass_unit_ = 0;
  PartialSums parts_;
  gl::TexelBuffer weights_;
  Array sums_ = arrays_.upload(BigVector<Record>(1, Record(0)));
  std::map<std::string, gl::Program> stages_;
};

}  // namespace
}  // namespace sombrero::gpu

namespace sombrero {

std::unique_ptr<DeviceWork> make_device_work(HostForces& hosts, ArrayOps& arrays,
                                             std::span<const glm::dvec2> weights, bool periodic) {
  return std::make_unique<gpu::GpuWork>(hosts, arrays, weights, periodic);
}

}  // namespace sombrero
