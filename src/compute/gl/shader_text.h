#pragma once

// Shaders are the files of shaders/, named by their paths in it. A line `#include "path"` brings in, once,
// another of them or a shared header of src/ (see shared_header.h). A line such as
//   // variants: DIM=2,3 STAGE=SUM,APPLY
// lists the macros that the file is compiled with, so that every variant can be validated. Values that are
// names become macros themselves, for `#if STAGE == SUM`.

#include <map>
#include <set>
#include <string>
#include <variant>
#include <vector>

namespace sombrero::gl {

using MacroValue = std::variant<int, std::string>;
using Macros = std::map<std::string, MacroValue>;

std::string spelling_of(const MacroValue& value);

/// Complete GLSL: 4.30 to compute, and 3.30 to draw. `macros` must give each macro of the file one of its
/// listed values; others are ignored.
std::string shader_text(std::string_view file, const Macros& macros);

std::vector<Macros> shader_variants(std::string_view file);

struct SamplerUnit {
  std::string uniform;
  int unit = 0;  // an array's first
  bool is_array = false;
};

/// The texture units that a drawing shader's text asks for.
std::vector<SamplerUnit> sampler_units(const std::string& text);

/// The uniforms that lines of the form `uniform type name;` declare, under any `#if`. No driver is asked,
/// since each leaves out those that it finds no use for.
std::set<std::string> declared_uniforms(const std::string& text);

}  // namespace sombrero::gl
