// Desire paths. People cross a lawn between its gates and wear the grass, which grows back. They also steer
// towards visible wear, which is the blurred image of the trails. So routes merge, as masses do.
// Arguments change the settings listed in main(): desire-paths visibility=3 output=lawn.png

#include <sombrero/sombrero.h>

using namespace sombrero;

namespace {

constexpr double kLawn = 100;  // the side in metres; a walker takes one stride of kStride per tick
constexpr double kStride = 0.5;
constexpr std::array<Vec3, 6> kGates = {
    {{8, 14, 0}, {52, 6, 0}, {93, 24, 0}, {90, 86, 0}, {44, 94, 0}, {7, 66, 0}}};

struct Rules {
  double visibility = 2;
  double regrowth = 0.002;
  double noise = 0.6;
  double pull = 1;
};

struct Walker {
  Vec3 position;
  std::size_t gate;  // the destination
};

/// Each cell runs from 0, which is grass, to 1, which is bare earth.
DensityField wear_lawn(const Rules& rules, std::int64_t ticks, Random random) {
  constexpr double kFootprint = 0.03;  // square metres
  DensityField wear({.cells = 400, .side = kLawn});
  DensityField seen = wear;
  std::vector<Walker> walkers;
  for (std::size_t i = 0; i < 240; ++i) walkers.push_back({kGates[i % kGates.size()], i % kGates.size()});

  for (std::int64_t tick = 1; tick <= ticks; ++tick) {
    for (auto& [position, gate] : walkers) {
      if (glm::distance(position, kGates[gate]) < 1)
        gate = (gate + 1 + random.bits() % (kGates.size() - 1)) % kGates.size();
      const Vec3 ahead = glm::normalize(kGates[gate] - position);
      // The gradient of the logarithm, so that a faint trail attracts as much as a bare one. Only its
      // sideways part is used.
      Vec3 attraction = 2 * rules.visibility * seen.gradient_at(position) / (seen.value_at(position) + 0.01);
      attraction -= ahead * glm::dot(attraction, ahead);
      position +=
          kStride * glm::normalize(rules.pull * ahead + attraction + rules.noise * random.direction(2));
      wear.deposit(position, kFootprint * std::max(1 - wear.value_at(position), 0.0));
    }
    if (tick % 10 == 0) {
      wear.scale(std::pow(1 - rules.regrowth, 10));
      seen = wear.blurred(rules.visibility);
    }
  }
  return wear;
}

Image picture_of(const DensityField& wear) {
  constexpr int kPixels = 800;
  Image image{kPixels, kPixels, {}};
  for (int i = 0; i < kPixels * kPixels; ++i) {
    const Vec3 point =
        (Vec3(glm::ivec3(i % kPixels, kPixels - 1 - i / kPixels, 0)) + 0.5) * (kLawn / kPixels);
    Vec3 colour = glm::mix(Vec3(58, 104, 48), Vec3(226, 200, 150), std::min(wear.value_at(point), 1.0));
    if (std::ranges::any_of(kGates, [&](const Vec3& gate) { return glm::distance(point, gate) < 1.6; }))
      colour = {150, 44, 36};
    for (int channel = 0; channel < 3; ++channel)
      image.rgb.push_back(static_cast<std::uint8_t>(colour[channel]));
  }
  return image;
}

}  // namespace

int main(int argc, char** argv) try {
  Rules rules;
  std::int64_t ticks = 6000;
  std::int64_t seed = 1;
  std::string output = "desire-paths.png";
  const std::vector<Setting> settings = {
      {"visibility", &rules.visibility, "How far a trail is seen, in metres", {}, {0, 30}},
      {"regrowth", &rules.regrowth, "The part of the wear that heals in a tick", {}, {0, 1}},
      {"noise", &rules.noise, "How much walkers stray", {}, {0, 10}},
      {"pull", &rules.pull, "How strongly the destination draws, beside the trails", {}, {0.01, 100}},
      {"ticks", &ticks, "How long they walk", {}, {0, 1e7}},
      {"seed", &seed, "Of their choices", {}, {0, 1e15}},
      {"output", &output, "A PNG file"}};
  for (const std::string_view given : std::span(argv, argc).subspan(1))
    assign(find_setting(settings, given.substr(0, given.find('='))), given.substr(given.find('=') + 1));
  for (const Setting& setting : settings)
    fmt::print("{:<27} {}\n", setting.key + "=" + text_of(setting), setting.help);

  const DensityField wear = wear_lawn(rules, ticks, Random(seed));
  io::save_png(output, picture_of(wear));
  const auto bare = std::ranges::count_if(wear.values(), [](float cell) { return cell > 0.1F; });
  fmt::print("trails cover {:.0f} square metres\n", static_cast<double>(bare) * square(wear.cell_size()));
} catch (const std::exception& error) {
  std::fprintf(stderr, "error: %s\n", error.what());
  return 1;
}
