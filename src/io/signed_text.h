#pragma once

// Text files that the program writes beside a snapshot, and that people then edit. The last line is a digest
// of the rest, so that only a file that nobody has edited is ever replaced.

#include "sombrero/io/files.h"

namespace sombrero::io {

/// Appends the digest as a comment. `text` must end with a newline, and `comment` is the character that
/// starts a comment in the file's format.
std::string signed_text(std::string text, char comment);

/// Whether the file's contents still match the digest that signed_text() appended.
bool is_unedited(const Path& path);

/// Whether the file is missing or unedited, so that writing it loses no user's changes.
bool may_replace(const Path& path);

}  // namespace sombrero::io
