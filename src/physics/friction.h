#pragma once

#include "physics/friction/friction.h"
