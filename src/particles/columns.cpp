#include "particles/columns.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "platform/memory.h"

namespace sombrero {
namespace {

template <class T>
std::vector<T> rows_of(const std::vector<T>& column, std::span<const std::size_t> rows) {
  std::vector<T> chosen(rows.size());
  for (std::size_t i = 0; i < rows.size(); ++i) chosen[i] = column[rows[i]];
  return chosen;
}

void resize_optional_columns(Particles& particles, std::size_t count) {
  drop_stale_columns(particles);
  for (auto& [name, values] : particles.optional_columns) values.resize(count, NAN);
}

}  // namespace

std::vector<double>& make_optional_column(Particles& particles, std::string_view name) {
  std::vector<double>& values = particles.optional_columns[std::string(name)];
  values.resize(particles.size(), NAN);
  return values;
}

void scale_optional_column(Particles& particles, std::string_view name, double factor) {
  const auto found = particles.optional_columns.find(name);
  if (found == particles.optional_columns.end()) return;
  for (double& value : found->second) value *= factor;
}

void drop_stale_columns(Particles& particles) {
  std::erase_if(particles.optional_columns,
                [&](const auto& column) { return column.second.size() != particles.size(); });
}

bool have_equal_columns(const Particles& a, const Particles& b) {
  bool are_equal = true;
  for_required_columns([&](const auto& one, const auto& other) { are_equal = are_equal && one == other; }, a,
                       b);
  return are_equal &&
         std::ranges::equal(a.optional_columns, b.optional_columns, [](const auto& one, const auto& other) {
           return one.first == other.first && std::ranges::equal(std::as_bytes(std::span(one.second)),
                                                                 std::as_bytes(std::span(other.second)));
         });
}

std::size_t bytes_of(const Particles& particles) {
  std::size_t bytes = particles.optional_columns.size() * particles.size() * sizeof(double);
  for_required_columns([&](const auto& column) { bytes += std::span(column).size_bytes(); }, particles);
  return bytes;
}

std::size_t Particles::galaxy_count() const { return galaxy.empty() ? 0 : std::ranges::max(galaxy) + 1; }

std::span<const double> Particles::optional_column(std::string_view name) const {
  const auto found = optional_columns.find(name);
  if (found == optional_columns.end() || found->second.size() != size()) return {};
  return found->second;
}

void Particles::resize(std::size_t count) {
  const auto kept = static_cast<std::int64_t>(std::min(size(), count));
  if (kept == 0) reserve(count);
  resize_optional_columns(*this, count);
  for_required_columns([&]<class T>(std::vector<T>& column) { column.resize(count, T(0)); }, *this);
  std::iota(id.begin() + kept, id.end(), kept);
}

// Touching small pages for the first time takes longer than reading a file into them.
void Particles::reserve(std::size_t count) {
  for_required_columns(
      [&]<class T>(std::vector<T>& column) {
        column.reserve(count);
        platform::advise_huge_pages(column.data(), count * sizeof(T));
      },
      *this);
}

void Particles::add(double particle_mass, const Vec3& x, const Vec3& v, Component kind) {
  if (!optional_columns.empty()) resize_optional_columns(*this, size() + 1);
  id.push_back(static_cast<std::int64_t>(size()));
  galaxy.push_back(galaxy.empty() ? 0 : galaxy.back());
  mass.push_back(particle_mass);
  component.push_back(kind);
  position.push_back(x);
  velocity.push_back(v);
}

Particles Particles::select(std::span<const std::size_t> rows) const {
  Particles chosen;
  // A run's store keeps its positions and velocities elsewhere, and those columns are then empty.
  for_required_columns(
      [&](auto& to, const auto& from) {
        if (!from.empty()) to = rows_of(from, rows);
      },
      chosen, *this);
  for (const auto& [name, values] : optional_columns) {
    if (values.size() == size()) chosen.optional_columns[name] = rows_of(values, rows);
  }
  return chosen;
}

void Particles::permute(std::span<const std::size_t> rows) {
  drop_stale_columns(*this);
  for_required_columns([&](auto& column) { column = rows_of(column, rows); }, *this);
  for (auto& [name, values] : optional_columns) values = rows_of(values, rows);
}

void Particles::append(const Particles& more) {
  if (&more == this) return append(Particles(more));
  const auto first = static_cast<std::ptrdiff_t>(size());
  resize_optional_columns(*this, size() + more.size());
  for_required_columns([](auto& to, const auto& from) { to.insert(to.end(), from.begin(), from.end()); },
                       *this, more);
  for (const auto& [name, values] : more.optional_columns) {
    if (values.size() == more.size())
      std::ranges::copy(values, make_optional_column(*this, name).begin() + first);
  }
}

}  // namespace sombrero
