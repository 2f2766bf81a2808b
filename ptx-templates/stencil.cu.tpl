$ -- 2D correlation, as scipy.ndimage.correlate.
$ -- A block copies its tile and halo to shared memory, which is where borders and odd alignment are
$ -- dealt with. Each thread then keeps 4 x ROWS sums in registers and reads each input row once, so
$ -- nearly every instruction is a multiply-add with its weight as an immediate.
$ allow_nvrtc()
$ local window  = import("window")
$ local weights = option("weights")
$ local border  = option("border", "reflect", {"reflect", "constant", "nearest", "mirror", "wrap"})
$ local cval    = option("cval", 0.0)
$ constrain(type(weights) == "table", "weights must be a 2D array")
$ local height, width = window.extents(weights, 63)
$ local taps, tap_count = window.taps(weights)
$
$ -- Code grows with taps times rows, and with it the time to compile.
$ local ROWS  = tune("rows", tap_count > 512 and {1, 2} or tap_count > 200 and {2, 1, 4} or {4, 2, 8})
$ local WARPS = tune("warps", {8, 4, 16})
$ local VECTOR = tune("vector", {true, false})
$ constrain(ROWS >= 1 and ROWS <= 16 and WARPS <= 32 and ROWS * WARPS >= 4, "rows must be 1 to 16, warps at most 32, and their product at least 4")
$
$ local TILE_X, TILE_Y = 128, ROWS * WARPS
$ local left, top = width // 2, height // 2
$ local right = width - 1 - left
$ local PAD = VECTOR and (left + 3) // 4 * 4 or left          -- columns before the tile's first
$ local PITCH = (PAD + TILE_X + right + 3) // 4 * 4
$ local STAGED_ROWS = TILE_Y + height - 1
$ launch{block = {32, WARPS}, tile = {TILE_X, TILE_Y}, shared = 4 * PITCH * STAGED_ROWS}
$ include("border.cu.tpl", {border = border})

$ include("stage.cu.tpl")

// Pitches count elements. Grid z continues grid y, for images taller than that can cover.
extern "C" __global__ void __launch_bounds__(${32 * WARPS})
stencil(float *__restrict__ out, const float *__restrict__ in, long long width, long long height,
        long long out_pitch, long long in_pitch) {
  extern __shared__ float4 staged_quads[];
  float *staged = (float *)staged_quads;
  const int lane = threadIdx.x, warp = threadIdx.y;
  const long long x0 = blockIdx.x * ${TILE_X}LL;
  const long long y0 = (blockIdx.z * gridDim.y + blockIdx.y) * ${TILE_Y}LL;
  if (y0 >= height) return;

$ if VECTOR then
$   local QUADS = PITCH // 4
  if (x0 >= ${PAD} && x0 + ${PITCH - PAD} <= width && y0 >= ${top} && y0 + ${STAGED_ROWS - top} <= height &&
      ((unsigned long long)in / 4 | in_pitch) % 4 == 0) {
    const float *corner = in + (y0 - ${top}) * in_pitch + (x0 - ${PAD});
#pragma unroll
    for (int first = 0; first < ${QUADS * STAGED_ROWS}; first += ${32 * WARPS}) {
      const unsigned quad = first + warp * 32 + lane;
      if (quad < ${QUADS * STAGED_ROWS})
        stage(staged_quads + quad, (const float4 *)(corner + quad / ${QUADS} * in_pitch) + quad % ${QUADS});
    }
  } else
$ end
  {
$ local COLUMNS = TILE_X + width - 1
$ local PASSES = (COLUMNS + 31) // 32
    // The left halo goes last, so that the other reads start where the tile does.
    int column[${PASSES}];
    long long source_x[${PASSES}];
#pragma unroll
    for (int pass = 0; pass < ${PASSES}; pass++) {
      const int slot = 32 * pass + lane;
      column[pass] = slot < ${TILE_X + right} ? slot : slot - ${COLUMNS};
      source_x[pass] = source_index(min(x0 + column[pass], width + ${right}), width);
    }
    for (int row = warp; row < ${STAGED_ROWS} && y0 + row < height + ${height - 1}; row += ${WARPS}) {
      const long long source_y = source_index(y0 + row - ${top}, height);
#pragma unroll
      for (int pass = 0; pass < ${PASSES}; pass++) {
        if (32 * pass + lane >= ${COLUMNS}) continue;
        float *to = staged + row * ${PITCH} + ${PAD} + column[pass];
$ if border == "constant" then
        if ((source_x[pass] | source_y) < 0) *to = ${lit(cval, "f32")}; else
$ end
        stage(to, in + source_y * in_pitch + source_x[pass]);
      }
    }
  }
  wait_for_staged();

  float4 *mine = staged_quads + warp * ${ROWS * PITCH // 4} + lane;
  float4 sum[${ROWS}] = {};
$ local component = {[0] = "x", "y", "z", "w"}
$ for row = 0, ROWS + height - 2 do
  {
$   for quad = 0, (PAD + 3 + right) // 4 do
    const float4 q${quad} = mine[${row * PITCH // 4 + quad}];
$   end
$   for y = math.max(0, row - height + 1), math.min(ROWS - 1, row) do
$     for _, tap in ipairs(taps[row - y]) do
$       tap.literal = tap.literal or lit(tap.weight, "f32")
$       for x = 0, 3 do local at = PAD - left + tap.x + x
    sum[${y}].${component[x]} += ${tap.literal} * q${at // 4}.${component[at % 4]};
$       end
$     end
$   end
  }
$ end

  const long long y = y0 + warp * ${ROWS};
  out += y * out_pitch + x0;
  if (x0 + ${TILE_X} <= width && ((unsigned long long)out / 4 | out_pitch) % 4 == 0) {
#pragma unroll
    for (int row = 0; row < ${ROWS}; row++)
      if (y + row < height) ((float4 *)(out + row * out_pitch))[lane] = sum[row];
    return;
  }
  // Through shared memory, so that a warp still writes whole lines.
  __syncthreads();
#pragma unroll
  for (int row = 0; row < ${ROWS}; row++) mine[row * ${PITCH // 4}] = sum[row];
  __syncwarp();
#pragma unroll
  for (int row = 0; row < ${ROWS}; row++)
#pragma unroll
    for (int x = lane; x < ${TILE_X}; x += 32)
      if (y + row < height && x0 + x < width)
        out[row * out_pitch + x] = staged[(warp * ${ROWS} + row) * ${PITCH} + x];
}
