#include "sombrero/gpu/gpu_backend.h"

#include "sombrero/core/errors.h"
#include "sombrero/gl/context.h"
#include "sombrero/gpu/shader_setup.h"

namespace sombrero::gpu {
namespace {

struct BufferArray final : DeviceArray {
  explicit BufferArray(std::size_t records, const Record* data = nullptr)
      : buffer(records * sizeof(Record), data) {}
  [[nodiscard]] unsigned gl_buffer() const override { return buffer.name(); }
  gl::Buffer buffer;
};

const gl::Buffer& buffer_of(const Array& array) { return static_cast<const BufferArray&>(*array).buffer; }

/// The uniform field and the rigid halos.
class ExternalForces {
 public:
  ExternalForces(const ForceSetup& setup, const Externals& externals)
      : externals_(externals),
        count_(setup.count),
        records_(count_ + externals.halos.size()),
        parts_(records_),
        start_(make_stage("externals.comp", setup, 0)),
        pull_(make_stage("externals.comp", setup, 1)),
        react_(make_stage("externals.comp", setup, 2)) {
    start_.set("records", records_).set("field", glm::vec3(externals.field));
    pull_.set("records", records_).set("part_count", parts_.groups);
    react_.set("part_count", parts_.groups);
    for (const RigidHalo& halo : externals.halos) {
      std::vector<float> pulls;
      for (const glm::dvec2& entry : halo.table) pulls.push_back(static_cast<float>(entry.x));
      tables_.emplace_back(pulls.size() * sizeof(float), pulls.data());
    }
  }

  void add() {
    start_.run_threads(records_);
    parts_.buffer.bind(2);
    for (std::size_t h = 0; h < tables_.size(); ++h) {
      tables_[h].bind(3);
      pull_.set("halo", count_ + h).set("halo_scale", externals_.halos[h].scale).run_groups(parts_.groups);
      react_.set("halo", count_ + h).set("halo_mass", externals_.halos[h].mass).run_groups(1);
    }
  }

 private:
  Externals externals_;
  std::size_t count_;
  std::size_t records_;
  PartialSums parts_;
  std::vector<gl::Buffer> tables_;
  gl::Program start_, pull_, react_;
};

class GpuBackend final : public Backend {
 public:
  GpuBackend(const ForceSetup& setup, const Externals& externals, std::unique_ptr<Solver> solver)
      : records_(setup.count + externals.halos.size()),
        solver_(std::move(solver)),
        pool_([records = records_] { return std::make_unique<BufferArray>(records); }),
        verdict_(sizeof(std::uint32_t)),
        combine_({"combine.comp"}),
        check_({"check_finite.comp"}) {
    if (!externals.halos.empty() || externals.field != Vec3(0))
      externals_ = std::make_unique<ExternalForces>(setup, externals);
    combine_.set("count", records_);
    check_.set("count", records_);
  }

  Array upload(BigVector<Record> records) override {
    return std::make_shared<BufferArray>(records.size(), records.data());
  }

  std::span<const Record> read(const Array& array) override {
    staging_.resize(records_);
    buffer_of(array).read(staging_.data(), records_ * sizeof(Record));
    return staging_;
  }

  Array combine(Array base, double scale, double step, const Array& slope, bool wrap) override {
    Array result = pool_.writable(base);
    buffer_of(base).bind(0);
    buffer_of(slope).bind(1);
    buffer_of(result).bind(2);
    combine_.set("scale", scale)
        .set("step_length", step)
        .set("wrap", static_cast<int>(wrap))
        .run_threads(records_);
    return result;
  }

  Array accelerations(const Array& positions, Progress& progress) override {
    Array result = pool_.take();
    buffer_of(positions).bind(0);
    buffer_of(result).bind(1);
    solver_->solve(progress);
    if (externals_) externals_->add();
    return result;
  }

  std::function<bool()> check_finite(const Array& positions, const Array& velocities) override {
    verdict_.clear();
    buffer_of(positions).bind(0);
    buffer_of(velocities).bind(1);
    verdict_.bind(2);
    check_.run_threads(records_);
    return [failed = std::make_shared<gl::ReadBack>(verdict_, verdict_.size())] {
      return failed->get<std::uint32_t>() == 0;
    };
  }

  void end_step() override { solver_->end_step(); }
  std::vector<float> memory() override { return solver_->memory(); }
  void recall(std::span<const float> memory) override { solver_->recall(memory); }

  void wait() override {
    glMemoryBarrier(GL_VERTEX_ATTRIB_ARRAY_BARRIER_BIT);  // the arrays may be drawn next
    glFinish();
  }

  double resolved_softening() override { return solver_->resolved_softening(); }

 private:
  std::size_t records_;
  std::unique_ptr<Solver> solver_;
  std::unique_ptr<ExternalForces> externals_;
  ArrayPool pool_;
  BigVector<Record> staging_;
  gl::Buffer verdict_;
  gl::Program combine_;
  gl::Program check_;
};

}  // namespace

void require_room_for(std::size_t records) {
  const gl::DeviceInfo& device = gl::require_device();
  const std::size_t most = device.largest_block / sizeof(Record);
  if (records > most) {
    throw InputError(
        "{} holds at most {} particles, since a storage block is limited to {} MiB; use fewer, or --device "
        "cpu",
        device.renderer, most, device.largest_block >> 20);
  }
}

std::unique_ptr<Backend> make_backend(const ForceSetup& setup, const Externals& externals,
                                      std::unique_ptr<Solver> solver) {
  return std::make_unique<GpuBackend>(setup, externals, std::move(solver));
}

}  // namespace sombrero::gpu
