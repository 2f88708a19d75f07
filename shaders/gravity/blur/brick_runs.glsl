// Lets a group index the particles of several of a brick's octants as one contiguous run.
shared uint run_starts[OCTANTS + 1];
shared uint run_offsets[OCTANTS];

// Every thread calls this, and gets the run's length.
uint begin_run(uint b, uint octants) {
  SYNC_GROUP;
  int o = int(gl_LocalInvocationIndex);
  if (o <= OCTANTS) run_starts[o] = count_in_octants(b, octants & ((1u << o) - 1u));
  if (o < OCTANTS) run_offsets[o] = bricks[b].bounds[o];
  SYNC_GROUP;
  return run_starts[OCTANTS];
}

int octant_in_run(uint n) {
  int o = 0;
  for (int jump = OCTANTS / 2; jump > 0; jump /= 2) o += n >= run_starts[o + jump] ? jump : 0;
  return o;
}

int sorted_index_of(uint n) {
  int octant = octant_in_run(n);
  return int(run_offsets[octant] + n - run_starts[octant]);
}
