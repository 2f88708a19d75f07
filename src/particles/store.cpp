#include "particles/store.h"

#include <algorithm>

#include "particles/columns.h"

namespace sombrero {
namespace {

template <class T>
void scale_member(const ArrayLayout& layout, const ArrayMember& member, std::span<std::byte> bytes,
                  double factor) {
  if constexpr (!std::is_integral_v<T>) {
    const T scale(factor);
    for (std::size_t i = 0; i < bytes.size() / layout.stride; ++i) layout.at<T>(bytes, i, member) *= scale;
  }
}

/// Calls visit(entry, member) for each member of a component's array that is a particle field.
template <class Visit>
void for_exported_members(const Store& store, Visit&& visit) {
  for (const Store::Entry& entry : store.entries()) {
    for (const ArrayMember& member : entry.layout->members) {
      if (!member.field.empty()) visit(entry, member);
    }
  }
}

}  // namespace

const Store::Entry& Store::entry(const ArrayLayout& layout) const {
  static const Entry kMissing{};
  const auto found = std::ranges::find(entries_, &layout, &Entry::layout);
  return found != entries_.end() ? *found : kMissing;
}

void Store::set(const ArrayLayout& layout, Array array, std::optional<double> mass_unit) {
  auto found = std::ranges::find(entries_, &layout, &Entry::layout);
  if (found == entries_.end()) found = entries_.insert(found, {&layout});
  *found = {&layout, std::move(array), mass_unit.value_or(found->mass_unit)};
  if (!found->array) entries_.erase(found);
}

std::span<std::byte> Store::edit_bytes(const ArrayLayout& layout) {
  if (!has(layout)) return {};
  if (const Array& shared = entry(layout).array; shared.use_count() > 1) {
    // This may happen in every step. A BigVector would map fresh pages each time, where malloc reuses them.
    set(layout, host_array(std::vector(shared->host_bytes().begin(), shared->host_bytes().end())));
  }
  return entry(layout).array->host_bytes();
}

Particles& Store::edit_columns() {
  if (columns.use_count() > 1) columns = std::make_shared<Particles>(*columns);
  return const_cast<Particles&>(*columns);
}

void Store::drop_float64() {
  std::erase_if(entries_, [](const Entry& entry) { return entry.layout->group == kPositions64.group; });
}

void Store::insert(std::size_t row, const Store& more) {
  for (const Entry& added : more.entries_) {
    const std::span<std::byte> old = entry(*added.layout).array->host_bytes(),
                               extra = added.array->host_bytes();
    const std::size_t split = row * added.layout->stride;
    BigVector<std::byte> joined(old.size() + extra.size());
    std::ranges::copy(old.first(split), joined.begin());
    std::ranges::copy(old.subspan(split), std::ranges::copy(extra, &joined[split]).out);
    set(*added.layout, host_array(std::move(joined)));
  }
}

void Store::remove(std::span<const std::uint32_t> rows) {
  const auto rows_kept_of = [&](std::size_t count) {
    std::vector<std::size_t> kept;
    for (std::size_t row = 0; row < count; ++row) {
      if (!std::ranges::binary_search(rows, row)) kept.push_back(row);
    }
    return kept;
  };
  for (Entry& entry : entries_) {
    const std::size_t stride = entry.layout->stride;
    const std::span<std::byte> old = entry.array->host_bytes();
    BigVector<std::byte> bytes(old.size() - rows.size() * stride);
    auto end = bytes.begin();
    for (const std::size_t row : rows_kept_of(entry.size()))
      end = std::copy_n(&old[row * stride], stride, end);
    entry.array = host_array(std::move(bytes));
  }
  columns = std::make_shared<Particles>(columns->select(rows_kept_of(size())));
}

void Store::scale_durations(double factor) {
  constexpr std::size_t kChunk = 512;  // elements, which stay in the cache from one member to the next
  const UnitFactors change{.speed = 1 / factor, .time = factor};
  for (const Entry& entry : entries_) {
    const ArrayLayout& layout = *entry.layout;
    std::vector<std::pair<const ArrayMember*, double>> scaled;
    for (const ArrayMember& member : layout.members) {
      if (!layout.is_on_device && member.units.time != member.units.speed)
        scaled.emplace_back(&member, change.of(member.units));
    }
    if (scaled.empty() || entry.array->gl_buffer() != 0) continue;
    const std::span<std::byte> bytes = edit_bytes(layout);
    for (std::size_t first = 0; first < bytes.size(); first += kChunk * layout.stride) {
      const auto chunk = bytes.subspan(first, std::min(kChunk * layout.stride, bytes.size() - first));
      for (const auto& one : scaled) {
        std::visit(
            [&]<class T>(std::type_identity<T>) { scale_member<T>(layout, *one.first, chunk, one.second); },
            one.first->type);
      }
    }
  }
}

void Store::export_fields(UnitFactors units, Particles& particles) const {
  for_exported_members(*this, [&](const Entry& entry, const ArrayMember& member) {
    const std::size_t count = entry.size();
    if (member.field == "mass" || count == 0) return;
    units.mass = entry.mass_unit;
    const double unit = units.of(member.units);
    const ArrayLayout& layout = *entry.layout;
    const std::span<std::byte> bytes = entry.array->host_bytes();
    std::vector<double>& column = make_optional_column(particles, member.field);
#pragma omp parallel for if (count > kRecordsWorthThreads)
    for (std::size_t i = 0; i < count; ++i)
      column[layout.at<std::uint32_t>(bytes, i, layout.members[0])] =
          unit * layout.at<float>(bytes, i, member);
  });
}

void Store::remove_exported_fields() {
  for_exported_members(*this, [&](const Entry& entry, const ArrayMember& member) {
    if (columns->optional_column(member.field).empty()) return;
    Particles& particles = edit_columns();
    std::vector<double>& column = make_optional_column(particles, member.field);
    for (std::size_t i = 0; i < entry.size(); ++i) column[entry.row_of(i)] = NAN;
    if (std::ranges::all_of(column, [](double value) { return std::isnan(value); }))
      particles.optional_columns.erase(std::string(member.field));
  });
}

bool Store::agrees_with_fields(UnitFactors units, const Particles& particles) const {
  for (const Entry& entry : entries_) {
    const std::optional<Component> component = entry.layout->component;
    if (!component) continue;
    if (std::cmp_not_equal(entry.size(), std::ranges::count(particles.component, *component))) return false;
    std::vector<bool> is_listed(particles.size());
    for (std::size_t i = 0; i < entry.size(); ++i) {
      const std::uint32_t row = entry.row_of(i);
      if (row >= particles.size() || is_listed[row] || particles.component[row] != component) return false;
      is_listed[row] = true;
    }
  }
  bool agrees = true;
  for_exported_members(*this, [&](const Entry& entry, const ArrayMember& member) {
    if (member.role == FieldRole::derived) return;
    units.mass = entry.mass_unit;
    const double unit = units.of(member.units);
    const std::span<const double> column =
        member.field == "mass" ? particles.mass : particles.optional_column(member.field);
    for (std::size_t i = 0; agrees && i < entry.size(); ++i) {
      agrees = !column.empty() && static_cast<float>(column[entry.row_of(i)] / unit) ==
                                      entry.layout->at<float>(entry.array->host_bytes(), i, member);
    }
  });
  return agrees;
}

}  // namespace sombrero
