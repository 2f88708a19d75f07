#include "io/hdf5/saved_gas.h"

#include <cfloat>

namespace sombrero::io {
namespace {

struct GasField {
  const char* dataset;
  float GasParticle::*member;
  float least;
};

constexpr const char* kViscousVirials = "ViscousVirials";  // which earlier releases did not save
constexpr float kAnySign = -FLT_MAX;
constexpr std::array<GasField, 11> kGasFields = {{{"Masses", &GasParticle::mass, FLT_MIN},
                                                  {"Energies", &GasParticle::energy, 0},
                                                  {"Heating", &GasParticle::heating, kAnySign},
                                                  {"WantedSteps", &GasParticle::wanted_step, 0},
                                                  {"Supports", &GasParticle::support, FLT_MIN},
                                                  {"Densities", &GasParticle::density, FLT_MIN},
                                                  {"Divergences", &GasParticle::divergence, kAnySign},
                                                  {"Corrections", &GasParticle::correction, kAnySign},
                                                  {"Viscosities", &GasParticle::viscosity, 0},
                                                  {"Compressions", &GasParticle::compression, 0},
                                                  {"Conductions", &GasParticle::conduction, 0}}};

}  // namespace

void write_gas(const Hdf5Node& group, const GasState& gas) {
  const auto add = [&](const char* name, auto GasParticle::*member) {
    group.add_rows(name, gas.particles.size(), [&](std::size_t i) { return gas.particles[i].*member; });
  };
  group.set("UnitMass", gas.mass_unit);
  add("Rows", &GasParticle::row);
  add("Accelerations", &GasParticle::acceleration);
  add(kViscousVirials, &GasParticle::viscous_virial);
  for (const GasField& field : kGasFields) add(field.dataset, field.member);
}

std::shared_ptr<const GasState> read_gas(const Hdf5Node& group, std::size_t most_particles) {
  GasState gas{.mass_unit = group.number("UnitMass").value_or(0)};
  if (!(gas.mass_unit > 0) || std::isinf(gas.mass_unit))
    group.fail("its UnitMass is missing or out of range");
  const auto rows = group.at("Rows").read_all<std::vector<std::uint32_t>>(most_particles);
  gas.particles.resize(rows.size());
  for (std::size_t i = 0; i < rows.size(); ++i) gas.particles[i].row = rows[i];
  const auto read = [&]<class T>(const char* name, T GasParticle::*member, float least) {
    std::vector<T> values(rows.size());
    group.at(name).read(std::span(values));
    for (std::size_t i = 0; i < values.size(); ++i) {
      const glm::vec3 value(values[i]);
      if (glm::clamp(value, least, FLT_MAX) != value)
        group.at(name).fail(fmt::format("row {} is out of range", i));
      gas.particles[i].*member = values[i];
    }
  };
  read("Accelerations", &GasParticle::acceleration, kAnySign);
  for (GasParticle& particle : gas.particles) particle.viscous_virial = 0;
  if (group.find({kViscousVirials})) read(kViscousVirials, &GasParticle::viscous_virial, kAnySign);
  for (const GasField& field : kGasFields) read(field.dataset, field.member, field.least);
  return std::make_shared<const GasState>(std::move(gas));
}

}  // namespace sombrero::io
