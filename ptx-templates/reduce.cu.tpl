$ -- Combines the elements along some axes, after the user's code on the inputs a, b, c...
$ -- LANES threads share each result. They are neighbours if the reduced axis is the contiguous one, and
$ -- otherwise neighbours take neighbouring results, so a warp always reads whole lines. Grid y cuts
$ -- long axes into chunks, whose results a second launch combines. The order never varies.
$ local sizes, types = import("sizes"), import("types")
$ local op, expr = option("op", "sum"), option("expr", "a")
$ local inputs  = option("inputs", {{type = "f32", access = "vector"}})
$ local outputs = option("outputs", {{type = "f32"}})  -- for argmin and argmax: the index, and perhaps the value
$ local TYPE    = option("total", "f32")
$ local KEPT_AXES, REDUCED_AXES = option("kept_axes", 1), option("reduced_axes", 1)
$ local VECTOR, along = option("vector", 1), option("along", true)
$ local resumes = option("resumes", false)             -- the inputs are the results of chunks
$ option("axis", nil) option("type", nil) option("identity", nil) option("preamble", nil)
$ local THREADS, usual = 256, option("usual_lanes", 256)
$ local LANES = tune("lanes", sizes.choices(usual, {usual // 4, usual // 2, 2 * usual, 4 * usual}, function(n) return n >= 1 and n <= THREADS end))
$ local ITEMS = tune("items", sizes.choices((LANES == 1 or VECTOR > 4 or VECTOR > 1 and (#inputs > 1 or LANES < 128)) and 4 or 8, {1, 2, 4, 8, 16}))
$ constrain(LANES >= 1 and THREADS % LANES == 0 and ITEMS >= 1, "lanes must divide 256, and items be at least 1")
$ local SLOTS, OPERANDS = THREADS // LANES, #inputs + #outputs
$ local RESULTS, STEP = along and 1 or VECTOR, along and VECTOR or 1  -- of a thread, and of one load
$ local finds = ({argmin = "<", argmax = ">"})[op]
$ launch{block = THREADS, tile = {SLOTS * RESULTS, 1}, shared = 16 * THREADS}
$ include("prelude.cu.tpl")
$ include("walk.cu.tpl")
$ local given = include("inputs.cu.tpl", {inputs = inputs, read_once = #inputs == 1 and not resumes})
$ include("operator.cu.tpl", {type = TYPE, op = finds and op:sub(4) or op, names = "sum, prod, min, max, argmin and argmax"})

DEVICE total gpuspec_apply(${given.parameters}) {
  return ${given.guard}${resumes and (finds and "b" or "a") or expr}
  );
}

$ if finds then
struct state {
  total value = identity();
  i64 index = ${lit(math.maxinteger, "i64")};
};
// A NaN beats any number, and the earlier of two equals wins.
DEVICE state merge(state a, state b) {
  const bool ties = a.value == b.value || (a.value != a.value && b.value != b.value);
  return (ties ? b.index < a.index : b.value ${finds} a.value || b.value != b.value) ? b : a;
}
$ else
struct state { total value = identity(); };
DEVICE state merge(state a, state b) { return {combine(a.value, b.value)}; }
$ end

template <int N> DEVICE void take(state *sums, const loaded<N> &values, i64 index) {
  UNROLL for (int j = 0; j < N; j++)
    sums[j] = merge(sums[j], {gpuspec_apply(${given.arguments("values")})${not finds and "" or resumes and ", values.in1.at[j]" or along and ", index + j" or ", index"}});
}

$ local GAP = along and 1 or SLOTS  -- between the threads of one result
$ local IN_WARP = sizes.clamp(32 // GAP, 1, LANES)
// Leaves the result with lane 0.
DEVICE state merge_lanes(state mine, u32 lane) {
  UNROLL for (int mask = ${GAP}; mask < ${GAP * IN_WARP}; mask *= 2) mine = merge(mine, from_lane_xor(mine, mask));
$ if LANES > IN_WARP then
  state *all = (state *)shared_memory;
  __syncthreads();
  all[threadIdx.x] = mine;
  __syncthreads();
  if (lane == 0)
    UNROLL for (int other = ${IN_WARP}; other < ${LANES}; other += ${IN_WARP}) mine = merge(mine, all[threadIdx.x + other * ${GAP}]);
$ end
  return mine;
}

extern "C" __global__ void __launch_bounds__(${THREADS})
reduce(operands<${OPERANDS}> arrays, walk<${KEPT_AXES}, ${OPERANDS}> kept, walk<${REDUCED_AXES}, ${OPERANDS}> reduced, u64 results, u64 length, u64 chunk) {
  const u32 lane = threadIdx.x / ${GAP} % ${LANES}, slot = ${along and "threadIdx.x / " .. LANES or "threadIdx.x % " .. SLOTS};
  const u64 result = (blockIdx.x * ${SLOTS}ULL + slot) * ${RESULTS}, start = blockIdx.y * chunk;
  const u64 end = result < results ? min(start + chunk, length) : 0;
  const auto read = [&](auto &values, u64 index) {
    i64 offset[${OPERANDS}] = {};
    kept.advance(offset, result);
    reduced.advance(offset, index);
    values.read(arrays, offset, ${along and "reduced" or "kept"}.axis[0].stride);
  };

  state sums[${VECTOR}];
#pragma unroll 1
  for (u64 index = start + lane * ${STEP}; index + ${STEP} <= end; index += ${ITEMS * LANES * STEP}) {
    const u32 room = min(end - index, ${ITEMS * LANES * STEP}ULL);
    loaded<${VECTOR}> values[${ITEMS}];
    UNROLL for (int item = 0; item < ${ITEMS}; item++)
      if (item * ${LANES * STEP} + ${STEP} <= room) read(values[item], index + item * ${LANES * STEP});
    UNROLL for (int item = 0; item < ${ITEMS}; item++)
      if (item * ${LANES * STEP} + ${STEP} <= room) take(sums, values[item], index + item * ${LANES * STEP});
  }
$ if STEP > 1 then
#pragma unroll 1
  for (u64 index = end - end % ${STEP} + lane; index < end; index += ${LANES}) {
    loaded<1> last;
    read(last, index);
    take(sums, last, index);
  }
  UNROLL for (int j = 1; j < ${VECTOR}; j++) sums[0] = merge(sums[0], sums[j]);
$ end

  UNROLL for (int j = 0; j < ${RESULTS}; j++) {
    const state whole = merge_lanes(sums[j], lane);
    if (lane || result >= results) continue;
    i64 offset[${OPERANDS}] = {};
    kept.advance(offset, result + j);
$ for i, output in ipairs(outputs) do
    ((${output.type} *)arrays.data[${#inputs + i - 1}])[offset[${#inputs + i - 1}] + blockIdx.y] = whole.${finds and i == 1 and "index" or "value"};
$ end
  }
}
