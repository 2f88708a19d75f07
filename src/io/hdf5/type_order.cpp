#include "io/hdf5/type_order.h"

#include <cstring>

#include "platform/big_vector.h"

namespace sombrero::io {
namespace {

constexpr std::size_t kRowsPerOrderChunk = 1 << 16;

}  // namespace

TypeOrder::TypeOrder(std::span<const Component> components, std::span<const int> types,
                     const std::vector<TypeRun>& runs)
    : components_(components), types_(types) {
  NextRows next{}, ends{};
  for (const TypeRun& run : runs) {
    next[run.type] = run.range.begin;
    ends[run.type] = run.range.end;
  }
  for (std::size_t i = 0; i < components.size(); ++i) {
    if (i % kRowsPerOrderChunk == 0) chunk_starts_.push_back(next);
    const std::size_t row = next[types[static_cast<std::size_t>(components[i])]]++;
    is_identity_ = is_identity_ && row == i;
  }
  fits_ = std::ranges::equal(next, ends, std::less_equal());
}

template <class Visit>
void TypeOrder::for_each_row(Visit visit) const {
  const std::span<const Component> components = components_;
  const std::span<const int> types = types_;
#pragma omp parallel for firstprivate(visit, components, types) if (chunk_starts_.size() > 1)
  for (std::size_t chunk = 0; chunk < chunk_starts_.size(); ++chunk) {
    NextRows next = chunk_starts_[chunk];
    const std::size_t end = std::min((chunk + 1) * kRowsPerOrderChunk, components.size());
    for (std::size_t i = chunk * kRowsPerOrderChunk; i < end; ++i)
      visit(i, next[types[static_cast<std::size_t>(components[i])]]++);
  }
}

void TypeOrder::restore(Particles& particles, const std::string& row_column) const {
  if (is_identity_) return;
  // The rows are numbered afresh at the end, and until then their column is the scratch space.
  auto numbered = particles.optional_columns.extract(row_column);
  BigVector<double> spare(numbered ? 0 : particles.size());
  double* const scratch = numbered ? numbered.mapped().data() : spare.data();
  const auto reorder = [&]<class T>(std::vector<T>& column) {
    for (std::size_t offset = 0; offset < sizeof(T); offset += sizeof(double)) {
      std::byte* const first = reinterpret_cast<std::byte*>(column.data()) + offset;
      for_each_row([=](std::size_t i, std::size_t row) {
        std::memcpy(scratch + i, first + row * sizeof(T), sizeof(double));
      });
#pragma omp parallel for firstprivate(first, scratch) if (chunk_starts_.size() > 1)
      for (std::size_t i = 0; i < column.size(); ++i)
        std::memcpy(first + i * sizeof(T), scratch + i, sizeof(double));
    }
  };
  reorder(particles.id);
  reorder(particles.mass);
  reorder(particles.position);
  reorder(particles.velocity);
  for (auto& [name, values] : particles.optional_columns) reorder(values);
  if (!numbered) return;
  for_each_row([=](std::size_t i, std::size_t row) { scratch[i] = static_cast<double>(row); });
  particles.optional_columns.insert(std::move(numbered));
}

}  // namespace sombrero::io
