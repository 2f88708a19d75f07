#pragma once

#include <memory>
#include <span>
#include <variant>
#include <vector>

#include "sombrero/io/files.h"

namespace sombrero::io {

/// The keywords of an image, apart from those that describe its size and type.
class FitsHeader {
 public:
  struct Card {
    std::string key;
    std::variant<std::string, double> value;
    std::string comment;
  };

  void text(std::string_view key, std::string_view value, std::string_view comment = "") {
    cards_.push_back({std::string(key), std::string(value), std::string(comment)});
  }
  void real(std::string_view key, double value, std::string_view comment = "") {
    cards_.push_back({std::string(key), value, std::string(comment)});
  }
  [[nodiscard]] const std::vector<Card>& cards() const { return cards_; }

 private:
  std::vector<Card> cards_;
};

/// Writes images of one width and height, atomically. The first is the primary HDU, and the rest are
/// extensions.
class FitsFile {
 public:
  /// Throws InputError if the file cannot be created.
  FitsFile(const Path& path, int width, int height);
  ~FitsFile();

  // These throw Failure, and leave an older file of that name as it was.
  /// Stores each of the width * height values multiplied by `factor`, as float64.
  void add_image(const FitsHeader& header, std::span<const double> values, double factor);
  /// Stores float32. With `planes` above 0 it is a cube, of that many times width * height values.
  void add_float_image(const FitsHeader& header, std::span<const double> values, int planes);
  void commit();

 private:
  struct MemoryFile;

  void add(const FitsHeader& header, int type, int planes, std::span<const double> values);
  void check(int status) const;

  OutputFile output_;
  std::unique_ptr<MemoryFile> memory_;
  int width_, height_;
};

}  // namespace sombrero::io
