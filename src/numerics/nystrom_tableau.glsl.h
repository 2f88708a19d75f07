#pragma once

// The coefficients of RKN8(6)9FM (Dormand, El-Mikkawy and Prince 1987), for C++ and GLSL. It is a
// Runge-Kutta-Nystrom scheme of order 8, with an embedded one of order 6. Its last stage is at the new
// position, so it is also the first stage of the next step.

#include <array>

#include "numerics/real.glsl.h"

namespace sombrero::formulas {

inline constexpr int kNystromStages = 9;

// clang-format off
inline constexpr std::array<Real, 9> kNystromNodes = {0.0, 0.05, 0.1, 0.3, 0.5, 0.7, 0.9, 1.0, 1.0};

/// The lower triangle of the matrix, row by row. The last row holds the weights of the new position.
inline constexpr std::array<Real, 36> kNystromMatrix = {
    1.0 / 800.0,
    1.0 / 600.0, 1.0 / 300.0,
    9.0 / 200.0, -9.0 / 100.0, 9.0 / 100.0,
    -66701.0 / 197352.0, 28325.0 / 32892.0, -2665.0 / 5482.0, 2170.0 / 24669.0,
    227015747.0 / 304251000.0, -54897451.0 / 30425100.0, 12942349.0 / 10141700.0, -9499.0 / 304251.0,
        539.0 / 9250.0,
    -1131891597.0 / 901789000.0, 41964921.0 / 12882700.0, -6663147.0 / 3220675.0, 270954.0 / 644135.0,
        -108.0 / 5875.0, 114.0 / 1645.0,
    13836959.0 / 3667458.0, -17731450.0 / 1833729.0, 1063919505.0 / 156478208.0, -33213845.0 / 39119552.0,
        13335.0 / 28544.0, -705.0 / 14272.0, 1645.0 / 57088.0,
    223.0 / 7938.0, 0.0, 1175.0 / 8064.0, 925.0 / 6048.0, 41.0 / 448.0, 925.0 / 14112.0, 1175.0 / 72576.0, 0.0};

/// The weights of the new velocity, in the scheme of order 8 and in that of order 6. In both, a position's
/// weight is the velocity's times one minus the node.
inline constexpr std::array<Real, 9> kNystromWeights = {
    223.0 / 7938.0, 0.0, 5875.0 / 36288.0, 4625.0 / 21168.0, 41.0 / 224.0, 4625.0 / 21168.0, 5875.0 / 36288.0,
    223.0 / 7938.0, 0.0};
inline constexpr std::array<Real, 9> kEmbeddedWeights = {
    7987313.0 / 109941300.0, 0.0, 1610737.0 / 40207104.0, 10023263.0 / 23454144.0, -497221.0 / 6204800.0,
    10023263.0 / 23454144.0, 1610737.0 / 40207104.0, -4251941.0 / 54970650.0, 3.0 / 20.0};
// clang-format on

}  // namespace sombrero::formulas
