#pragma once

namespace sombrero::gl {

/// Threads in a work group, unless the shader sets another number.
inline constexpr int kGroupThreads = 256;

/// A dispatch allows at most 65,535 groups per axis, so longer ones are split into rows of at most this many.
inline constexpr int kGroupsPerRow = 32768;

enum PulseBuffer { kAnswerBuffer = 2 };

}  // namespace sombrero::gl
