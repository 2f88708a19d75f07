#include "io/table/table_columns.h"

#include <algorithm>

#include "io/table/sky_columns.h"
#include "scene/fields.h"
#include "scene/sun_frame.h"
#include "sombrero/core/errors.h"

namespace sombrero::io {
namespace {

// Each word is normalised, and has a space on both sides.
constexpr std::array<std::string_view, TableColumns::kTime> kAliases = {
    " m mass masses particlemass ",
    " x posx xpos positionx xposition rx ",
    " y posy ypos positiony yposition ry ",
    " z posz zpos positionz zposition rz ",
    " vx velx xvel velocityx xvelocity ",
    " vy vely yvel velocityy yvelocity ",
    " vz velz zvel velocityz zvelocity ",
    " id ids particleid particleids ",
    " component "};
/// These count only where no column has one of kAliases.
constexpr std::array<std::string_view, TableColumns::kId> kRarerAliases = {
    " mstar mtot massstar masstot starmass stellarmass totalmass ",
    " coordinatesx positionsx ",
    " coordinatesy positionsy ",
    " coordinatesz positionsz ",
    " xdot velocitiesx ",
    " ydot velocitiesy ",
    " zdot velocitiesz "};
constexpr std::array<std::string_view, 3> kGalacticVelocities = {" u uvel ", " v vvel ", " w wvel "};
constexpr std::string_view kTimeAliases =
    " t time snap snapshot step frame date datetime datetimejd calendardate epoch jd jdtdb jdut mjd ";
/// Reference frames, which may come between a name and its unit. A word comes before any prefix of it.
constexpr std::string_view kFrames =
    " galactocentric galactic galcen gal gc heliocentric helio hel lsr gsr icrs in ";

std::vector<std::string_view> words_in(std::string_view list) {
  std::vector<std::string_view> words;
  for (std::size_t at = 1; at < list.size(); at += words.back().size() + 1)
    words.push_back(list.substr(at, list.find(' ', at) - at));
  return words;
}

/// The name in the form used by kAliases, with the spaces around it.
std::string alias_of(std::string_view name) {
  std::string word = normalised_name(name.substr(0, name.find('/')));
  std::erase_if(word, [](char c) { return (c & 0x80) != 0; });
  return ' ' + word + ' ';
}

/// If `name` is `stem` followed only by a frame and a unit, returns the unit, which may be empty.
std::optional<std::string_view> unit_after(std::string_view name, std::string_view stem,
                                           Dimension dimension) {
  std::optional<std::string_view> rest = after_word(name, stem);
  if (!rest) return std::nullopt;
  for (const std::string_view frame : words_in(kFrames)) rest = after_word(*rest, frame).value_or(*rest);
  if (rest->empty()) return rest;
  // m_g and M_J are magnitudes, and x2 belongs to another particle.
  if (stem == "m" && rest->size() == 1) return std::nullopt;
  const bool is_unit = unit_named(*rest, dimension) || (rest->front() > '9' && names_no_unit(*rest));
  return is_unit ? rest : std::nullopt;
}

}  // namespace

std::optional<Dimension> TableColumns::dimension_of(Field field) {
  if (field == kMass) return Dimension::mass;
  if (field <= kZ) return Dimension::length;
  if (field <= kVz) return Dimension::velocity;
  return field == kTime ? std::optional(Dimension::time) : std::nullopt;
}

TableColumns::TableColumns(std::vector<ColumnName> names)
    : names_(std::move(names)), fields_(names_.size(), kFieldCount) {
  indices_.fill(-1);
  for (std::size_t i = 0; i < count(); ++i) {
    const std::string word = alias_of(names_[i].bare);
    for (int field = 0; field < kTime; ++field) {
      if (kAliases[field].find(word) == std::string_view::npos) continue;
      if (indices_[field] >= 0) repeated_ = kNames[field];
      take(static_cast<Field>(field), i);
    }
  }
  // Beside a plain x, z_helio is a redshift.
  const bool has_plain_x = has(kX);
  for (const Field field : {kMass, kX, kY, kZ}) {
    if (has(field)) continue;
    take_by_stem(field, kAliases[field]);
    take_by_stem(field, kRarerAliases[field]);
    if (field == kZ && has(kZ) && has_plain_x && name(kZ).unit.empty()) drop(kZ);
  }
  find_velocities_by_stem();
  take_by_stem(kTime, kTimeAliases);
  if (has(kTime) && name(kTime).unit == "K") drop(kTime);
  find_sky_columns();

  // Beside a V, U is a velocity or a magnitude.
  const bool has_v =
      std::ranges::any_of(names_, [](const ColumnName& name) { return alias_of(name.bare) == " v "; });
  for (const ParticleField& column : particle_fields()) {
    if (column.name == "u" && has_v) continue;
    const std::string word = alias_of(column.name);
    for (std::size_t i = count(); i-- > 0;) {
      if (fields_[i] != kFieldCount || alias_of(names_[i].bare) != word) continue;
      optional_.emplace_back(column.name, i);
      break;
    }
  }
}

TableColumns TableColumns::given(std::string_view list) {
  TableColumns columns(split_header(list, ','));
  if (!columns.fault().empty()) throw InputError("--columns {}: {}", list, columns.fault());
  columns.are_given_ = true;
  return columns;
}

void TableColumns::take(Field field, std::size_t index) {
  indices_[field] = static_cast<int>(index);
  fields_[index] = field;
}

void TableColumns::drop(Field field) {
  if (has(field)) fields_[index(field)] = kFieldCount;
  indices_[field] = -1;
}

void TableColumns::take_by_stem(Field field, std::string_view words) {
  const std::vector<std::string_view> stems = words_in(words);
  const Dimension dimension = dimension_of(field).value_or(Dimension::time);
  for (std::size_t i = 0; i < count() && !has(field); ++i) {
    if (fields_[i] != kFieldCount) continue;
    for (const std::string_view stem : stems) {
      const std::optional<std::string_view> unit = unit_after(names_[i].bare, stem, dimension);
      if (!unit) continue;
      if (!unit->empty()) names_[i].unit = *unit;
      take(field, i);
      break;
    }
  }
}

void TableColumns::find_velocities_by_stem() {
  constexpr std::array<Field, 3> kVelocity = {kVx, kVy, kVz};
  const bool has_plain = has(kVx) || has(kVy) || has(kVz);
  for (const Field field : kVelocity) {
    take_by_stem(field, kAliases[field]);
    take_by_stem(field, kRarerAliases[field]);
  }
  if (has_plain || has(kVx) || has(kVy)) return;
  // One of U, V and W alone is something else: a line-of-sight velocity, a magnitude or a thermal energy.
  drop(kVz);
  for (std::size_t axis = 0; axis < (has(kZ) ? 3U : 2U); ++axis)
    take_by_stem(kVelocity[axis], kGalacticVelocities[axis]);
  has_galactic_velocities_ = has(kVx) && has(kVy) && has(kVz) == has(kZ);
  if (has_galactic_velocities_) return;
  for (const Field field : kVelocity) drop(field);
}

void TableColumns::find_sky_columns() {
  if (has(kX) && has(kY) && has(kZ)) return;
  std::vector<ColumnName> names = names_;
  const auto find = [&](SkyColumn column) { return find_sky_column(names, column); };
  if (!find(SkyColumn::ra) || !find(SkyColumn::dec)) return;
  const std::optional<std::size_t> parallax = find(SkyColumn::parallax);
  // Beside sky coordinates with a distance, x and y are places on a detector.
  if (has(kX) && has(kY) && !parallax && !find(SkyColumn::distance)) return;
  is_catalogue_ = true;
  if (repeated_ != kNames[kMass]) repeated_ = {};
  for (const Field field : {kX, kY, kZ, kVx, kVy, kVz, kTime}) drop(field);
  for (const Field field : {kX, kY, kZ, kVx, kVy, kVz}) {
    const std::optional<std::size_t> found = find(static_cast<SkyColumn>(field - kX));
    if (!found) continue;
    take(field, *found);
    if (std::ranges::count(names, names[*found].text, &ColumnName::text) > 1)
      repeated_ = standard_name(field);
  }
  if (const std::optional<std::size_t> source_id = find(SkyColumn::source_id)) {
    drop(kId);
    take(kId, *source_id);
  }
  parallax_ = parallax;
  if (parallax) optional_.emplace_back(kParallax, *parallax);
  names_ = std::move(names);
}

std::string_view TableColumns::standard_name(Field field) const {
  return is_catalogue_ && field >= kX && field <= kVz ? kSkyColumnNames[field - kX] : kNames[field];
}

std::size_t TableColumns::known_count() const {
  return static_cast<std::size_t>(std::ranges::count_if(indices_, [](int index) { return index >= 0; }));
}

std::size_t TableColumns::needed_count() const {
  return *std::max_element(indices_.begin(), indices_.begin() + kId) + 1;
}

std::string TableColumns::fault() const {
  if (!repeated_.empty()) return fmt::format("two columns are named {}", repeated_);
  if (is_catalogue_) return "";
  const bool moves = has(kVx) || has(kVy) || has(kVz);
  for (const Field field : {kX, kY, kZ, kVx, kVy, kVz}) {
    const bool needed = field < kZ || (field == kZ ? has(kVz) : moves && (field != kVz || has(kZ)));
    if (needed && !has(field)) return fmt::format("no column is named {}", kNames[field]);
  }
  return "";
}

void TableColumns::override_header(const TableColumns& header) {
  names_.resize(std::max(count(), header.count()));
  fields_.resize(names_.size(), kFieldCount);
  for (std::size_t i = 0; i < header.count(); ++i) {
    const ColumnName& in_header = header.names_[i];
    const std::optional<Dimension> dimension = dimension_of(fields_[i]);
    if (fields_[i] == kFieldCount && !in_header.text.empty()) names_[i].text = in_header.text;
    if (is_catalogue_ && names_[i].unit.empty()) names_[i].unit = in_header.unit;
    if (!dimension || !names_[i].unit.empty()) continue;
    // An unknown name may still end in a unit, as east_kpc does.
    const std::size_t last_word = in_header.bare.find_first_of("_ ");
    const std::string ending = last_word == std::string::npos ? "" : in_header.bare.substr(last_word + 1);
    names_[i].unit = ending.size() > 1 && unit_named(ending, *dimension) ? ending : in_header.unit;
  }
}

}  // namespace sombrero::io
