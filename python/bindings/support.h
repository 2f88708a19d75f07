#pragma once

// Helpers shared by the bindings. The bindings are private: python/sombrero validates and converts user
// input.

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include "engine/particle_edits.h"
#include "sombrero/core/progress.h"
#include "sombrero/core/settings.h"

namespace sombrero {
class Store;
struct Checkpoint;
}  // namespace sombrero

namespace sombrero::python {

namespace nb = nanobind;

template <class T>
using InputArray = nb::ndarray<const T, nb::c_contig, nb::device::cpu>;
template <class T>
using Numpy = nb::ndarray<nb::numpy, T>;

/// Moves the values into a NumPy array without copying them.
template <class Number, class T, class Allocator>
Numpy<Number> to_numpy(std::vector<T, Allocator> values, std::initializer_list<std::size_t> shape) {
  using Values = std::vector<T, Allocator>;
  auto* const held = new Values(std::move(values));
  const nb::capsule owner(held, [](void* pointer) noexcept { delete static_cast<Values*>(pointer); });
  return {reinterpret_cast<Number*>(held->data()), shape, owner};
}

/// Returns an array with one row per element.
template <class T>
auto to_numpy(std::vector<T> values) {
  const std::size_t rows = values.size();
  if constexpr (std::is_arithmetic_v<T>) {
    return to_numpy<T>(std::move(values), {rows});
  } else if constexpr (std::is_enum_v<T>) {
    return to_numpy<std::underlying_type_t<T>>(std::move(values), {rows});
  } else {
    return to_numpy<double>(std::move(values), {rows, sizeof(T) / sizeof(double)});
  }
}

/// Copies each row of the array into one T.
template <class T, class Number>
std::vector<T> from_numpy(const InputArray<Number>& array) {
  const auto* const first = reinterpret_cast<const T*>(array.data());
  return {first, first + array.nbytes() / sizeof(T)};
}

/// Messages may quote files, whose bytes need not be UTF-8.
nb::str to_text(std::string_view text);
inline std::string to_path(const nb::bytes& path) { return {path.c_str(), path.size()}; }

/// As python/sombrero/_units.py names it.
inline const char* quantity_name(Quantity quantity) {
  constexpr std::array kNames = {"",     "length",       "mass",  "speed",        "time",
                                 "rate", "acceleration", "angle", "angular speed"};
  return kNames.at(static_cast<std::size_t>(quantity));
}

/// Queues a "note" or a "warning" until this thread calls take_messages().
void say(std::string_view kind, std::string_view message);

/// Releases the GIL for its lifetime. Ctrl-C interrupts any work that reports to progress().
class GilRelease {
 public:
  GilRelease();

  Progress& progress() { return progress_; }

 private:
  nb::gil_scoped_release released_;
  Progress progress_;
};

/// Returns work(progress), which must not touch Python's objects.
template <class Work>
auto without_gil(Work&& work) {
  GilRelease working;
  return work(working.progress());
}

/// A copy of one column, or None if there is no such column.
nb::object column_of(const Checkpoint& state, const std::string& name);
/// The names of the optional columns that a state has.
std::vector<std::string> optional_columns_in(const Store& state);

/// The float64 columns of a dict, without a copy. Each must have `count` rows.
class ColumnEdits : public ParticleEdits {
 public:
  ColumnEdits(const nb::dict& columns, std::size_t count);

 private:
  std::vector<InputArray<double>> arrays_;
};

/// Overwrites the columns named in `columns`. Each must have one row per particle.
void set_columns(Particles& particles, const nb::dict& columns);

void bind_process(nb::module_& module);
void bind_scenes(nb::module_& module);
void bind_tables(nb::module_& module);
void bind_gravity(nb::module_& module);
void bind_run(nb::module_& module);
void bind_measures(nb::module_& module);
void bind_sky(nb::module_& module);
void bind_orbits(nb::module_& module);
void bind_pictures(nb::module_& module);
void bind_observing(nb::module_& module);

}  // namespace sombrero::python
