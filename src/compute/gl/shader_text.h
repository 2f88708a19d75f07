#pragma once

// Shaders are the files of shaders/, named by their paths within that folder. A line `#include "path"`
// includes, once, another shader file or a shared header of src/ (see shared_header.h). A line such as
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

/// Returns the complete source: GLSL 4.30 for compute shaders, and 3.30 for drawing. `macros` must give each
/// macro of the file one of its listed values; other macros are ignored.
std::string shader_text(std::string_view file, const Macros& macros);

std::vector<Macros> shader_variants(std::string_view file);

struct SamplerUnit {
  std::string uniform;
  int unit = 0;  // for an array, that of its first element
  bool is_array = false;
};

/// The texture units that a drawing shader's source specifies.
std::vector<SamplerUnit> sampler_units(const std::string& text);

/// The uniforms declared by lines of the form `uniform type name;`, under any `#if`. The source is parsed
/// because drivers omit unused uniforms from their own lists.
std::set<std::string> declared_uniforms(const std::string& text);

}  // namespace sombrero::gl
