#include "compute/gl/shader_setup.h"
#include "gravity/softenings.h"
#include "gravity/solver_factories.h"

namespace sombrero::gpu {
namespace {

gl::Program central_program(const ForceSetup& setup, const char* stage) {
  return make_program("gravity/central/central.comp", setup, {},
                      {{"STAGE", stage}, {"INTERLEAVED", setup.galaxy_of ? 1 : 0}});
}

class CentralSolver final : public Solver {
 public:
  explicit CentralSolver(const ForceSetup& setup)
      : galaxies_(setup.galaxies),
        parts_(setup.count, 2),
        half_softening2_(GL_R32UI, setup.softenings ? setup.count : 1,
                         setup.softenings ? setup.softenings->half_softening2.data() : nullptr),
        galaxy_of_(GL_R32UI, setup.galaxy_of ? setup.count : 1,
                   setup.galaxy_of ? setup.galaxy_of->data() : nullptr),
        sum_(central_program(setup, "SUM")),
        accelerate_(central_program(setup, "ACCELERATE")) {
    for (gl::Program* stage : {&sum_, &accelerate_}) stage->set("mixed", setup.softenings ? 1 : 0);
    set_force_law(accelerate_, common_law(setup))
        .set("count", setup.count)
        .set("periodic", static_cast<int>(setup.periodic));
  }

  void solve(Progress& /*progress*/) override {
    parts_.buffer.bind(kPartsBuffer);
    half_softening2_.bind(kFirstOwnImage);
    galaxy_of_.bind(kSecondOwnImage);
    for (const GalaxyRows& galaxy : galaxies_) {
      accelerate_.set("is_first", &galaxy == galaxies_.data() ? 1 : 0);
      for (gl::Program* stage : {&sum_, &accelerate_}) {
        stage->set("galaxy_begin", galaxy.begin)
            .set("galaxy_end", galaxy.end)
            .set("galaxy_number", std::size_t{galaxy.number})
            .set("part_count", parts_.groups);
        stage->run_groups(parts_.groups);
      }
    }
  }

 private:
  std::vector<GalaxyRows> galaxies_;
  PartialSums parts_;
  gl::TexelBuffer half_softening2_, galaxy_of_;
  gl::Program sum_;
  gl::Program accelerate_;
};

}  // namespace

std::unique_ptr<Solver> make_central(const ForceSetup& setup) {
  return std::make_unique<CentralSolver>(setup);
}

}  // namespace sombrero::gpu
