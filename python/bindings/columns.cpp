// Particles as a dict of NumPy arrays.

#include "engine/checkpoint.h"
#include "scene/fields.h"
#include "sombrero/core/errors.h"
#include "support.h"

namespace sombrero::python {
namespace {

/// Empty if there is no such column. `arrays` keeps the values alive, since nanobind may have converted them.
template <class Number, class T>
std::span<const T> column_in(const nb::dict& columns, const std::string& name, std::size_t count,
                             std::vector<InputArray<Number>>& arrays) {
  if (!columns.contains(name)) return {};
  const InputArray<Number>& array = arrays.emplace_back(nb::cast<InputArray<Number>>(columns[name.c_str()]));
  const std::span values(reinterpret_cast<const T*>(array.data()), array.nbytes() / sizeof(T));
  if (values.size() != count)
    throw InputError("{} has {} rows, and there are {} particles", name, values.size(), count);
  return values;
}

template <class Number, class T>
void copy_column(const nb::dict& columns, const std::string& name, std::vector<T>& column) {
  std::vector<InputArray<Number>> arrays;
  std::ranges::copy(column_in<Number, T>(columns, name, column.size(), arrays), column.begin());
}

/// A BigVector reuses the memory of the last step's array.
template <class Number, class T>
nb::object copy_to_numpy(const std::vector<T>& column) {
  return nb::cast(to_numpy<Number>(BigVector<T>(column.begin(), column.end()), {column.size()}));
}

}  // namespace

nb::object column_of(const Checkpoint& state, const std::string& name) {
  const ParticleView now = state.view();
  if (name == "position" || name == "velocity") {
    BigVector<Vec3> values(now.size());
    without_gil([&](Progress&) { (name == "position" ? now.position : now.velocity).copy_to(values); });
    return nb::cast(to_numpy<double>(std::move(values), {now.size(), 3}));
  }
  if (name == "mass") return copy_to_numpy<double>(now.columns.mass);
  if (name == "id") return copy_to_numpy<std::int64_t>(now.columns.id);
  if (name == "component") return copy_to_numpy<std::uint8_t>(now.columns.component);
  if (name == "galaxy") return copy_to_numpy<std::uint16_t>(now.columns.galaxy);
  const std::shared_ptr<const Particles> all = state.columns();
  const auto found = all->optional_columns.find(name);
  return found != all->optional_columns.end() ? copy_to_numpy<double>(found->second) : nb::none();
}

std::vector<std::string> optional_columns_in(const Store& state) {
  std::vector<std::string> names;
  for (const ParticleField& field : particle_fields()) {
    const auto holds_field = [&](const Store::Entry& entry) {
      return entry.layout->component &&
             std::ranges::count(entry.layout->members, field.name, &ArrayMember::field) > 0 &&
             std::ranges::find(state.columns->component, *entry.layout->component) !=
                 state.columns->component.end();
    };
    if (state.columns->optional_columns.contains(field.name) ||
        std::ranges::any_of(state.entries(), holds_field))
      names.emplace_back(field.name);
  }
  return names;
}

ColumnEdits::ColumnEdits(const nb::dict& columns, std::size_t count) {
  position = column_in<double, Vec3>(columns, "position", count, arrays_);
  velocity = column_in<double, Vec3>(columns, "velocity", count, arrays_);
  mass = column_in<double, double>(columns, "mass", count, arrays_);
  for (const ParticleField& field : particle_fields()) {
    if (const std::string name(field.name); columns.contains(name))
      optional_columns[name] = column_in<double, double>(columns, name, count, arrays_);
  }
}

void set_columns(Particles& particles, const nb::dict& columns) {
  ColumnEdits(columns, particles.size()).apply_to(particles);
  copy_column<std::int64_t>(columns, "id", particles.id);
  copy_column<std::uint8_t>(columns, "component", particles.component);
  copy_column<std::uint16_t>(columns, "galaxy", particles.galaxy);
}

}  // namespace sombrero::python
