layout(std430, binding = 0) restrict readonly buffer Bodies { vec4 bodies[]; };  // position, mass
layout(std430, binding = 1) restrict buffer Forces { vec4 forces[]; };           // acceleration, potential
uniform uint count;
