#include <mutex>
#include <vector>

#include "particles/device_array.h"

namespace sombrero {

struct ArrayPool::Shelf {
  std::mutex mutex;
  std::vector<std::unique_ptr<DeviceArray>> spare;
};

ArrayPool::ArrayPool(std::function<std::unique_ptr<DeviceArray>()> make)
    : make_(std::move(make)), shelf_(std::make_shared<Shelf>()) {}

Array ArrayPool::take() {
  std::unique_ptr<DeviceArray> array;
  {
    const std::scoped_lock lock(shelf_->mutex);
    if (!shelf_->spare.empty()) {
      array = std::move(shelf_->spare.back());
      shelf_->spare.pop_back();
    }
  }
  if (!array) array = make_();
  return {array.release(), [weak = std::weak_ptr(shelf_)](DeviceArray* released) {
            std::unique_ptr<DeviceArray> owned(released);
            if (const auto shelf = weak.lock()) {
              const std::scoped_lock lock(shelf->mutex);
              shelf->spare.push_back(std::move(owned));
            }
          }};
}

Array ArrayPool::writable(const Array& array) { return array.use_count() == 1 ? array : take(); }

}  // namespace sombrero
