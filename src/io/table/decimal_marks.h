#pragma once

#include <string>

namespace sombrero::io {

/// Checks a table's numbers, to be sure that a comma in them is a decimal mark.
class DecimalMarks {
 public:
  void take_comma_as_decimal() { comma_is_decimal_ = true; }
  void see_points(std::string_view cell, std::size_t line) {
    if (first_point_.line == 0 && cell.find('.') != std::string_view::npos)
      first_point_ = {std::string(cell), line};
  }
  void see_commas(std::string_view cell, std::size_t line);
  /// Throws InputError if marks were mixed, or every comma could separate thousands.
  void check(std::string_view source) const;

 private:
  struct Occurrence {
    std::string cell;
    std::size_t line = 0;
  };

  Occurrence first_point_;
  Occurrence first_comma_;
  bool comma_is_decimal_ = false;
};

}  // namespace sombrero::io
