#include "app/hud/window_wording.h"

#include <array>
#include <string_view>
#include <utility>

namespace sombrero::app {

std::string in_window_terms(const std::string& message) {
  // A term must come before any shorter term that is a prefix of it.
  constexpr std::array<std::pair<std::string_view, std::string_view>, 7> kTerms = {{
      {"--set cosmology.from_file=false", "a Matter density of 0, under Cosmology in the Scene tab,"},
      {"--columns", "the Open dialog's Columns field"},
      {"--periodic 0 opens it", "Boundary, under Advanced in the Run tab, opens it"},
      {"--periodic ", "under Advanced in the Run tab, a periodic Boundary with a Box side of "},
      {"--device cpu", "the cpu as Device, under Advanced in the Run tab"},
      {"--device gpu", "the gpu as Device"},
      {"`sombrero presets` lists", "the gallery shows"},
  }};
  // The text before the first colon is a file name, and is left unchanged.
  const std::size_t colon = message.starts_with("--") ? std::string::npos : message.find(": ");
  std::string text = message;
  for (const auto& [option, control] : kTerms) {
    for (std::size_t at = text.find(option, colon == std::string::npos ? 0 : colon); at != std::string::npos;
         at = text.find(option, at))
      text.replace(at, option.size(), control);
  }
  return text;
}

}  // namespace sombrero::app
