#pragma once

// The library's API, which docs/library.md describes. Link Sombrero::Sombrero.

#include "sombrero/core/integrators.h"
#include "sombrero/core/random.h"
#include "sombrero/core/setting_text.h"
#include "sombrero/engine/comparison.h"
#include "sombrero/engine/cosmic_structure.h"
#include "sombrero/engine/density_field.h"
#include "sombrero/engine/diagnostics.h"
#include "sombrero/engine/diagnostics_log.h"
#include "sombrero/engine/loading.h"
#include "sombrero/engine/measures.h"
#include "sombrero/engine/run.h"
#include "sombrero/engine/saving.h"
#include "sombrero/engine/simulation.h"
#include "sombrero/engine/sky_maps.h"
#include "sombrero/engine/structure.h"
#include "sombrero/io/png.h"
#include "sombrero/io/scene_file.h"
#include "sombrero/models/generate.h"
