// The images that a level keeps for several softenings. pyramid::Image has the rule.
layout(binding = kSortedSoftnessImage) uniform usamplerBuffer sorted_softness;  // the bits of floats

// The softness of the particle at that place in the sorted order. Only a run with several softenings has any.
float softness_at(int sorted_index) { return uintBitsToFloat(texelFetch(sorted_softness, sorted_index).x); }

// The first image that a particle of this softness has a share of, on a level with several images.
int image_below(int of_level, float softness) {
  int image = 0;
  for (int jump = kMaxImages / 2; jump > 0; jump /= 2) {
    if (image + jump < weights[of_level].image_count && weights[of_level].images[image + jump].softness <= softness)
      image += jump;
  }
  return image;
}

// The first image and the end of those that a range of softness has a share of. The range is in the bits of floats.
ivec2 images_between(int of_level, uint least, uint most) {
  if (weights[of_level].image_count == 1) return ivec2(0, 1);
  if (least > most) return ivec2(0);
  int last = image_below(of_level, uintBitsToFloat(most));
  if (weights[of_level].images[last].softness < uintBitsToFloat(most)) ++last;
  return ivec2(image_below(of_level, uintBitsToFloat(least)), min(last + 1, weights[of_level].image_count));
}

ivec2 images_of(uint b) { return images_between(bricks[b].level, bricks[b].least_softness, bricks[b].most_softness); }

// A particle's share of one of a level's several images.
float share_of(int of_level, int image, float softness) {
  float own = weights[of_level].images[image].softness;
  float edge = softness < own ? weights[of_level].images[image].softness_below : weights[of_level].images[image].softness_above;
  return softness == own ? 1.0 : max((softness - edge) / (own - edge), 0.0);
}

// An image's share of one of the coarser level's images.
float share_of_parent(int of_level, int image, int parent) {
  int first = weights[of_level].images[image].parent;
  float next = weights[of_level].images[image].next_share;
  return parent == first ? 1.0 - next : (parent == first + 1 ? next : 0.0);
}
