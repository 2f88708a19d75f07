// Particles as a dict of NumPy arrays.

#include "particles/columns.h"

#include "scene/fields.h"
#include "sombrero/core/errors.h"
#include "support.h"

namespace sombrero::python {
namespace {

template <class Number, class T>
void copy_column(const nb::dict& columns, const std::string& name, std::vector<T>& column) {
  if (!columns.contains(name)) return;
  std::vector<T> values = from_numpy<T>(nb::cast<InputArray<Number>>(columns[name.c_str()]));
  if (values.size() != column.size())
    throw InputError("{} has {} rows, and there are {} particles", name, values.size(), column.size());
  column = std::move(values);
}

}  // namespace

nb::dict columns_of(Particles particles) {
  nb::dict columns;
  columns["position"] = to_numpy(std::move(particles.position));
  columns["velocity"] = to_numpy(std::move(particles.velocity));
  columns["mass"] = to_numpy(std::move(particles.mass));
  columns["id"] = to_numpy(std::move(particles.id));
  columns["component"] = to_numpy(std::move(particles.component));
  columns["galaxy"] = to_numpy(std::move(particles.galaxy));
  for (const ParticleField& known : particle_fields()) {
    if (const auto found = particles.optional_columns.find(known.name);
        found != particles.optional_columns.end())
      columns[found->first.c_str()] = to_numpy(std::move(found->second));
  }
  return columns;
}

void set_columns(Particles& particles, const nb::dict& columns) {
  copy_column<double>(columns, "position", particles.position);
  copy_column<double>(columns, "velocity", particles.velocity);
  copy_column<double>(columns, "mass", particles.mass);
  copy_column<std::int64_t>(columns, "id", particles.id);
  copy_column<std::uint8_t>(columns, "component", particles.component);
  copy_column<std::uint16_t>(columns, "galaxy", particles.galaxy);
  for (const ParticleField& known : particle_fields()) {
    if (const std::string name(known.name); columns.contains(name))
      copy_column<double>(columns, name, make_optional_column(particles, name));
  }
}

}  // namespace sombrero::python
