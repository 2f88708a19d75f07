#pragma once

// Simulation, with the types of the methods that only Sombrero's own layers call.

#include "compute/array_ops.h"
#include "particles/store.h"
#include "scene/frame.h"
#include "sombrero/engine/simulation.h"
