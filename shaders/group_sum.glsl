shared dvec4 group_terms[GROUP_SIZE];

// Every thread of the group calls this, at most once, and gets the sum.
dvec4 group_sum(dvec4 term) {
  uint me = gl_LocalInvocationIndex;
  group_terms[me] = term;
  for (uint reach = GROUP_SIZE / 2u; reach > 0u; reach /= 2u) {
    SYNC_GROUP;
    if (me < reach) group_terms[me] += group_terms[me + reach];
  }
  SYNC_GROUP;
  return group_terms[0];
}
