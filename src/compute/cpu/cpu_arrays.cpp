#include "compute/cpu/cpu_arrays.h"

#include <hwy/targets.h>

#include "scene/frame.h"

namespace sombrero::cpu {
namespace {

class CpuArrays final : public ArrayOps {
 public:
  explicit CpuArrays(std::size_t records)
      : pool_([records] {
          return std::make_unique<HostArray<BigVector<Record>>>(BigVector<Record>(records));
        }) {}

  Array take() override { return pool_.take(); }
  Array upload(BigVector<Record> records) override { return host_array(std::move(records)); }
  std::span<const Record> read(const Array& array) override { return array->host_records(); }

  Array combine(Array base, double scale, double step, const Array& slope, bool wrap) override {
    Array result = pool_.writable(base);
    const Record scales(glm::vec3(static_cast<float>(scale)), 1);
    const Record steps(glm::vec3(static_cast<float>(step)), 0);
    const std::span<const Record> from = records_of(base);
    const std::span<const Record> slopes = records_of(slope);
    const std::span<Record> to = records_of(result);
#pragma omp parallel for if (to.size() > kRecordsWorthThreads)
    for (std::size_t i = 0; i < to.size(); ++i) {
      Record sum = scales * from[i] + steps * slopes[i];
      sum.w = from[i].w;
      for (int axis = 0; wrap && axis < 3; ++axis) sum[axis] = wrap_coordinate(sum[axis]);
      to[i] = sum;
    }
    return result;
  }

  std::function<bool()> check_finite(const Array& positions, const Array& velocities) override {
    const std::span<const Record> x = records_of(positions);
    const std::span<const Record> v = records_of(velocities);
    float zero = 0;  // stays zero unless a value is infinite or NaN
#pragma omp parallel reduction(+ : zero) if (x.size() > kRecordsWorthThreads)
    {
      Record sum(0);
#pragma omp for
      for (std::size_t i = 0; i < x.size(); ++i) sum += 0.0F * (x[i] * x[i] + v[i]);
      zero = sum.x + sum.y + sum.z;
    }
    return [zero] { return zero == 0; };
  }

  void wait() override {}

 private:
  ArrayPool pool_;
};

}  // namespace

std::unique_ptr<ArrayOps> make_arrays(std::size_t records) { return std::make_unique<CpuArrays>(records); }

std::string_view instruction_set() {
  const std::int64_t usable = hwy::SupportedTargets() & HWY_TARGETS;
  return hwy::TargetName(usable & -usable);
}

}  // namespace sombrero::cpu
