flat in vec4 term;
layout(location = 0) out vec4 sum;

void main() { sum = term; }
