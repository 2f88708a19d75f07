// One step of RKN8(6)9FM for x'' = a(x, t), and the control of its length, for GLSL and for SIMD lanes. As
// for potential_laws.glsl.h, the file that includes this one defines the types, and it has no include guard.
// That file also defines OrbitField, and acceleration_in(field, x, time).
//
// With the nodes c, the matrix A and the weights b, a step h from x and v has the stages
//   k_i = a(x + c_i h v + h^2 sum_j A_ij k_j, t + c_i h),
// and ends at the last stage's position, with the velocity v + h sum_i b_i k_i.

struct OrbitPoint {
  Real3 position;
  Real3 velocity;
  Real3 acceleration;
};

struct NystromTrial {
  OrbitPoint end;
  Real error2;  // the square of the estimated error over the allowed error, so a step is good up to 1
};

/// The errors of the velocity, and of the position over h, are allowed to be `tolerance` times the speed.
/// That does not depend on the origin or the units. An error that moves a body by less than `resolution` in
/// the step is always allowed, since rounding in the forces would otherwise shrink the steps without end.
inline NystromTrial nystrom_step(const OrbitField& field, const OrbitPoint& start, Real time, Real h,
                                 Real tolerance, Real resolution2) {
  std::array<Real3, 9> k;
  k[0] = start.acceleration;
  NystromTrial trial;
  for (int stage = 1; stage < kNystromStages; ++stage) {
    // The inner loops have fixed bounds, so that a shader can keep k in registers.
    Real3 sum = k[0] * kNystromMatrix[stage * (stage - 1) / 2];
    for (int j = 1; j < kNystromStages - 1; ++j) {
      if (j < stage) sum = sum + k[j] * kNystromMatrix[stage * (stage - 1) / 2 + j];
    }
    trial.end.position = start.position + (start.velocity * kNystromNodes[stage] + sum * h) * h;
    trial.end.acceleration = acceleration_in(field, trial.end.position, time + kNystromNodes[stage] * h);
    for (int j = 1; j < kNystromStages; ++j) {
      if (j == stage) k[j] = trial.end.acceleration;
    }
  }
  Real3 mean = Real3(0.0, 0.0, 0.0), of_velocity = mean, of_position = mean;
  for (int j = 0; j < kNystromStages; ++j) {
    mean = mean + k[j] * kNystromWeights[j];
    of_velocity = of_velocity + k[j] * (kNystromWeights[j] - kEmbeddedWeights[j]);
    of_position =
        of_position + k[j] * ((kNystromWeights[j] - kEmbeddedWeights[j]) * (1.0 - kNystromNodes[j]));
  }
  trial.end.velocity = start.velocity + mean * h;
  const Real h2 = h * h;
  const Real speed2 = dot(start.velocity, start.velocity) + h2 * dot(mean, mean);
  const Real allowed2 = tolerance * tolerance * h2 * speed2 + resolution2;
  trial.error2 = h2 * h2 * (dot(of_velocity, of_velocity) + dot(of_position, of_position)) /
                 (allowed2 + kNegligibleRatio * kNegligibleRatio * kNegligibleRatio);
  return trial;
}

/// The next step over the one just tried, whether that was good or not. The error goes as h^6. The exponent
/// here is -1/8, which damps the changes a little and needs only square roots.
inline Real nystrom_step_ratio(Real error2) {
  const Real ratio = 0.7 * inverse_root(sqrt(sqrt(sqrt(max(error2, 1e-9)))));
  return pick(error2 < 1e9, ratio, 0.2);
}
