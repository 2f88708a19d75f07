#include "io/table/spectrum_table.h"

#include "io/particle_checks.h"
#include "io/table/table_cells.h"
#include "io/table/table_preamble.h"
#include "sombrero/core/setting_text.h"

namespace sombrero::io {
namespace {

bool mentions(std::string_view heading, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(
      words, [&](std::string_view word) { return heading.find(word) != std::string_view::npos; });
}

/// From "at redshift z=0.5", "z = 0.5" or "redshift: 0.5". Else 0.
double redshift_in(std::string heading) {
  std::ranges::replace_if(
      heading, [](char c) { return std::string_view(":,;()[]#\t").find(c) != std::string_view::npos; }, ' ');
  for (std::size_t at = 0; (at = heading.find('=', at)) != std::string::npos; at += 2)
    heading.replace(at, 1, " = ");
  const std::vector<std::string_view> words = cells_of(heading, ' ');
  for (std::size_t i = 0; i + 1 < words.size(); ++i) {
    const bool has_equals = words[i + 1] == "=" && i + 2 < words.size();
    if (words[i] != "redshift" && !(words[i] == "z" && has_equals)) continue;
    if (const std::optional<double> value = parse_number(words[i + (has_equals ? 2 : 1)])) return *value;
  }
  return 0;
}

double slope_between(const glm::dvec2& low, const glm::dvec2& high) {
  return std::log(high.y / low.y) / std::log(high.x / low.x);
}

/// The dimensionless power k^3 P / 2 pi^2 rises as k^4 on the largest scales, and still rises on the
/// smallest, where P falls.
bool is_dimensionless(const std::vector<glm::dvec2>& rows, bool were_logarithms) {
  if (slope_between(rows[0], rows[1]) > 3) return true;
  return were_logarithms && rows.back().x > 0.5 && slope_between(rows.front(), rows.back()) > 0.5;
}

/// A transfer function is constant on the largest scales, where the power rises with the wavenumber.
bool is_transfer_function(const std::vector<glm::dvec2>& rows) {
  return rows[0].x < 3e-3 && std::abs(slope_between(rows[0], rows[1])) < 0.2 &&
         rows.back().y < 0.5 * rows[0].y;
}

/// The logarithms are base 10, unless the heading says otherwise or that would put the spectrum's peak below
/// 0.001 h/Mpc.
void undo_logarithms(std::vector<glm::dvec2>& rows, std::string_view heading) {
  const auto peak = std::ranges::max_element(rows, {}, [](const glm::dvec2& row) { return row.y; });
  const bool are_natural =
      mentions(heading, {"ln(k", "ln k", "lnk", "ln_k"}) || (peak != rows.begin() && peak->x < -3);
  for (glm::dvec2& row : rows) row = glm::exp(row * (are_natural ? 1 : std::log(10.0)));
}

}  // namespace

SpectrumTable read_spectrum(const Path& path, double hubble) {
  constexpr std::size_t kMaxBytes = 1 << 26;
  const InputFile file(path);
  if (file.size() > kMaxBytes) throw InputError("{}: it is too large to be a spectrum", file.name());
  LineReader lines(file);
  std::vector<glm::dvec2> rows;
  std::string heading;
  std::size_t number = 0;
  while (const std::optional<std::string_view> untrimmed = lines.next()) {
    const std::string_view line = trim(*untrimmed);
    ++number;
    const bool is_text = is_empty_row(line) || is_comment(line);
    const std::vector<double> values = is_text ? std::vector<double>() : numbers_of_line(line);
    if (rows.empty() && values.empty() && line.find_first_of("0123456789.+-") != 0) {
      heading += lower_case(line) + ' ';
      continue;
    }
    if (is_text) continue;
    if (values.size() < 2 || !is_usable(values[0]) || !is_usable(values[1]))
      refuse_line(file.name(), number, "a row must be a wavenumber and a power, or their logarithms");
    if (!rows.empty() && !(values[0] - rows.back().x > 1e-12 * std::abs(values[0])))
      refuse_line(file.name(), number, "the wavenumbers must rise from row to row");
    rows.emplace_back(values[0], values[1]);
  }
  if (rows.size() < 2)
    throw InputError("{}: a spectrum needs two rows or more, each a wavenumber and a power", file.name());
  const bool are_logarithms = rows[0].x < 0;
  if (are_logarithms) undo_logarithms(rows, heading);
  const bool is_positive = std::ranges::all_of(rows, [](const glm::dvec2& row) {
    return row.x > 0 && row.y > 0 && is_usable({row, 0});
  });
  // CAMB's and CLASS's names for the columns.
  if (mentions(heading, {" v_cdm", " mass_nu", "d_cdm", "t_cdm"}) ||
      (is_positive && is_transfer_function(rows)))
    throw InputError(
        "{}: this is a transfer function, not a power spectrum; give the table of the matter power, such as "
        "CAMB's matterpower.dat or CLASS's pk.dat",
        file.name());
  if (!is_positive) throw InputError("{}: its wavenumbers and powers must all be above 0", file.name());
  if (is_dimensionless(rows, are_logarithms)) {
    for (glm::dvec2& row : rows) row.y *= 2 * square(kPi) / std::pow(row.x, 3);
  }
  if (mentions(heading, {"1/mpc", "mpc^-1", "mpc^{-1", "mpc-1"}) &&
      !mentions(heading, {"h/mpc", "mpc/h", "h mpc", "h*mpc", "k/h", "h^"})) {
    for (glm::dvec2& row : rows) row *= glm::dvec2(1 / hubble, std::pow(hubble, 3));
  }
  return {std::move(rows), redshift_in(heading)};
}

}  // namespace sombrero::io
