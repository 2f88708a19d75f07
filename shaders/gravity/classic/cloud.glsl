// A particle's triangular-shaped cloud (Hockney and Eastwood 1981). At a fraction t of the way across its cell, the
// weights on that cell and the two beside it are (1 - t)^2 / 2, 1/2 + t (1 - t) and t^2 / 2.
struct Cloud {
  ivec3 cell;
  vec3 weight[3];
};

const int CLOUD_DEPTH = DIM == 3 ? 3 : 1;

// `coordinate` is in cells, on an image `cells` wide.
Cloud cloud_at(vec3 coordinate, int cells) {
  Cloud cloud;
  cloud.cell = clamp(ivec3(coordinate), 0, cells - 1);
  vec3 right = coordinate - vec3(cloud.cell);
  vec3 left = 1.0 - right;
  cloud.weight = vec3[3](0.5 * left * left, 0.5 + left * right, 0.5 * right * right);
#if DIM == 2
  cloud.cell.z = 0;
  cloud.weight[0].z = 1.0;
#endif
  return cloud;
}

#define FOR_CLOUD(x, y, z) for (int z = 0; z < CLOUD_DEPTH; ++z) for (int y = 0; y < 3; ++y) for (int x = 0; x < 3; ++x)
#define CLOUD_WEIGHT(cloud, i, j, k) (cloud.weight[i].x * (cloud.weight[j].y * cloud.weight[k].z))
