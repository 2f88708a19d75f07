flat in vec4 colour_and_count;
flat in float behind;
layout(location = 0) out vec4 light_sum;
layout(location = 1) out vec4 behind_sum;

void main() {
  light_sum = colour_and_count;
  behind_sum = vec4(behind);
}
