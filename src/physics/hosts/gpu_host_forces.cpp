#include <cstring>

#include "compute/gl/active_set.h"
#include "compute/gl/gpu_arrays.h"
#include "compute/gl/shader_setup.h"
#include "compute/gl/timing.h"
#include "physics/hosts/host_forces.h"
#include "physics/hosts/host_layout.glsl.h"
#include "sombrero/core/errors.h"

namespace sombrero::gpu {
namespace {

static_assert(kMostPartialSums == PartialSums::kMaxGroups);

std::vector<Float32Formula> formulas_of(const Hosts& hosts, double time) {
  std::vector<Float32Formula> converted;
  std::size_t first_entry = 0;
  for (const Host& host : hosts.all()) {
    const formulas::Formula formula = host.profile->formula()->at(time);
    converted.push_back({{}, formula.kind, formula.is_turned, static_cast<int>(first_entry)});
    std::array<double, std::tuple_size_v<decltype(Float32Formula::reals)>> reals{};
    std::memcpy(reals.data(), &formula, sizeof(reals));
    std::ranges::copy(reals, converted.back().reals.begin());
    first_entry += host.profile->formula()->table.size();
  }
  return converted;
}

std::vector<HostRecord> records_of_hosts(const Hosts& hosts, double time) {
  std::vector<HostRecord> records;
  for (const Host& host : hosts.all()) {
    records.push_back({glm::vec4(host.centre + host.velocity * time, host.mass),
                       host.velocity,
                       static_cast<float>(host.compactness),
                       host.body ? static_cast<int>(*host.body) : -1,
                       {}});
  }
  return records;
}

class GpuHostForces final : public HostForces {
 public:
  GpuHostForces(Hosts all, const ForceSetup& setup, ArrayOps& arrays)
      : HostForces(std::move(all), setup, arrays),
        setup_(setup),
        free_count_(hosts().free_hosts().size()),
        parts_(setup.count + free_count_, std::max<std::size_t>(free_count_, 1)) {
    std::vector<glm::vec2> tables;
    bool reads_softenings = false;
    for (const Host& host : hosts().all()) {
      const FieldFormula* formula = host.profile->formula();
      if (formula == nullptr) throw InputError("an external field cannot run on the GPU; set device to cpu");
      tables.insert(tables.end(), formula->table.begin(), formula->table.end());
      free_are_tables_ &= !host.body || formula->at_time_zero.kind == formulas::kRadialTable;
      has_moving_centre_ |= host.velocity != Vec3(0);
      reads_softenings |= formula->at_time_zero.kind > formulas::kRadialTable;
    }
    const std::span<const float> lengths = softenings().lengths;
    records_ = buffer_with(records_of_hosts(hosts(), 0));
    formulas_ = buffer_with(formulas_of(hosts(), 0));
    tables_ = buffer_with(tables);
    softening_buffer_ =
        buffer_with(reads_softenings ? std::vector(lengths.begin(), lengths.end()) : std::vector<float>());
    if (!hosts().empty()) force_stages_ = force_stages(false);
  }

  void add_to(Array& forces, const ForceRequest& request, Progress& progress) override {
    if (hosts().empty() || !request.targets.empty()) return HostForces::add_to(forces, request, progress);
    bind(request.sources, forces, request.time);
    const std::size_t passes = std::max<std::size_t>(free_count_, 1);
    if (request.on_device != nullptr) {
      if (active_stages_.empty()) active_stages_ = force_stages(true);
      for (std::size_t host = 0; host < passes; ++host)
        request.on_device->run_for_hosts(active_stages_[0].set("free_host", host));
      return active_stages_[1].run_groups(free_count_);
    }
    for (std::size_t host = 0; host < passes; ++host)
      force_stages_[0].set("free_host", host).run_groups(parts_.groups);
    force_stages_[1].run_groups(free_count_);
    gl::PassProfile::note_visits(setup_.count * passes);
  }

  std::optional<EnergySums> sum_energies(const Array& positions, const Array& velocities, const Array& forces,
                                         double time) override {
    while (energy_stages_.size() < 2)
      energy_stages_.push_back(
          stage("physics/energy.comp", "energy", {{"STAGE", energy_stages_.empty() ? "PARTS" : "TOTAL"}}));
    bind(positions, forces, time);
    bind_array(velocities, kVelocitiesImage);
    energy_stages_[0].run_groups(parts_.groups);
    energy_stages_[1].run_groups(1);
    total_.start(parts_.buffer, sizeof(Sum));
    const auto [high, low] = total_.get<Sum>();
    const glm::dvec4 sum = glm::dvec4(high) + glm::dvec4(low);
    return EnergySums{sum.x, sum.y, sum.z, sum.w};
  }

  void bind_for_shaders(const Array& positions, double time) override {
    if (depends_on_time_ && std::exchange(formulas_time_, time) != time) {
      formulas_.write(formulas_of(hosts(), time).data(), formulas_.size());
      if (has_moving_centre_) records_.write(records_of_hosts(hosts(), time).data(), records_.size());
    }
    bind_array(positions, kBodiesImage);
    records_.bind(kHostsBuffer);
    formulas_.bind(kFormulasBuffer);
    tables_.bind(kTablesBuffer);
    softening_buffer_.bind(kBodySofteningsBuffer);
  }

 private:
  gl::Program stage(std::string_view file, std::string label, const gl::Macros& macros) const {
    gl::Program program = make_program(file, setup_, std::move(label), macros);
    program.set("count", setup_.count).set("periodic", static_cast<int>(setup_.periodic));
    program.set("host_count", hosts().all().size()).set("free_count", free_count_);
    program.set("part_count", parts_.groups);
    return program;
  }

  [[nodiscard]] std::vector<gl::Program> force_stages(bool of_active) const {
    std::vector<gl::Program> stages;
    for (const char* name : {"ACCELERATE", "REACT"})
      stages.push_back(stage(
          "physics/host_forces.comp", "halos and field",
          {{"STAGE", name}, {"FREE", free_are_tables_ ? "TABLES" : "ANY"}, {"ACTIVE", of_active ? 1 : 0}}));
    return stages;
  }

  void bind(const Array& positions, const Array& forces, double time) {
    bind_for_shaders(positions, time);
    bind_array(forces, kForcesImage);
    parts_.buffer.bind(kPartsBuffer);
  }

  ForceSetup setup_;
  std::size_t free_count_;
  bool depends_on_time_ = hosts().depends_on_time(), has_moving_centre_ = false, free_are_tables_ = true;
  double formulas_time_ = 0;
  PartialSums parts_;
  gl::Buffer records_, formulas_, tables_, softening_buffer_;
  gl::ReadBack total_{sizeof(Sum)};
  std::vector<gl::Program> force_stages_, active_stages_,
      energy_stages_;  // two each, or none until they are needed
};

}  // namespace
}  // namespace sombrero::gpu

namespace sombrero {

std::unique_ptr<HostForces> make_gpu_host_forces(Hosts hosts, const ForceSetup& setup, ArrayOps& arrays) {
  return std::make_unique<gpu::GpuHostForces>(std::move(hosts), setup, arrays);
}

}  // namespace sombrero
