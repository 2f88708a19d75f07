#pragma once

// Reads a snapshot's metadata groups. Each code has its own names, and any value may be missing.

#include <map>

#include "io/gadget/gadget_conventions.h"
#include "io/hdf5/hdf5_node.h"

namespace sombrero::io {

/// The name of SWIFT's unit attribute on each dataset.
inline constexpr const char* kSwiftFactor =
    "Conversion factor to CGS (not including cosmological corrections)";

enum class Hdf5Code { gadget, swift, pkdgrav };

/// `gadget` stands for every code that follows GADGET's conventions.
Hdf5Code code_that_wrote(const Hdf5Node& root);

std::optional<Hdf5Node> part_type_group(const Hdf5Node& root, int type);
std::optional<double> attribute_of(const Hdf5Node& root, std::string_view group,
                                   const std::string& attribute);
bool group_has(const Hdf5Node& root, std::string_view group, const std::string& attribute);
/// A number that may be stored as text, as SWIFT's parameters are.
std::optional<double> parameter_of(const Hdf5Node& root, std::string_view group,
                                   const std::string& attribute);
std::optional<bool> stated_flag(const Hdf5Node& root, std::string_view group, const std::string& attribute);
/// The first value that `accepts` allows, among these attributes of these datasets in each particle type.
std::optional<double> dataset_attribute(const Hdf5Node& root,
                                        std::initializer_list<std::string_view> datasets,
                                        std::initializer_list<const char*> attributes,
                                        bool (*accepts)(double));

/// Redshift, Omega0, OmegaLambda, OmegaBaryon, HubbleParam, w_0 and w_a, under those names. Missing values
/// and placeholders are left out.
std::map<std::string, double, std::less<>> stated_cosmology(const Hdf5Node& root);

GadgetHeader hdf5_header_of(const Hdf5Node& root);

StatedBox stated_box(const Hdf5Node& root, const GadgetHeader& header, const Particles& particles);

}  // namespace sombrero::io
