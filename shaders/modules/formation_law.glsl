#include "scene/gas_formulas.glsl.h"

uniform vec3 law_terms;  // the members of a FormationLaw

float formation_rate_of(GasParticle particle) {
  return formation_rate(FormationLaw(law_terms.x, law_terms.y, law_terms.z), particle.density, particle.energy);
}
