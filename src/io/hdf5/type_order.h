#pragma once

#include "io/hdf5/hdf5_header.h"
#include "sombrero/core/particles.h"

namespace sombrero::io {

/// A file groups the particles by type, and within a type they keep their order. So each particle's type, in
/// the run's own order, says which row of the file it is in, and no list of rows is needed.
class TypeOrder {
 public:
  /// Each component is valid, and indexes `types`. Both lists must outlive this.
  TypeOrder(std::span<const Component> components, std::span<const int> types,
            const std::vector<TypeRun>& runs);

  /// False if the file has fewer particles of some type than the components call for.
  [[nodiscard]] bool fits() const { return fits_; }
  /// Puts the particles into the run's order, with memory for only one more number for each. `row_column`, if
  /// there is one, numbers the file's rows. The components and the galaxies are left to the caller.
  void restore(Particles& particles, const std::string& row_column) const;

 private:
  using NextRows = std::array<std::size_t, kMaxGadgetTypes>;

  /// Calls visit(i, its row in the file) for each particle, from several threads.
  template <class Visit>
  void for_each_row(Visit visit) const;

  std::span<const Component> components_;
  std::span<const int> types_;
  std::vector<NextRows> chunk_starts_;
  bool fits_ = true, is_identity_ = true;
};

}  // namespace sombrero::io
