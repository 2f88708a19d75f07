#version 430 core
// More live values than any card has registers, to show that spills are noticed.
layout(local_size_x = 256) in;
layout(std430, binding = 0) buffer Values { vec4 values[]; };
uniform int rounds;

#define FOUR(X, n) X(n##0) X(n##1) X(n##2) X(n##3)
#define SIXTEEN(X, n) FOUR(X, n##0) FOUR(X, n##1) FOUR(X, n##2) FOUR(X, n##3)
#define ALL(X) SIXTEEN(X, 1) SIXTEEN(X, 2) SIXTEEN(X, 3) SIXTEEN(X, 4) SIXTEEN(X, 5)
#define LOAD(n) vec4 v##n = values[gl_LocalInvocationIndex + uint(n)];
#define MIX(n) sum += v##n *= sum;

void main() {
  ALL(LOAD)
  vec4 sum = vec4(1);
  for (int i = 0; i < rounds; ++i) { ALL(MIX) }
  values[gl_LocalInvocationIndex] = sum;
}
