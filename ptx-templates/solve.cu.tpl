$ -- Solves a x = b for a batch of small systems, by LU with partial pivoting.
$ -- LANES threads share a system and keep its rows in registers. No row ever moves: each step finds
$ -- the pivot's row, and its owner hands it to the others, so every register index is a constant.
$ local sizes, types, batch = import("sizes"), import("types"), import("batch")
$ local N, SIDES = option("n"), option("sides", 1)
$ local TYPE = option("dtype", "f32", {"f32", "f64"})
$ local packed = option("packed", {true, true, true})  -- a, b and x
$ constrain(N >= 1 and N <= 32, ("the systems are %dx%d, but the limits are 1x1 and 32x32"):format(N, N))
$ constrain(SIDES >= 1 and SIDES <= 64, ("there are %d right-hand sides, but the limits are 1 and 64"):format(SIDES))
$ local A, B = batch.layout(TYPE, N, N), batch.layout(TYPE, N, SIDES)
$ local bytes = sizeof(TYPE) * (A.step + B.step)
$ local function fits(lanes, registers)
$   return sizes.ceil_div(N, lanes) * N * sizeof(TYPE) <= 4 * registers and 32 // lanes * bytes <= 48000
$ end
$ local fewest = 1
$ while fewest < 32 and not fits(fewest, 36) do fewest = 2 * fewest end
$ local LANES = tune("lanes", sizes.choices(fewest, {1, 2, 4, 8, 16, 32}, function(n) return n < 2 * N and fits(n, 100) end))
$ constrain(LANES >= 1 and 32 % LANES == 0, "lanes must divide 32")
$ local WARPS = tune("warps", sizes.choices(sizes.clamp(24000 // (32 // LANES * bytes), 1, 2), {1, 2, 4, 8}))
$ constrain(WARPS >= 1, "warps must be at least 1")
$ local THREADS, ROWS = 32 * WARPS, sizes.ceil_div(N, LANES)
$ local COUNT = THREADS // LANES
$ launch{block = THREADS, tile = COUNT, shared = sizeof(TYPE) * (batch.room(A, COUNT) + batch.room(B, COUNT))}
$ include("prelude.cu.tpl")
$ include("batch.cu.tpl")
typedef ${TYPE} real;
#define EACH_ROW UNROLL for (int r = 0; r < ${ROWS}; r++)

// Written in C, a chain of these becomes an indexed load, which would put the rows in memory.
DEVICE real choose(bool is_first, real first, real second) {
$ local class = TYPE == "f32" and "f" or "d"
  asm("{.reg .pred p; setp.ne.u32 p, %2, 0; selp.${TYPE} %0, %1, %0, p;}" : "+${class}"(second) : "${class}"(first), "r"((u32)is_first));
  return second;
}

// Row number r * LANES + lane is a lane's r-th.
template <class Value> DEVICE real from_row(u32 row, Value value_of) {
  real value = value_of(0);
  EACH_ROW if (r > 0) value = choose(row / ${LANES} == r, value_of(r), value);
  return ${LANES == 1 and "value" or "__shfl_sync(~0U, value, row, " .. LANES .. ")"};
}

// The leading bits of a value's size, above its row's number, so that one maximum finds both.
DEVICE u32 bid(real value, u32 row) {
  return ${TYPE == "f32" and "__float_as_uint(value)" or "(u32)__double2hiint(value)"} & ~31U | 1U << 31 | 31 - row;
}
DEVICE u32 highest_bidder(u32 best) {
$ if LANES == 32 and target.arch >= 80 then
  best = __reduce_max_sync(~0U, best);
$ else
  UNROLL for (int mask = ${LANES // 2}; mask; mask /= 2) best = max(best, from_lane_xor(best, mask));
$ end
  return 31 - best % 32;
}

// The correction makes an exact quotient come out exact, so a row that repeats another becomes zero.
DEVICE real divide(real value, real pivot, real inverse) {
  const real guess = value * inverse;
  return fma(fma(-guess, pivot, value), inverse, guess);
}

// status[i] is 0, or the first column, from 1, in which system i has no pivot. It may be null.
extern "C" __global__ void __launch_bounds__(${THREADS})
solve(view x, int *status, view matrices, view sides, i64 total) {
  real *as = (real *)shared_memory, *bs = as + ${batch.room(A, COUNT)};
  const ${batch.mover(B, COUNT, THREADS, packed[3])} results(total);
  ${batch.mover(A, COUNT, THREADS, packed[1])}(total).read(as, matrices);
  ${batch.mover(B, COUNT, THREADS, packed[2])}(total).read(bs, sides);
  wait_for_staged();

  const u32 lane = threadIdx.x % ${LANES}, system = threadIdx.x / ${LANES};
  const auto exists = [&](int r) { return (r + 1) * ${LANES} <= ${N} || r * ${LANES} + lane < ${N}; };
  const real *mine = (const real *)__builtin_assume_aligned(as + system * ${A.step} + lane * ${A.pitch},
      ${sizeof(TYPE) * sizes.gcd(sizes.gcd(types.vector(TYPE), A.step), LANES > 1 and A.pitch or 0)});
  real a[${ROWS}][${N}], inverse_pivot[${ROWS}] = {};
  int step[${ROWS}], singular_at = 0;  // the step at which a row was the pivot's
  u32 pivot_row[${N}];
  EACH_ROW {
    step[r] = exists(r) ? ${N} : -1;
    UNROLL for (int j = 0; j < ${N}; j++) a[r][j] = exists(r) ? mine[r * ${LANES * A.pitch} + j] : 0;
  }

  UNROLL for (int k = 0; k < ${N}; k++) {
    u32 best = 0;
    EACH_ROW best = max(best, step[r] == ${N} ? bid(a[r][k], r * ${LANES} + lane) : 0);
    const u32 row = pivot_row[k] = highest_bidder(best);
    const real pivot = from_row(row, [&](int r) { return a[r][k]; }), inverse = 1 / pivot;
    if (isinf(inverse) && !singular_at) singular_at = k + 1;
    real factor[${ROWS}];
    EACH_ROW {
      const bool is_pivot = r * ${LANES} + lane == row;
      step[r] = is_pivot ? k : step[r];
      inverse_pivot[r] = choose(is_pivot, inverse, inverse_pivot[r]);
      factor[r] = step[r] > k ? divide(a[r][k], pivot, inverse) : 0;
      a[r][k] = step[r] > k ? factor[r] : a[r][k];
    }
    UNROLL for (int j = k + 1; j < ${N}; j++) {
      const real above = from_row(row, [&](int r) { return a[r][j]; });
      EACH_ROW a[r][j] = fma(-factor[r], above, a[r][j]);
    }
  }
  if (status && lane == 0 && system < results.count) status[results.first + system] = singular_at;

#pragma unroll 1
  for (int side = 0; side < ${SIDES}; side++) {
    real *column = bs + system * ${B.step} + side, b[${ROWS}];
    EACH_ROW b[r] = exists(r) ? column[(r * ${LANES} + lane) * ${B.pitch}] : 0;
    __syncwarp();
    UNROLL for (int k = 0; k < ${N - 1}; k++) {
      const real above = from_row(pivot_row[k], [&](int r) { return b[r]; });
      EACH_ROW b[r] = step[r] > k ? fma(-a[r][k], above, b[r]) : b[r];
    }
    UNROLL for (int k = ${N - 1}; k >= 0; k--) {
      const real known = from_row(pivot_row[k], [&](int r) { return b[r] * inverse_pivot[r]; });
      if (lane == k % ${LANES}) column[k * ${B.pitch}] = singular_at ? ${lit(0 / 0, TYPE)} : known;
      EACH_ROW b[r] = fma(-a[r][k], known, b[r]);
    }
  }
  __syncthreads();
  results.write(x, bs);
}
