$ -- Correlation in 1 to 3 dimensions, as scipy.ndimage.correlate.
$ -- A block copies its tile to shared memory. Each thread keeps ROWS vectors of sums in registers and
$ -- reads each input once, so nearly every instruction is a multiply-add with its weight as an
$ -- immediate. In 3D the block marches along z, and each plane adds to the sums of all that it reaches.
$ local sizes, types, window = import("sizes"), import("types"), import("window")
$ local weights = option("weights")
$ local border  = option("border", "reflect", window.borders)
$ local cval    = option("cval", 0.0)
$ if border ~= "constant" then cval = 0.0 end
$ local TYPE    = option("dtype", "f32", {"u8", "u16", "f16", "f32", "f64"})
$ local shape   = window.shape(weights, "weights")
$ local NDIM    = option("dimensions", #shape)
$ constrain(#shape == NDIM and NDIM <= 3, ("the weights have %d axes and the array %d; both need 1, 2 or 3"):format(#shape, NDIM))
$ local limit = ({1024, 63, 31})[NDIM]
$ constrain(math.max(table.unpack(shape)) <= limit,
$           ("the weights are %s, but the limit is %s"):format(table.concat(shape, "x"), (limit .. ""):rep(NDIM, "x")))
$
$ local planes = NDIM == 3 and weights or {NDIM == 2 and weights or {weights}}
$ local depth, height, width = #planes, #planes[1], #planes[1][1]
$ local taps, total, whole = window.measure(planes)
$ local largest = not types.is_float(TYPE) and total * ((1 << 8 * sizeof(TYPE)) - 1)
$ whole = whole and cval % 1 == 0
$ -- Whole sums must be exact, and others within a two-thousandth.
$ local fits_f32 = not largest or largest + total * math.abs(cval) < (whole and 1 << 24 or 1 << 11)
$ local SUM = TYPE ~= "f64" and fits_f32 and "f32" or "f64"
$ local VECTOR = types.vector(SUM)
$
$ -- Below some 30 taps memory sets the pace, and separating would only add a pass.
$ local tolerance, row_filter, plane_weights, rest = SUM == "f32" and 2 ^ -22 or 2 ^ -51
$ if NDIM > 1 and taps > 30 and width > 1 and depth * height > 1 then row_filter, rest = window.split_rows(planes, tolerance) end
$ planes, rest = rest or planes, nil
$ if depth > 1 and window.measure(planes) > 2 * depth then plane_weights, rest = window.split_planes(planes, tolerance) end
$ planes = rest or planes
$ taps = window.measure(planes)
$
$ -- Code grows with taps times rows, and the time to compile faster still, so large windows loop.
$ local looped = taps > (NDIM == 3 and 350 or 130)
$ local rows, stages = NDIM < 3 and 4 or (depth > 9 or taps > 130) and 1 or (depth == 7 or taps > 25) and 2 or 4,
$                      NDIM < 3 and 1 or depth > 5 and depth <= 9 and 3 or 2
$ local rows, warps = window.fit(rows, NDIM == 3 and rows == 4 and 4 or 8, SUM, height, NDIM > 1 and width or 1, stages)
$ local ROWS   = tune("rows", sizes.choices(rows, {1, 2, 4, 8}, function(n) return n * depth <= 36 and (looped or n * taps <= 700) end))
$ local WARPS  = tune("warps", sizes.choices(warps, {4, 8, 16}))
$ local STAGES = NDIM == 3 and tune("stages", sizes.choices(stages, {2, 3, 4})) or 1
$ constrain(ROWS >= 1 and WARPS >= 1 and WARPS <= 32 and ROWS * WARPS >= 4 and (STAGES >= 2 or NDIM < 3),
$           "warps must be 1 to 32, rows times warps at least 4, and stages at least 2")
$
$ -- A line is cut into runs, which take the place of rows.
$ local RUN = 32 * VECTOR
$ local TILE_X, TILE_Y = NDIM == 1 and RUN * ROWS * WARPS or RUN, NDIM == 1 and 1 or ROWS * WARPS
$ include("prelude.cu.tpl")
$ local tile = include("tile.cu.tpl", {type = TYPE, word = SUM, height = height, width = width, border = border, cval = lit(cval, SUM),
$                                      tile_x = TILE_X, tile_y = TILE_Y, threads = 32 * WARPS, lanes = NDIM == 1 and 32 * WARPS or 32,
$                                      paired = false})
$ local PITCH = NDIM == 1 and RUN or tile.pitch
$ launch{block = 32 * WARPS, tile = {TILE_X, TILE_Y, 1}, shared = STAGES * tile.bytes + (looped and 1024 or 0)}
typedef pack<word, ${VECTOR}> sums;

$ local first_column = row_filter and tile.pad or tile.pad - width // 2
$ local correlate = import("correlate")(SUM, VECTOR)
$ if looped and NDIM == 1 then planes = window.fold(planes[1][1], 32) end
$ if looped then correlate.define_table(planes) end
DEVICE pack<pixel, ${VECTOR}> to_pixels(sums values) {
$ if largest then
$   -- A sum that would be whole but for rounding must not be cut to the number below.
$   local nudge = whole and 0 or largest * (SUM == "f32" and 2 ^ -22 or 2 ^ -50)
  pack<pixel, ${VECTOR}> pixels;
  UNROLL for (int i = 0; i < ${VECTOR}; i++)
    pixels.at[i] = (${SUM == "f32" and "i32" or "i64"})(values.at[i]${nudge > 0 and " + copysign(" .. lit(nudge, SUM) .. ", values.at[i])" or ""});
  return pixels;
$ else
  return convert<pixel>(values);
$ end
}

// Pitches count elements. Grid z counts the slabs of planes that blocks march through, and then
// continues grid y, for arrays taller than that can cover.
extern "C" __global__ void __launch_bounds__(${window.bounds(WARPS, TYPE == "f32" and NDIM < 3 and ROWS <= 4 and 1280)})
stencil(void *__restrict__ output, const void *__restrict__ input, distance width, distance height, distance depth,
        distance out_pitch, distance in_pitch, i64 out_plane, i64 in_plane, distance slab) {
  const int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  const u32 slabs = ${NDIM == 3 and "(depth + slab - 1) / slab" or 1};
  const distance x0 = blockIdx.x * (distance)${TILE_X}, y0 = (blockIdx.z / slabs * gridDim.y + blockIdx.y) * (distance)${TILE_Y};
  if (y0 >= height) return;
  sums sum[${depth}][${ROWS}] = {};
$ if NDIM == 3 then
  const distance z0 = blockIdx.z % slabs * slab;
  const int plane_count = min(depth - z0, slab) + ${depth - 1};
  const auto buffer = [](u32 plane) { return (word *)shared_memory + plane % ${STAGES} * ${tile.pitch * tile.rows}; };
#pragma unroll 1
  for (int plane = ${1 - STAGES}; plane < plane_count; plane++) {
    wait_for_staged<${STAGES - 2}>();
    if (plane + ${STAGES - 1} < plane_count) {
      const distance z = source_index(z0 + plane + ${STAGES - 1 - depth // 2}, depth);
      load_tile(buffer(plane + ${STAGES - 1}), {z < 0 ? nullptr : (const pixel *)input + z * in_plane, width, height, in_pitch}, x0, y0);
    }
    if (plane < 0) continue;
    word *staged = buffer(plane);
$ else
  {
    word *staged = (word *)shared_memory;
    load_tile(staged, {(const pixel *)input, width, height, in_pitch}, x0, y0);
    wait_for_staged();
$ end
$ if row_filter then
    for (int row = warp; row < ${tile.rows}; row += ${WARPS}) {
      word *mine = staged + row * ${PITCH} + lane * ${VECTOR};
      sums filtered[1][1] = {};
$     correlate.unrolled("filtered", {{row_filter}}, 1, PITCH, tile.pad - width // 2)
      __syncwarp();
      store(mine + ${tile.pad}, filtered[0][0]);
    }
    __syncthreads();
$ end
    const word *mine = staged + warp * ${ROWS * PITCH} + lane * ${VECTOR};
$ -- sum[z] belongs to the output for which this plane is the window's plane z.
    UNROLL for (int y = 0; y < ${ROWS}; y++) {
      UNROLL for (int z = ${depth - 1}; z > 0; z--) sum[z][y] = sum[z - 1][y];
      sum[0][y] = {};
    }
$ local into = plane_weights and "flat" or "sum"
$ if plane_weights then
    sums flat[1][${ROWS}] = {};
$ end
$ if looped then
$   correlate.looped(into, planes, ROWS, PITCH, first_column, NDIM == 1 and 32 or PITCH)
$ else
$   correlate.unrolled(into, planes, ROWS, PITCH, first_column)
$ end
$ for z, weight in ipairs(plane_weights or {}) do if weight ~= 0 then
    UNROLL for (int y = 0; y < ${ROWS}; y++)
      UNROLL for (int x = 0; x < ${VECTOR}; x++) sum[${z - 1}][y].at[x] += ${lit(weight, SUM)} * flat[0][y].at[x];
$ end end

    pixel *out = (pixel *)output + x0;
$ if NDIM == 3 then
    if (plane < ${depth - 1}) continue;
    out += (z0 + plane - ${depth - 1}) * out_plane;
$ end
    UNROLL for (int y = 0; y < ${ROWS}; y++) {
      const int row = warp * ${ROWS} + y;
$ if NDIM == 1 then
      store_run(out + row * ${RUN}, to_pixels(sum[0][y]), width - x0 - row * ${RUN});
$ else
      if (y0 + row < height) store_run(out + (y0 + row) * out_pitch, to_pixels(sum[${depth - 1}][y]), width - x0);
$ end
    }
  }
}
