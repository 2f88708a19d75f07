#include "io/table/spectrum_table.h"

#include "io/particle_checks.h"
#include "io/table/table_cells.h"
#include "io/table/table_preamble.h"
#include "sombrero/core/setting_text.h"

namespace sombrero::io {

std::vector<glm::dvec2> read_spectrum(const Path& path) {
  constexpr std::size_t kLargest = 1 << 26;
  const InputFile file(path);
  if (file.size() > kLargest) throw InputError("{}: it is too large to be a spectrum", file.name());
  const std::string text = plain_text(file.read(0, file.size()), file.name());
  std::vector<glm::dvec2> rows;
  std::size_t number = 0;
  for (std::size_t begin = 0, end = 0; begin < text.size();
       begin = end + (text.compare(end, 2, "\r\n") == 0 ? 2 : 1)) {
    end = std::min(text.find_first_of("\r\n", begin), text.size());
    const std::string_view line = trim(std::string_view(text).substr(begin, end - begin));
    ++number;
    if (is_empty_row(line) || is_comment(line)) continue;
    const std::vector<double> values = numbers_of_line(line);
    if (values.empty() && rows.empty() && line.find_first_of("0123456789.+-") != 0) continue;  // a header
    const auto is_positive = [](double value) { return value > 0 && is_usable(value); };
    if (values.size() < 2 || !is_positive(values[0]) || !is_positive(values[1]))
      refuse_line(file.name(), number,
                  "a row must be a wavenumber and a power, both above 0, and not their logarithms");
    if (!rows.empty() && !(values[0] > rows.back().x * (1 + 1e-12)))
      refuse_line(file.name(), number, "the wavenumbers must rise from row to row");
    rows.emplace_back(values[0], values[1]);
  }
  if (rows.size() < 2)
    throw InputError("{}: a spectrum needs two rows or more, each a wavenumber and a power", file.name());
  return rows;
}

}  // namespace sombrero::io
