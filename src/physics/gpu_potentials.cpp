#include "physics/gpu_potentials.h"

#include <algorithm>

#include "compute/gl/timing.h"
#include "physics/halo_layout.glsl.h"
#include "scene/analytic_field.h"

namespace sombrero::gpu {
namespace {

static_assert(kHaloIntervals == RigidHalo::kIntervals);

std::vector<HaloTable> tables_of(const std::vector<RigidHalo>& halos) {
  std::vector<HaloTable> tables;
  for (const RigidHalo& halo : halos) {
    tables.push_back(
        {static_cast<float>(halo.scale), static_cast<float>(halo.mass), halo.compactness(), 0, {}});
    std::ranges::copy(halo.table, tables.back().table.begin());
  }
  return tables;
}

static_assert(kPointKind == static_cast<int>(PotentialKind::point) &&
              kBarKind == static_cast<int>(PotentialKind::bar));

std::vector<Formula> formulas_of(const std::vector<AnalyticPotential>& shapes, double time,
                                 double least_core) {
  std::vector<Formula> formulas;
  for (const AnalyticPotential& shape : shapes) {
    const double angle = shape.angle + shape.pattern_speed * time;
    const glm::dvec2 orders = glm::dvec2(1.5, 1) - shape.slope / 2;
    formulas.push_back({.centre = glm::vec4(shape.position, 0),
                        .tip = shape.length * glm::dvec2(std::cos(angle), std::sin(angle)),
                        .orders = orders,
                        .gammas = glm::dvec2(std::tgamma(orders.x), std::tgamma(orders.y)),
                        .strength = static_cast<float>(shape.mass + square(shape.speed)),
                        .radius = static_cast<float>(shape.radius),
                        .height = static_cast<float>(shape.height),
                        .squeeze = static_cast<float>(1 / square(shape.axis_ratio)),
                        .kind = static_cast<int>(shape.kind),
                        .least_core = static_cast<float>(AnalyticField(shape, least_core).least_core())});
  }
  return formulas;
}

}  // namespace

ExternalForces::ExternalForces(const ForceSetup& setup, const Externals& externals,
                               std::span<const float> softenings, double least_core)
    : setup_(setup),
      field_(externals.field),
      halo_count_(externals.halos.size()),
      parts_(setup.count + halo_count_, std::max<std::size_t>(halo_count_, 1)),
      halos_(buffer_with(tables_of(externals.halos))),
      analytic_(externals.analytic),
      least_core_(least_core),
      formulas_(buffer_with(formulas_of(analytic_, 0, least_core))),
      softenings_(buffer_with(analytic_.empty() ? std::vector<float>()
                                                : std::vector(softenings.begin(), softenings.end()))) {
  if (halo_count_ == 0 && field_ == Vec3(0) && analytic_.empty()) return;
  for (const char* name : {"ACCELERATE", "REACT"})
    pulling_.push_back(stage("physics/externals.comp", name, "halos and field"));
}

gl::Program ExternalForces::stage(std::string_view file, const char* name, std::string label) const {
  gl::Program program = make_stage(file, setup_, name, std::move(label));
  program.set("count", setup_.count).set("periodic", static_cast<int>(setup_.periodic));
  program.set("halo_count", halo_count_).set("field", glm::vec3(field_)).set("part_count", parts_.groups);
  program.set("formula_count", analytic_.size());
  return program;
}

void ExternalForces::bind(double time) {
  if (std::ranges::any_of(analytic_,
                          [](const AnalyticPotential& shape) { return shape.pattern_speed != 0; })) {
    const std::vector<Formula> turned = formulas_of(analytic_, time, least_core_);
    formulas_.write(turned.data(), turned.size() * sizeof(Formula));
  }
  parts_.buffer.bind(kPartsBuffer);
  halos_.bind(kHalosBuffer);
  formulas_.bind(kFormulasBuffer);
  softenings_.bind(kBodySofteningsBuffer);
}

void ExternalForces::add(double time) {
  if (pulling_.empty()) return;
  bind(time);
  pulling_[0].run_groups(parts_.groups);
  pulling_[1].run_groups(halo_count_);
  gl::PassProfile::note_visits(setup_.count * std::max<std::size_t>(halo_count_, 1));
}

EnergySums ExternalForces::sum_energies(double time) {
  while (summing_.size() < 2)
    summing_.push_back(stage("physics/energy.comp", summing_.empty() ? "PARTS" : "TOTAL", "energy"));
  bind(time);
  summing_[0].run_groups(parts_.groups);
  summing_[1].run_groups(1);
  total_.start(parts_.buffer, sizeof(Sum));
  const auto [high, low] = total_.get<Sum>();
  const glm::dvec4 sum = glm::dvec4(high) + glm::dvec4(low);
  return {sum.x, sum.y, sum.z, sum.w};
}

}  // namespace sombrero::gpu
