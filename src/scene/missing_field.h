#pragma once

#include "sombrero/core/errors.h"
#include "sombrero/core/scene.h"

namespace sombrero {

/// A placeholder for a saved run's external field, which no file can hold. The run can be described and saved
/// again, but anything that evaluates the field throws.
class MissingField final : public ExternalField {
 public:
  explicit MissingField(std::string name) : name_(std::move(name)) {}

  [[nodiscard]] std::vector<Vec3> accelerations(std::span<const Vec3> /*positions*/,
                                                double /*time*/) const override {
    refuse();
  }
  [[nodiscard]] std::vector<double> potentials(std::span<const Vec3> /*positions*/,
                                               double /*time*/) const override {
    refuse();
  }
  [[nodiscard]] std::string name() const override { return name_; }

  [[noreturn]] void refuse() const {
    throw InputError(
        "this run needs the external field {}, which no file can hold; give it again in Python as external=, "
        "or go on without it by --without-external (in Python, external=False)",
        name_);
  }

 private:
  std::string name_;
};

inline std::shared_ptr<const ExternalField> missing_field(std::string name) {
  return std::make_shared<MissingField>(std::move(name));
}

inline bool lacks_field(const Scene& scene) {
  return dynamic_cast<const MissingField*>(scene.external.get()) != nullptr;
}

}  // namespace sombrero
