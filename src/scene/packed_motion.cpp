#include "scene/packed_motion.h"

#include <bit>
#include <cstring>

namespace sombrero {
namespace {

/// A particle, or after the last of those a rigid halo.
struct SavedBody {
  double mass;
  Vec3 position, velocity;
};

/// Adding zero turns -0 into 0, as flattening a snapshot does.
[[gnu::always_inline]] inline SavedBody saved_body(const Snapshot& snapshot, std::size_t i) {
  const Particles& all = snapshot.particles;
  if (i < all.size()) return {all.mass[i], all.position[i] + 0.0, all.velocity[i] + 0.0};
  const RigidHalo& halo = snapshot.halos[i - all.size()];
  return {halo.mass, halo.position + 0.0, halo.velocity + 0.0};
}

std::uint64_t fingerprint_of_motion(const Snapshot& snapshot) {
  constexpr std::uint64_t kOdd = 0x9e3779b97f4a7c15;
  const std::size_t count = snapshot.particles.size() + snapshot.halos.size();
  std::uint64_t sum = count;
#pragma omp parallel for reduction(+ : sum) if (count > kRecordsWorthThreads)
  for (std::size_t i = 0; i < count; ++i) {
    std::uint64_t hash = (i + 1) * kOdd;
    for (const std::uint64_t bits : std::bit_cast<std::array<std::uint64_t, 7>>(saved_body(snapshot, i))) {
      hash = (hash ^ bits ^ (bits >> 32U)) * kOdd;
      hash ^= hash >> 29U;
    }
    sum += hash;
  }
  return sum;
}

bool holds_positions(const ArrayLayout& layout) { return &layout == &kPositions || &layout == &kPositions64; }

template <class T>
[[gnu::always_inline]] inline T in_frame(const SavedBody& body, const Frame& frame, bool is_position) {
  return T(is_position ? glm::dvec4((body.position - frame.origin) / frame.length, body.mass / frame.mass)
                       : glm::dvec4(body.velocity / frame.speed, 0));
}

template <class T>
using BitsOf = std::conditional_t<std::is_same_v<T, Record>, std::uint32_t, std::uint64_t>;

}  // namespace

PackedMotion::PackedMotion(const Snapshot& snapshot, const Frame& frame, bool has_float64)
    : frame_(frame), fingerprint_(fingerprint_of_motion(snapshot)), has_float64_(has_float64) {}

bool PackedMotion::can_hold(const ArrayLayout& layout) {
  return holds_positions(layout) || &layout == &kVelocities || &layout == &kVelocities64;
}

template <class T>
void PackedMotion::append(const ArrayLayout& layout, std::span<const T> elements, const Snapshot& snapshot) {
  constexpr bool kIsFloat64 = std::is_same_v<T, Vec3>;
  std::vector<Batch>& batches = arrays_[&layout];
  if (!agrees_) return;
  Batch batch{batches.empty() ? 0 : batches.back().first + batches.back().count, elements.size()};
  if (kIsFloat64) batch.small.resize(T::length() * elements.size());
  const bool is_position = holds_positions(layout);
  std::vector<T> all_converted(elements.size());
  bool agrees = agrees_;
#pragma omp parallel for reduction(&& : agrees) if (elements.size() > kRecordsWorthThreads)
  for (std::size_t k = 0; k < elements.size(); ++k) {
    const SavedBody body = saved_body(snapshot, batch.first + k);
    const T stored = elements[k], converted = in_frame<T>(body, frame_, is_position);
    all_converted[k] = converted;
    if (kIsFloat64 == has_float64_) {
      agrees = agrees && (is_position ? converts_to(stored, frame_.origin, frame_.length, body.position)
                                      : converts_to(stored, Vec3(0), frame_.speed, body.velocity));
    }
    if constexpr (!kIsFloat64) {
      if (is_position)
        agrees = agrees && stored.w == converted.w && (!frame_.periodic || largest_coordinate(stored) <= 0.5);
    }
  }
  agrees_ = agrees;
  if (!agrees) return;
  const bool are_same =
      std::memcmp(std::as_bytes(elements).data(), std::as_bytes(std::span(all_converted)).data(),
                  elements.size_bytes()) == 0;
  for (std::size_t k = 0; k < elements.size() && !are_same; ++k) {
    const T &stored = elements[k], &converted = all_converted[k];
    for (int part = 0; part < T::length(); ++part) {
      const BitsOf<T> difference =
          std::bit_cast<BitsOf<T>>(stored[part]) - std::bit_cast<BitsOf<T>>(converted[part]);
      const std::size_t index = T::length() * k + part;
      if (kIsFloat64 && difference + 128 < 256) {
        batch.small[index] = static_cast<std::int8_t>(difference);
      } else if (difference != 0) {
        batch.others.emplace_back(index, difference);
      }
    }
  }
  batch.others.shrink_to_fit();
  batches.push_back(std::move(batch));
}

template void PackedMotion::append(const ArrayLayout&, std::span<const Record>, const Snapshot&);
template void PackedMotion::append(const ArrayLayout&, std::span<const Vec3>, const Snapshot&);

bool PackedMotion::describes(const Snapshot& snapshot) const {
  return agrees_ && has(kPositions) && has(kVelocities) && has(kPositions64) == has_float64_ &&
         has(kVelocities64) == has_float64_ && fingerprint_of_motion(snapshot) == fingerprint_;
}

template <class T>
Array PackedMotion::unpack(const ArrayLayout& layout, const Snapshot& snapshot) const {
  if (!has(layout)) return nullptr;
  const std::vector<Batch>& batches = arrays_.at(&layout);
  BigVector<T> all(snapshot.particles.size() + snapshot.halos.size());
#pragma omp parallel for if (batches.size() > 1)
  for (std::size_t b = 0; b < batches.size(); ++b) {
    const Batch& batch = batches[b];
    const auto add = [&](std::size_t index, BitsOf<T> difference) {
      auto& number = all[batch.first + index / T::length()][static_cast<int>(index % T::length())];
      number = std::bit_cast<typename T::value_type>(std::bit_cast<BitsOf<T>>(number) + difference);
    };
    for (std::size_t i = batch.first; i < batch.first + batch.count; ++i)
      all[i] = in_frame<T>(saved_body(snapshot, i), frame_, holds_positions(layout));
    for (std::size_t index = 0; index < batch.small.size(); ++index)
      add(index, static_cast<BitsOf<T>>(std::int64_t{batch.small[index]}));
    for (const auto& [index, difference] : batch.others) add(index, static_cast<BitsOf<T>>(difference));
  }
  return host_array(std::move(all));
}

void PackedMotion::unpack(const Snapshot& snapshot, Store& store) const {
  for (const auto* const key : {&kPositions, &kVelocities}) store.set(*key, unpack<Record>(*key, snapshot));
  for (const auto* const key : {&kPositions64, &kVelocities64}) store.set(*key, unpack<Vec3>(*key, snapshot));
}

}  // namespace sombrero
