#include "modules/gpu/gas_arrays.h"

#include "compute/gl/gpu_arrays.h"
#include "modules/ageing/ageing.h"
#include "particles/columns.h"

namespace sombrero::gas::device {
namespace {

using modules::ageing::kInitialMass;

constexpr std::size_t kTexelBytes = sizeof(glm::uvec4);
using RecordTexels = std::array<glm::uvec4, 2>;

/// The columns of a StarRecord, as the device holds them.
class StarColumns {
 public:
  explicit StarColumns(const Store& state)
      : columns_(state.columns),
        births_(columns_->optional_column("birth_time")),
        initial_masses_(columns_->optional_column(kInitialMass.name)),
        metallicities_(columns_->optional_column("metallicity")),
        mass_unit_(state.entry(kGas).mass_unit) {}

  [[nodiscard]] StarRecord at(std::size_t row) const {
    const auto or_zero = [row](std::span<const double> column) {
      return column.empty() || !std::isfinite(column[row]) ? 0 : column[row];
    };
    const Component kind = columns_->component[row];
    const bool is_born = !births_.empty() && std::isfinite(births_[row]);
    const int flags = (kind == Component::gas ? kIsGas : 0) | (kind == Component::star ? kIsFieldStar : 0) |
                      (is_born ? kHasBirthTime : 0) |
                      (is_born && modules::ageing::is_ageing(*columns_, births_, row) ? kCanAge : 0);
    const glm::vec2 birth = split_time(or_zero(births_));
    const std::uint64_t id = columns_->id[row];
    return {birth.x,
            birth.y,
            static_cast<float>(columns_->mass[row] / mass_unit_),
            static_cast<std::uint32_t>(flags),
            static_cast<float>(or_zero(initial_masses_) / mass_unit_),
            static_cast<float>(or_zero(metallicities_)),
            static_cast<std::uint32_t>(id),
            static_cast<std::uint32_t>(id >> 32)};
  }

 private:
  std::shared_ptr<const Particles> columns_;  // its second owner, so an edit of the store makes a copy
  std::span<const double> births_, initial_masses_, metallicities_;
  double mass_unit_;
};

template <class T>
BigVector<T> read_all(const gl::Buffer& buffer) {
  constexpr std::size_t kChunk = std::size_t{16} << 20;  // bytes
  BigVector<T> values(buffer.size() / sizeof(T));
  const std::span<std::byte> bytes = std::as_writable_bytes(std::span(values));
  gl::ReadBack copy(std::min(bytes.size(), kChunk));
  for (std::size_t done = 0; done < bytes.size(); done += kChunk) {
    const std::size_t count = std::min(bytes.size() - done, kChunk);
    copy.start(buffer, count, done);
    copy.get(&bytes[done], count);
  }
  return values;
}

// A value that the device has not changed keeps its float64 digits.
void update_columns(Store& state, std::span<const glm::uvec4> texels, const Frame& frame) {
  const StarColumns uploaded(state);
  const double mass_unit = state.entry(kGas).mass_unit;
  const std::size_t rows = state.size();
  for (std::size_t row = 0; row < rows; ++row) {
    const auto now = std::bit_cast<StarRecord>(RecordTexels{texels[row], texels[rows + row]});
    const StarRecord old = uploaded.at(row);
    const auto set = [&](std::string_view name, double value) {
      make_optional_column(state.edit_columns(), name)[row] = value;
    };
    if ((now.flags & kWasFormed) != 0) {
      state.edit_columns().component[row] = Component::star;
      set("birth_time", double{now.birth_high} + now.birth_low);
    }
    if (now.initial_mass != old.initial_mass)
      set(kInitialMass.name,
          now.initial_mass == old.mass ? state.columns->mass[row] : mass_unit * now.initial_mass);
    if (now.metallicity != old.metallicity) set("metallicity", now.metallicity);
    if (now.mass == old.mass) continue;
    const double mass = state.edit_columns().mass[row] = mass_unit * now.mass;
    if (!state.view(kPositions).empty())
      state.edit(kPositions)[row].w = static_cast<float>(mass / frame.mass);
  }
}

}  // namespace

ArrayPool pool_like(const Store& state, const ArrayLayout& layout) {
  return ArrayPool([texels = words_of(state, layout).buffer().size() / kTexelBytes] {
    return std::make_unique<WordArray>(texels);
  });
}

glm::vec2 split_time(double time) {
  const auto high = static_cast<float>(time);
  return {high, time - high};
}

void upload_gas(Store& state, bool has_star_records) {
  const std::span<const GasParticle> gas = state.view(kGas);
  const std::size_t capacity =
      kBoxWidth * divide_up<std::size_t>(std::max<std::size_t>(gas.size(), 1), kBoxWidth);
  const std::size_t rows = state.size();
  const gl::DeviceInfo& device = gl::require_device();
  const std::size_t most_gas = std::min<std::size_t>(gpu::max_records(device) / kWordPlanes,
                                                     integer_power(kBoxWidth, kMaxBoxLevels + 1));
  const std::size_t most_rows = gpu::max_records(device) / (has_star_records ? 2 : 1);
  if (capacity > most_gas || rows > most_rows) {
    throw InputError("{} holds at most {} gas particles, and {} in all; use fewer, or --device cpu",
                     device.renderer, most_gas, most_rows);
  }
  BigVector<GasParticle> padded(capacity);
  std::fill(std::ranges::copy(gas, padded.begin()).out, padded.end(),
            GasParticle{.row = gpu::kNoRow, .acceleration = glm::vec3(0), .support = 1, .density = 1});
  state.set(kGas, std::make_shared<WordArray>(kTexelsPerParticle * capacity, padded.data()));
  if (!has_star_records) return;

  const StarColumns columns(state);
  BigVector<glm::uvec4> texels(2 * rows);
#pragma omp parallel for if (rows > kRecordsWorthThreads)
  for (std::size_t row = 0; row < rows; ++row) {
    const auto both = std::bit_cast<RecordTexels>(columns.at(row));
    texels[row] = both[0];
    texels[rows + row] = both[1];
  }
  state.set(kStarRecords, std::make_shared<WordArray>(texels.size(), texels.data()));
}

void download_gas(Store& state, const RunContext& context) {
  BigVector<GasParticle> gas = read_all<GasParticle>(words_of(state, kGas).buffer());
  const BigVector<glm::uvec4> stars = state.has(kStarRecords)
                                          ? read_all<glm::uvec4>(words_of(state, kStarRecords).buffer())
                                          : BigVector<glm::uvec4>();
  context.arrays->wait();  // which proves that the device was still working
  gas.erase(std::remove_if(gas.begin(), gas.end(), [](const GasParticle& one) { return one.mass == 0; }),
            gas.end());
  if (std::ranges::any_of(gas, [&](const GasParticle& one) { return one.row >= state.size(); }))
    throw GpuFailure("the GPU has returned gas that belongs to no particle");
  state.set(kGas, host_array(std::move(gas)));
  state.set(kStarRecords, nullptr);
  if (!stars.empty()) update_columns(state, stars, context.frame);
}

}  // namespace sombrero::gas::device
