#include "compute/gl/gpu_arrays.h"

#include <algorithm>
#include <bit>

#include "compute/gl/pulse.h"
#include "compute/gl/timing.h"

namespace sombrero::gpu {
namespace {

constexpr double kLargestFloat = 3.4e38;
constexpr double kMaxPosition = 1.8e19;  // its square must be finite too

struct BufferArray final : DeviceArray {
  explicit BufferArray(std::size_t records, const Record* data = nullptr)
      : texels(GL_RGBA32F, records, data) {}
  [[nodiscard]] unsigned gl_buffer() const override { return texels.buffer().name(); }
  gl::TexelBuffer texels;
  double checked_against = HUGE_VAL;  // the limit that combine.comp checked, if it wrote this array
};

BufferArray& on_device(const Array& array) { return static_cast<BufferArray&>(*array); }

class SampleInFlight final : public RecordSample {
 public:
  SampleInFlight(std::shared_ptr<gl::ReadBack> copy, std::size_t count)
      : copy_(std::move(copy)), count_(count) {}

  std::span<const Record> fetch(std::size_t most) override {
    const std::size_t done = records_.size();
    std::vector<Record> more(std::min(most, count_ - done));
    if (!more.empty()) copy_->get(more.data(), more.size() * sizeof(Record), done * sizeof(Record));
    records_.insert(records_.end(), more.begin(), more.end());
    if (records_.size() == count_) copy_ = nullptr;
    return records_;
  }

 private:
  std::shared_ptr<gl::ReadBack> copy_;
  std::size_t count_;
  std::vector<Record> records_;
};

/// Copies data from the device to host memory, with no allocation once a run is under way.
class Transfers {
 public:
  /// Starts to copy the first `bytes` of a buffer. The staging buffer is reused after the result is released.
  std::shared_ptr<gl::ReadBack> start(const gl::Buffer& source, std::size_t bytes) {
    const std::size_t capacity = std::bit_ceil(bytes);
    auto copy = std::ranges::find_if(copies_, [&](const std::shared_ptr<gl::ReadBack>& kept) {
      return kept.use_count() == 1 && kept->capacity() == capacity;
    });
    if (copy == copies_.end()) copy = copies_.insert(copy, std::make_shared<gl::ReadBack>(capacity));
    (*copy)->start(source, bytes);
    return *copy;
  }

  /// Copies a whole array, and waits for it.
  void read(const gl::Buffer& source, std::span<Record> records) {
    constexpr std::size_t kChunk = std::size_t{1} << 20;  // records
    const std::shared_ptr<gl::ReadBack> copy =
        start(source, std::min(records.size(), kChunk) * sizeof(Record));
    for (std::size_t done = 0; done < records.size(); done += kChunk) {
      const std::size_t bytes = std::min(records.size() - done, kChunk) * sizeof(Record);
      if (done > 0) copy->start(source, bytes, done * sizeof(Record));
      copy->get(&records[done], bytes);
    }
  }

  /// Starts to copy the listed records of the array bound at kBodiesImage.
  std::shared_ptr<RecordSample> sample(std::span<const std::uint32_t> indices) {
    if (indices.empty()) return std::make_shared<SampleInFlight>(nullptr, 0);
    if (!pick_) pick_ = gl::Program({"compute/sample.comp"});
    const std::size_t bytes = indices.size() * sizeof(Record);
    if (picked_.size() < bytes) picked_ = gl::Buffer(bytes);
    indices_.refill(indices.data(), indices.size_bytes());
    indices_.bind(kIndicesBuffer);
    picked_.bind(kPickedBuffer);
    pick_->set("count", indices.size()).run_threads(indices.size());
    return std::make_shared<SampleInFlight>(start(picked_, bytes), indices.size());
  }

 private:
  std::vector<std::shared_ptr<gl::ReadBack>> copies_;
  gl::Buffer indices_, picked_;
  std::optional<gl::Program> pick_;
};

class GpuArrays final : public ArrayOps {
 public:
  explicit GpuArrays(std::size_t count)
      : records_(count),
        pool_([records = records_] { return std::make_unique<BufferArray>(records); }),
        finite_check_(sizeof(FiniteCheck)),
        combine_({"compute/combine.comp"}, {{"DRIFT", 0}}),
        kick_and_drift_({"compute/combine.comp"}, {{"DRIFT", 1}}) {
    finite_check_.clear();
    combine_.label("kick").set("count", records_);
    kick_and_drift_.label("kick and drift").set("position_limit", kMaxPosition).set("count", records_);
  }

  Array take() override { return unchecked(pool_.take()); }

  Array upload(BigVector<Record> records) override {
    if (records.size() != records_) return std::make_shared<BufferArray>(records.size(), records.data());
    Array array = take();
    on_device(array).texels.buffer().write(records.data(), records_ * sizeof(Record));
    return array;
  }

  std::span<const Record> read(const Array& array) override {
    staging_.resize(records_);
    transfers_.read(on_device(array).texels.buffer(), staging_);
    pulse_.wait();
    return staging_;
  }

  Array combine(Array base, double scale, double step, const Array& slope, bool wrap) override {
    return run_combine(combine_, base, scale, step, slope, wrap);
  }

  std::pair<Array, Array> kick_and_drift(Array positions, Array velocities, const Array& accelerations,
                                         double scale, double kick, double drift, bool wrap) override {
    Array moved = pool_.writable(positions);
    on_device(moved).checked_against = kMaxPosition;
    bind_array(positions, kPositionsImage);
    bind_array(moved, kMovedImage);
    kick_and_drift_.set("drift_length", drift);
    return {std::move(moved), run_combine(kick_and_drift_, velocities, scale, kick, accelerations, wrap)};
  }

  std::function<bool()> check_finite(const Array& positions, const Array& velocities) override {
    const bool had_combined = has_combined_;
    for (const auto& [array, limit] : {std::pair(positions, kMaxPosition), {velocities, kLargestFloat}}) {
      if (on_device(array).checked_against > limit || !had_combined)
        run_combine(combine_, array, 1, 0, array, false, limit);
    }
    std::shared_ptr<gl::ReadBack> copy = transfers_.start(finite_check_, sizeof(FiniteCheck));
    finite_check_.clear();
    has_combined_ = false;
    return [copy = std::move(copy), serial = serial_] {
      const auto finite_check = copy->get<FiniteCheck>();
      gl::require_serial(finite_check.serial, serial);
      return finite_check.diverged == 0;
    };
  }

  std::shared_ptr<RecordSample> sample(const Array& array, std::span<const std::uint32_t> indices) override {
    bind_array(array, kBodiesImage);
    return transfers_.sample(indices);
  }

  double longest(const Array& vectors) override {
    if (!max_length_) {
      max_length_ = gl::Program({"compute/longest.comp"});
      max_length_result_ = gl::Buffer(sizeof(MaxLength));
    }
    max_length_result_.clear();
    max_length_result_.bind(kMaxLengthBuffer);
    bind_array(vectors, kBodiesImage);
    max_length_->set("count", records_)
        .set("serial", std::size_t{++max_length_serial_})
        .run_threads(records_);
    const auto found = transfers_.start(max_length_result_, sizeof(MaxLength))->get<MaxLength>();
    gl::require_serial(found.serial, max_length_serial_);
    return std::bit_cast<float>(found.length_bits);
  }

  Array nudge(const Array& positions, const Array& velocities, const Nudge& change, std::size_t count,
              bool periodic) override {
    if (!nudge_) nudge_ = gl::Program({"compute/nudge.comp"});
    Array result = take();
    bind_array(positions, kBodiesImage);
    bind_array(velocities, kVelocitiesImage);
    bind_array(result, kNudgedImage);
    nudge_->set("count", count).set("records", records_).set("periodic", static_cast<int>(periodic));
    nudge_->set("centre", glm::vec3(change.centre))
        .set("radius2", square(change.radius))
        .set("impulse", change.impulse);
    nudge_->set("steered", change.steered).set("wanted_velocity", glm::vec3(change.wanted_velocity));
    nudge_->set("response", change.response).run_threads(records_);
    return result;
  }

  void wait() override {
    glMemoryBarrier(GL_VERTEX_ATTRIB_ARRAY_BARRIER_BIT |
                    // The arrays may be drawn next.
                    GL_TEXTURE_FETCH_BARRIER_BIT);
    pulse_.wait();
  }

 private:
  static Array unchecked(Array array) {
    on_device(array).checked_against = HUGE_VAL;
    return array;
  }

  Array run_combine(gl::Program& program, const Array& base, double scale, double step, const Array& slope,
                    bool wrap, double limit = kLargestFloat) {
    Array result = pool_.writable(base);
    on_device(result).checked_against = limit;
    has_combined_ = true;
    bind_array(base, kBaseImage);
    bind_array(slope, kSlopeImage);
    bind_array(result, kResultImage);
    finite_check_.bind(kFiniteCheckBuffer);
    program.set("scale", scale).set("step_length", step).set("wrap", static_cast<int>(wrap));
    program.set("result_limit", limit).set("serial", std::size_t{++serial_}).run_threads(records_);
    gl::PassProfile::note_visits(records_);
    return result;
  }

  std::size_t records_;
  ArrayPool pool_;
  Transfers transfers_;
  BigVector<Record> staging_;
  gl::Pulse pulse_;
  gl::Buffer finite_check_;  // covers all passes since the last check
  std::uint32_t serial_ = 0;
  bool has_combined_ = false;
  gl::Program combine_;
  gl::Program kick_and_drift_;
  std::optional<gl::Program> nudge_;
  std::optional<gl::Program> max_length_;
  gl::Buffer max_length_result_;
  std::uint32_t max_length_serial_ = 0;
};

}  // namespace

std::unique_ptr<ArrayOps> make_arrays(std::size_t records) {
  const gl::DeviceInfo& device = gl::require_device();
  if (!device.is_usable)
    throw Failure("compute shaders need OpenGL 4.3, and {} offers {}; use --device cpu", device.renderer,
                  device.version);
  if (records > max_records(device)) {
    throw InputError("{} holds at most {} particles in one array; use fewer, or --device cpu",
                     device.renderer, max_records(device));
  }
  return std::make_unique<GpuArrays>(records);
}

const gl::TexelBuffer& texels_of(const Array& array) { return on_device(array).texels; }

void bind_array(const Array& array, unsigned unit) { on_device(array).texels.bind(unit); }

}  // namespace sombrero::gpu
