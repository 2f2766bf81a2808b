// One leapfrog step of the wave equation on a cube.
//
// A thread owns four cells along x and marches along z with their column in registers, so memory
// is read about once; the neighbours along x and y come from the cache. A cell near a wall also
// writes its image beyond the wall, so that no load has to know of boundaries.
$ allow_nvrtc()
$ -- A switch is a constant that the compiler folds away. The generic kernel reads it at run time.
$ local generic = option("generic", false)
$ local function switch(name, type)
$   return generic and "given." .. name or lit(option(name), type)
$ end
$ local REACH    = generic and 8 or option("radius")
$ local BLOCK_X  = tune("block_x", {16, 32})
$ local BLOCK_Y  = tune("block_y", {16, 8, 4, 32})
$ local DEPTH    = tune("depth", {48, 24, 96})
$ -- The fewer threads an SM must hold, the more registers each has for a long column.
$ local RESIDENT = tune("resident", REACH <= 4 and {512, 768} or {256, 384, 512})
$ local THREADS  = BLOCK_X * BLOCK_Y
$ constrain(THREADS >= 128 and RESIDENT % THREADS == 0)
$ launch{block = {BLOCK_X, BLOCK_Y}, tile = {4 * BLOCK_X, BLOCK_Y, DEPTH}}
#include "model.h"

struct alignas(16) cells { float at[4]; };

__device__ cells load(const float *from) { return *(const cells *)from; }

// For what is used only once, and should not push the neighbours out of the cache.
__device__ cells load_once(const float *from) {
  float4 four = __ldcs((const float4 *)from);
  return {four.x, four.y, four.z, four.w};
}

__device__ void store(float *to, cells four, float sign = 1, bool reversed = false) {
  const float *at = four.at;
  *(float4 *)to = reversed ? float4{sign * at[3], sign * at[2], sign * at[1], sign * at[0]}
                           : float4{sign * at[0], sign * at[1], sign * at[2], sign * at[3]};
}

// `field` holds the step before `now`, and gets the one after it.
__global__ void __launch_bounds__(${THREADS}, ${RESIDENT // THREADS})
step(float *__restrict__ field, const float *__restrict__ now,
     const float *__restrict__ speeds_squared, float pulse, model given) {
  const int n = ${switch("n", "i32")}, radius = ${switch("radius", "i32")};
  const int row = ${switch("row", "i32")}, plane = ${switch("plane", "i32")};
  const int origin = ${switch("origin", "i32")}, source = ${switch("source", "i32")};
  const int sponge_width = ${switch("sponge_width", "i32")};
  const float sponge_loss = ${switch("sponge_loss", "f32")}, damping = ${switch("damping", "f32")};
  const float speed = ${switch("speed", "f32")};
  const bool varying = ${switch("varying", "bool")};
  const int boundary = ${generic and "given.boundary" or "model::boundary_" .. option("boundary")};
  const float weights[] = {
$ for k = 0, REACH do
    ${generic and "given.weights[" .. k .. "]" or lit(option("weights")[k + 1], "f32")},
$ end
  };
  constexpr int REACH = ${REACH}, SIDE = (REACH + 3) / 4;

  const int x = 4 * (blockIdx.x * ${BLOCK_X} + threadIdx.x);
  const int y = blockIdx.y * ${BLOCK_Y} + threadIdx.y;
  const int first = blockIdx.z * ${DEPTH}, end = min(first + ${DEPTH}, n);
  if (x >= n || y >= n) return;
  int here = origin + first * plane + y * row + x;

  // How far the image of `count` cells from i on lies from them along one axis.
  const bool wraps = boundary == model::boundary_periodic;
  const float sign = wraps || boundary == model::boundary_free ? 1 : -1;
  auto near_wall = [&](int i, int count) { return i < radius || i + count > n - radius; };
  auto to_image = [&](int i, int count) {
    return wraps ? (i < radius ? n : -n) : (i < radius ? 0 : 2 * n) - 2 * i - count;
  };

  // The share of its velocity that a cell loses in a step to the sponge on the walls of one axis.
  const float per_cell = sponge_width ? 1.0f / sponge_width : 0;
  auto sponge = [&](int i) {
    const float depth = max(sponge_width - min(i, n - 1 - i), 0) * per_cell;
    return sponge_width ? sponge_loss * depth * depth : 0;
  };
  float kept[4];
#pragma unroll
  for (int i = 0; i < 4; i++) kept[i] = 1 - damping - sponge(x + i) - sponge(y);

  // In the loop, column[REACH + k] is plane z + k.
  cells column[2 * REACH + 1] = {};
#pragma unroll
  for (int k = -REACH; k < REACH; k++)
    if (-radius <= k && k < radius) column[REACH + k + 1] = load(now + here + k * plane);

  // What comes from memory is fetched a plane ahead, so that it arrives during the arithmetic.
  struct inputs { cells front, before, factor; };
  auto fetch = [&](int at) {
    const float c2 = speed * speed;
    return inputs{load(now + at + radius * plane), load_once(field + at),
                  varying ? load_once(speeds_squared + at) : cells{c2, c2, c2, c2}};
  };
  inputs ahead = fetch(here);

#pragma unroll 1
  for (int z = first; z < end; z++, here += plane) {
    const float *u = now + here;
    const auto [front, before, factor] = ahead;
    if (z + 1 < end) ahead = fetch(here + plane);
#pragma unroll
    for (int k = -REACH; k <= REACH; k++)
      column[REACH + k] = k == radius || k == REACH ? front : column[REACH + k + 1];
    const cells centre = column[REACH];

    cells line[2 * SIDE + 1] = {};
    line[SIDE] = centre;
#pragma unroll
    for (int k = 1; k <= SIDE; k++)
      if (4 * k - 3 <= radius) line[SIDE - k] = load(u - 4 * k), line[SIDE + k] = load(u + 4 * k);
    auto along_x = [&](int i) { return line[(4 * SIDE + i) / 4].at[(4 * SIDE + i) % 4]; };

    float laplacian[4];
#pragma unroll
    for (int i = 0; i < 4; i++) laplacian[i] = 3 * weights[0] * centre.at[i];
#pragma unroll
    for (int k = 1; k <= REACH; k++) {
      if (k > radius) break;
      const cells south = load(u - k * row), north = load(u + k * row);
#pragma unroll
      for (int i = 0; i < 4; i++)
        laplacian[i] += weights[k] * (along_x(i - k) + along_x(i + k) + south.at[i] + north.at[i] +
                                      column[REACH - k].at[i] + column[REACH + k].at[i]);
    }

    const float lost = sponge(z);
    cells after;
#pragma unroll
    for (int i = 0; i < 4; i++) {
      float velocity = (kept[i] - lost) * (centre.at[i] - before.at[i]);
      after.at[i] = centre.at[i] + velocity + factor.at[i] * laplacian[i];
      if (source && here + i == source) after.at[i] += pulse;
    }

    float *out = field + here;
    store(out, after);
    if (near_wall(x, 4)) store(out + to_image(x, 4), after, sign, !wraps);
    if (near_wall(y, 1)) store(out + to_image(y, 1) * row, after, sign);
    if (near_wall(z, 1)) store(out + to_image(z, 1) * plane, after, sign);
  }
}
