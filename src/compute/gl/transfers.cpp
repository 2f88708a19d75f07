#include "compute/gl/transfers.h"

#include <algorithm>
#include <bit>

namespace sombrero::gpu {
namespace {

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

}  // namespace

std::shared_ptr<gl::ReadBack> Transfers::start(const gl::Buffer& source, std::size_t bytes) {
  const std::size_t capacity = std::bit_ceil(bytes);
  auto copy = std::ranges::find_if(copies_, [&](const std::shared_ptr<gl::ReadBack>& kept) {
    return kept.use_count() == 1 && kept->capacity() == capacity;
  });
  if (copy == copies_.end()) copy = copies_.insert(copy, std::make_shared<gl::ReadBack>(capacity));
  (*copy)->start(source, bytes);
  return *copy;
}

void Transfers::read(const gl::Buffer& source, std::span<Record> records) {
  constexpr std::size_t kChunk = std::size_t{1} << 20;  // records
  const std::shared_ptr<gl::ReadBack> copy = start(source, std::min(records.size(), kChunk) * sizeof(Record));
  for (std::size_t done = 0; done < records.size(); done += kChunk) {
    const std::size_t bytes = std::min(records.size() - done, kChunk) * sizeof(Record);
    if (done > 0) copy->start(source, bytes, done * sizeof(Record));
    copy->get(&records[done], bytes);
  }
}

std::shared_ptr<RecordSample> Transfers::sample(std::span<const std::uint32_t> indices) {
  if (indices.empty()) return std::make_shared<SampleInFlight>(nullptr, 0);
  if (!pick_) pick_.emplace(std::initializer_list<std::string_view>{"compute/sample.comp"});
  const std::size_t bytes = indices.size() * sizeof(Record);
  if (picked_.size() < bytes) picked_ = gl::Buffer(bytes);
  indices_.refill(indices.data(), indices.size_bytes());
  indices_.bind(kIndicesBuffer);
  picked_.bind(kPickedBuffer);
  pick_->set("count", indices.size()).run_threads(indices.size());
  return std::make_shared<SampleInFlight>(start(picked_, bytes), indices.size());
}

}  // namespace sombrero::gpu
