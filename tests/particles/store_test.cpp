#include "particles/store.h"

#include "modules/sph/gas_array.h"
#include "scene/module_declaration.h"
#include "scene/solver_state.h"
#include "support/samples.h"

namespace sombrero::test {
namespace {

using gas::GasParticle;
using gas::kGas;

/// A star in row 0, and gas in rows 1 and 2, which the gas array lists in the other order.
Store star_and_gas() {
  Particles particles = on_x_axis({0, 1, 2}, {5, 1, 3});
  particles.component[1] = particles.component[2] = Component::gas;
  Store store;
  store.columns = std::make_shared<Particles>(particles);
  store.set(kVelocities64, host_array(BigVector<Vec3>(3, Vec3(8))));
  store.set(kGas,
            host_array(BigVector<GasParticle>{
                {.row = 2, .mass = 0.75, .energy = 4, .heating = 8, .wanted_step = 1, .density = 2},
                {.row = 1, .mass = 0.25, .energy = 6, .density = 3}}),
            4);
  return store;
}

TEST(Store, EditingACopyCopiesOnlyThatArray) {
  const Store original = star_and_gas();
  Store copy = original;
  const std::span<GasParticle> edited = copy.edit(kGas);
  edited[0].energy = 9;
  EXPECT_EQ(original.view(kGas)[0].energy, 4);
  EXPECT_EQ(copy.edit(kGas).data(), edited.data()) << "the second edit is in place";
  EXPECT_EQ(copy.entry(kGas).mass_unit, 4);
  EXPECT_EQ(copy.view(kVelocities64).data(), original.view(kVelocities64).data());
  copy.edit_columns().mass[0] = 7;
  EXPECT_EQ(original.columns->mass[0], 5);
}

TEST(Store, ScalesEachMemberByItsUnits) {
  Store store = star_and_gas();
  store.scale_durations(2);
  const GasParticle& particle = store.view(kGas)[0];
  EXPECT_EQ(store.view(kVelocities64)[1], Vec3(4));
  EXPECT_EQ(particle.energy, 1);
  EXPECT_EQ(particle.heating, 1);
  EXPECT_EQ(particle.wanted_step, 2);
  EXPECT_EQ(particle.density, 2);
}

TEST(Store, ExportsFieldsInTheUsersOrderAndUnits) {
  const Store store = star_and_gas();
  const UnitFactors units{.length = 2, .speed = 10, .axes = 2};
  Particles particles = *store.columns;
  store.export_fields(units, particles);
  EXPECT_THAT(particles.optional_columns.at("u"), testing::ElementsAre(testing::IsNan(), 600, 400));
  EXPECT_THAT(particles.optional_columns.at("density"), testing::ElementsAre(testing::IsNan(), 3, 2));
  EXPECT_TRUE(store.agrees_with_fields(units, particles));
  for (const auto& edit : std::initializer_list<void (*)(Particles&)>{
           [](Particles& p) { p.optional_columns["u"][1] = 1; }, [](Particles& p) { p.mass[2] = 1; },
           [](Particles& p) { std::swap(p.component[0], p.component[1]); }}) {
    Particles edited = particles;
    edit(edited);
    EXPECT_FALSE(store.agrees_with_fields(units, edited));
  }
}

TEST(Store, EveryLayoutDescribesAllOfItsElement) {
  for (const ArrayLayout* const layout : array_layouts()) {
    std::size_t end = 0;
    for (const ArrayMember& member : layout->members) {
      EXPECT_EQ(member.offset, end) << member.dataset;
      end += std::visit([]<class T>(std::type_identity<T>) { return sizeof(T); }, member.type);
      if (member.field.empty() || member.field == "mass") continue;
      ASSERT_NE(find_field(member.field), nullptr) << member.field;
      EXPECT_EQ(find_field(member.field)->units, member.units) << member.field;
      EXPECT_EQ(find_field(member.field)->role, member.role) << member.field;
    }
    EXPECT_EQ(end, layout->stride) << layout->group;
  }
}

}  // namespace
}  // namespace sombrero::test
