#include "io/text_encoding.h"

#include <unicode/ucnv.h>

#include <array>

#include "sombrero/core/errors.h"

namespace sombrero::io {
namespace {

struct ByteOrderMark {
  std::string encoding;
  std::int32_t length;
};

ByteOrderMark byte_order_mark_of(const InputFile& file) {
  constexpr std::size_t kLongestMark = 5;
  const std::string start = file.read(0, kLongestMark);
  UErrorCode status = U_ZERO_ERROR;
  std::int32_t length = 0;
  const char* const encoding =
      ucnv_detectUnicodeSignature(start.data(), static_cast<std::int32_t>(start.size()), &length, &status);
  return {encoding != nullptr ? encoding : "UTF-8", length};
}

/// Converts in blocks, because one call to ICU takes at most 2 GiB.
std::string converted_to_utf8(const InputFile& file, const ByteOrderMark& mark) {
  constexpr std::size_t kBlock = 1 << 20;
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUConverterPointer from(ucnv_open(mark.encoding.c_str(), &status));
  const icu::LocalUConverterPointer to(ucnv_open("UTF-8", &status));
  ucnv_setToUCallBack(from.getAlias(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr, &status);
  std::array<UChar, 1024> pivot{};
  UChar* pivot_read = pivot.data();
  UChar* pivot_write = pivot.data();
  std::string text;
  for (std::uint64_t offset = mark.length; offset < file.size(); offset += kBlock) {
    const std::string block = file.read(offset, kBlock);
    std::string output(4 * block.size(), '\0');  // each byte completes at most one character
    const char* in = block.data();
    char* out = output.data();
    ucnv_convertEx(to.getAlias(), from.getAlias(), &out, out + output.size(), &in, in + block.size(),
                   pivot.data(), &pivot_read, &pivot_write, pivot.data() + pivot.size(), /*reset=*/0,
                   /*flush=*/static_cast<UBool>(offset + kBlock >= file.size()), &status);
    if (U_FAILURE(status)) {
      throw InputError("{}: its {} is broken near byte {}", file.name(), mark.encoding,
                       offset + (in - block.data()));
    }
    text.append(output.data(), out);
  }
  return text;
}

}  // namespace

Utf8Text as_utf8(InputFile file) {
  if (const ByteOrderMark mark = byte_order_mark_of(file); mark.encoding != "UTF-8")
    file = InputFile(file.name(), converted_to_utf8(file, mark));
  // Converted text may still start with a mark: iconv keeps that of a UTF-8 file, and adds its own.
  const std::uint64_t start = byte_order_mark_of(file).length;
  return {std::move(file), start};
}

}  // namespace sombrero::io
