#pragma once

#include "sombrero/io/input_file.h"

namespace sombrero::io {

/// If the file is in a known but unsupported format, throws InputError with the format's name and a
/// workaround.
void refuse_unread_formats(const InputFile& file);

/// The same for Phantom's and NBODY6's Fortran records, which could pass for the start of TIPSY or GADGET.
void refuse_fortran_formats(const InputFile& file);

}  // namespace sombrero::io
