#include "compute/gl/shader_text.h"

#include <algorithm>
#include <cctype>
#include <sstream>

#include "compute/gl/shared_header.h"
#include "platform/embedded.h"
#include "sombrero/core/errors.h"

namespace sombrero::gl {
namespace {

std::string text_of(std::string_view file) {
  for (const EmbeddedFile& shader : embedded_shaders()) {
    if (shader.name == file) return std::string(shader.text);
  }
  throw Failure("there is no shader named {}", file);
}

std::map<std::string, std::vector<MacroValue>> declared_macros(std::string_view file) {
  constexpr std::string_view kMarker = "// variants:";
  std::map<std::string, std::vector<MacroValue>> declared;
  const std::string text = text_of(file);
  const std::size_t marker = text.find(kMarker);
  if (marker == std::string::npos) return declared;
  const std::size_t start = marker + kMarker.size();
  std::istringstream line(text.substr(start, text.find('\n', start) - start));
  for (std::string word; line >> word;) {
    const std::size_t equals = word.find('=');
    std::istringstream values(word.substr(equals + 1));
    for (std::string value; std::getline(values, value, ',');) {
      declared[word.substr(0, equals)].push_back(std::isdigit(value[0]) != 0 ? MacroValue(std::stoi(value))
                                                                             : MacroValue(value));
    }
  }
  return declared;
}

/// Expands a shader's #include lines recursively.
class Includer {
 public:
  std::string expand(const std::string& file) {
    if (!included_.insert(file).second) return {};
    constexpr std::string_view kInclude = "#include \"";
    const bool is_header = file.ends_with(".h");
    std::string text, header;
    std::istringstream lines(text_of(file));
    for (std::string line; std::getline(lines, line);) {
      if (line.starts_with(kInclude)) {
        text += expand(line.substr(kInclude.size(), line.rfind('"') - kInclude.size()));
      } else {
        (is_header ? header : text) += line + '\n';
      }
    }
    return text + translator_.as_glsl(header);
  }

 private:
  std::set<std::string> included_;
  HeaderTranslator translator_;
};

constexpr std::string_view kUnitMark = "  // unit ";

/// GLSL 3.30 has no layout(binding), so each becomes a comment for sampler_units().
std::string without_bindings(const std::string& text) {
  constexpr std::string_view kBinding = "layout(binding = ";
  std::string result;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line); result += line + '\n') {
    if (!line.starts_with(kBinding)) continue;
    const std::size_t end = line.find(") ");
    const std::string definition =
        fmt::format("#define {} ", line.substr(kBinding.size(), end - kBinding.size()));
    const std::size_t defined = text.find(definition);
    if (defined == std::string::npos)
      throw Failure("a sampler's binding must be a shared header's constant: {}", line);
    line = fmt::format("{}{}{}", line.substr(end + 2), kUnitMark,
                       std::stoi(text.substr(defined + definition.size(), 4)));
  }
  return result;
}

}  // namespace

std::string spelling_of(const MacroValue& value) {
  return std::visit([](const auto& held) { return fmt::format("{}", held); }, value);
}

std::string shader_text(std::string_view file, const Macros& macros) {
  const bool computes = file.ends_with(".comp");
  std::string text = computes ? "#version 430 core\n" : "#version 330 core\n";
  for (const auto& [name, values] : declared_macros(file)) {
    const auto given = macros.find(name);
    if (given == macros.end()) throw Failure("shader {} needs a value of {}", file, name);
    if (std::ranges::find(values, given->second) == values.end())
      throw Failure("shader {} has no variant {}={}", file, name, spelling_of(given->second));
    int number = 0;  // 0 is skipped, since an undefined name evaluates to 0 in an #if
    for (const MacroValue& value : values) {
      if (std::holds_alternative<std::string>(value))
        text += fmt::format("#define {} {}\n", spelling_of(value), ++number);
    }
    text += fmt::format("#define {} {}\n", name, spelling_of(given->second));
  }
  text += Includer().expand(std::string(file));
  return computes ? text : without_bindings(text);
}

std::vector<Macros> shader_variants(std::string_view file) {
  std::vector<Macros> variants(1);
  for (const auto& [name, values] : declared_macros(file)) {
    std::vector<Macros> extended;
    for (Macros variant : variants) {
      for (const MacroValue& value : values) {
        variant[name] = value;
        extended.push_back(variant);
      }
    }
    variants = std::move(extended);
  }
  return variants;
}

std::vector<SamplerUnit> sampler_units(const std::string& text) {
  std::vector<SamplerUnit> units;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    if (const std::size_t mark = line.rfind(kUnitMark); mark != std::string::npos)
      units.push_back({*declared_uniforms(line).begin(), std::stoi(line.substr(mark + kUnitMark.size())),
                       line.find('[') < line.find(';')});
  }
  return units;
}

std::set<std::string> declared_uniforms(const std::string& text) {
  std::set<std::string> names;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    if (!line.starts_with("uniform ")) continue;
    line.resize(std::min(line.find_first_of("[;"), line.size()));
    names.insert(line.substr(line.rfind(' ') + 1));
  }
  return names;
}

}  // namespace sombrero::gl
