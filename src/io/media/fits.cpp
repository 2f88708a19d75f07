// CFITSIO builds the file in memory, and OutputFile writes it. So CFITSIO never sees the user's file name, in
// which it would read brackets, a leading ! or a URL as its extended file name syntax.

#include "io/media/fits.h"

#include <fitsio.h>

#include <array>
#include <cstdlib>

#include "sombrero/core/errors.h"

namespace sombrero::io {

struct FitsFile::MemoryFile {
  ~MemoryFile() {
    if (int ignored = 0; file != nullptr) fits_close_file(file, &ignored);
    std::free(bytes);
  }

  fitsfile* file = nullptr;
  // CFITSIO keeps the addresses of these two, and updates them as the file grows.
  void* bytes = nullptr;
  std::size_t capacity = 0;
};

FitsFile::FitsFile(const Path& path, int width, int height)
    : output_(path), memory_(std::make_unique<MemoryFile>()), width_(width), height_(height) {
  const std::size_t growth = sizeof(double) * width * height;
  int status = 0;
  check(fits_create_memfile(&memory_->file, &memory_->bytes, &memory_->capacity, growth, std::realloc,
                            &status));
}

FitsFile::~FitsFile() = default;

void FitsFile::add_image(const FitsHeader& header, std::span<const double> values, double factor) {
  std::vector<double> scaled(values.begin(), values.end());
  for (double& value : scaled) value *= factor;
  add(header, DOUBLE_IMG, 0, scaled);
}

void FitsFile::add_float_image(const FitsHeader& header, std::span<const double> values, int planes) {
  add(header, FLOAT_IMG, planes, values);
}

// A CFITSIO call does nothing once `status` is set, so one check at the end finds the first error.
void FitsFile::add(const FitsHeader& header, int type, int planes, std::span<const double> values) {
  constexpr int kDecimals = 12;
  fitsfile* const file = memory_->file;
  int status = 0;
  std::array<long, 3> sides = {width_, height_, planes};
  fits_create_img(file, type, planes > 0 ? 3 : 2, sides.data(), &status);
  for (const auto& [key, value, comment] : header.cards()) {
    if (const auto* const text = std::get_if<std::string>(&value)) {
      fits_write_key_str(file, key.c_str(), text->c_str(), comment.c_str(), &status);
    } else {
      fits_write_key_dbl(file, key.c_str(), std::get<double>(value), kDecimals, comment.c_str(), &status);
    }
  }
  // CFITSIO converts the values in a buffer of its own, and leaves these unchanged.
  check(fits_write_img(file, TDOUBLE, 1, std::ssize(values), const_cast<double*>(values.data()), &status));
}

void FitsFile::commit() {
  int status = 0;
  LONGLONG size = 0;  // where the last HDU ends
  fits_flush_file(memory_->file, &status);
  check(fits_get_hduaddrll(memory_->file, nullptr, nullptr, &size, &status));
  output_.write({static_cast<const char*>(memory_->bytes), static_cast<std::size_t>(size)});
  output_.commit();
}

void FitsFile::check(int status) const {
  if (status == 0) return;
  std::array<char, FLEN_STATUS> reason{};
  fits_get_errstatus(status, reason.data());
  throw Failure("{}: writing failed: {}", output_.name(), reason.data());
}

}  // namespace sombrero::io
