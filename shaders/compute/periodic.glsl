// The image of a position that lies in the periodic box, [-0.5, 0.5) on every axis.
vec3 within_box(vec3 position) {
  position -= floor(position + 0.5);
  return position + vec3(lessThan(position, vec3(-0.5))) - vec3(greaterThanEqual(position, vec3(0.5)));
}
