$ -- Running totals along rows that lie end to end, in one pass, with an operator that need not commute.
$ -- A block takes a tile, wherever rows start in it, and each thread a run of that. A tile publishes its
$ -- own total at once, and then looks back at those of earlier tiles, as far as the start of its row.
$ local sizes, types, batch = import("sizes"), import("types"), import("batch")
$ local exclusive = option("exclusive", false) and not option("resumes", false)  -- the scan of chunks' totals never is
$ local IN, OUT = option("dtype", "f32"), option("total", "f32")
$ option("axis", nil) option("type", nil)
$ include("prelude.cu.tpl")
$ include("operator.cu.tpl", {type = OUT, op = option("op", "sum"), names = "sum, prod, min and max"})
$ local pass = option("pass", "rows", {"rows", "columns", "totals"})
$ local packed, AXES = option("packed", true), option("axes", 1)
$ if pass ~= "rows" then return include("scan_columns.cu.tpl", {IN = IN, OUT = OUT, AXES = AXES, exclusive = exclusive, pass = pass}) end
$ local TOTAL = types.computed(OUT)
$ local VECTOR = types.vector(TOTAL)
$ -- An odd number of vectors to a thread keeps threads in different memory banks.
$ local VECTORS = tune("vectors", sizeof(TOTAL) >= 4 and {7, 3, 5, 9, 11, 15} or {3, 1, 5})
$ local WARPS = tune("warps", {16, 4, 8})
$ local ITEMS, THREADS = VECTORS * VECTOR, 32 * WARPS
$ local TILE = ITEMS * THREADS
$ constrain(TILE >= 1024 and WARPS <= 32, "a tile needs at least 1024 elements, and at most 32 warps")
$ local layout = batch.layout(TOTAL, 1, 1)
$ launch{block = THREADS, tile = TILE, shared = TILE * sizeof(TOTAL)}
$ include("batch.cu.tpl")

// The total of a stretch, from the last row start in it if it has one.
struct stretch {
  total value;
  bool has_start;
};
DEVICE stretch join(stretch a, stretch b) { return b.has_start ? b : stretch{combine(a.value, b.value), a.has_start}; }

template <class T> DEVICE T from_lane(T value, int lane) {
  return shuffle(value, [=](u32 word) { return __shfl_sync(~0U, word, lane); });
}
DEVICE stretch scan_warp(stretch mine, int lane) {
  const u32 starts = __ballot_sync(~0U, mine.has_start) & ~0U >> 31 - lane;
  const int reach = lane - (starts ? 31 - __clz(starts) : 0);
  UNROLL for (int gap = 1; gap < 32; gap *= 2) {
    const total earlier = shuffle(mine.value, [=](u32 word) { return __shfl_up_sync(~0U, word, gap); });
    if (gap <= reach) mine.value = combine(earlier, mine.value);
  }
  return {mine.value, starts != 0};
}

// Each 32 bits of a tile's total travel with its stage, so no fence is needed.
enum stage_of_tile : u32 { UNKNOWN, OWN_TOTAL, ROW_TOTAL };
constexpr int WORDS = (sizeof(total) + 3) / 4;
DEVICE void publish(volatile u64 *notes, stretch sum) {
  u32 words[WORDS] = {};
  memcpy(words, &sum.value, sizeof(total));
  UNROLL for (int i = 0; i < WORDS; i++) notes[blockIdx.x * (u64)WORDS + i] = (u64)(sum.has_start ? ROW_TOTAL : OWN_TOTAL) << 32 | words[i];
}
DEVICE u32 peek(const volatile u64 *notes, i64 tile, total &value) {
  if (tile < 0) return ROW_TOTAL;
  const u64 first = notes[tile * WORDS], last = WORDS > 1 ? notes[tile * WORDS + 1] : first;
  value = bit_cast<total>(last << 32 | (u32)first);
  return first >> 32 == last >> 32 ? first >> 32 : UNKNOWN;
}

// One warp finds the total of the row before this tile. Like CUB's scan, this relies on blocks
// starting in the order of their numbers.
DEVICE total look_back(const volatile u64 *notes, int lane) {
  stretch before = {identity(), false};
  for (i64 tile = blockIdx.x - 32LL + lane; !before.has_start; tile -= 32) {
    stretch seen = {identity()};
    u32 unknown, complete;
    do {
      const u32 stage = peek(notes, tile, seen.value);
      unknown = __ballot_sync(~0U, stage == UNKNOWN);
      complete = __ballot_sync(~0U, seen.has_start = stage == ROW_TOTAL);
    } while (unknown > complete);
    seen = scan_warp(seen, lane);
    before = join({from_lane(seen.value, 31), complete != 0}, before);
  }
  return before.value;
}

// `notes` starts as zeros, with 16 bytes for each tile.
extern "C" __global__ void __launch_bounds__(${THREADS})
scan(view out, view in, i64 count, i64 length, u64 *notes) {
  __shared__ stretch warp_sums[${WARPS}];
  __shared__ total before_tile;
  total *staged = (total *)shared_memory, *mine = staged + threadIdx.x * ${ITEMS};
  const int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  const ${batch.mover(layout, TILE, THREADS, packed, sizeof(IN) > sizeof(OUT) and IN or OUT)} tile(count);
  tile.read<${IN}>(staged, in);

  // A row longer than the tile starts in it at most once.
  const i64 in_row = tile.first % length;
  const u32 period = min(length, ${TILE}LL), first_start = min(in_row ? length - in_row : 0, ${TILE}LL), own = threadIdx.x * ${ITEMS};
  const u32 my_start = first_start >= own ? first_start - own : period - 1 - (own - first_start - 1) % period;
  const auto run = [&](total sum, auto keep) {
    u32 next_start = my_start;
    UNROLL for (int first = 0; first < ${ITEMS}; first += ${VECTOR}) {
      pack<total, ${VECTOR}> values = load<${VECTOR}>(mine + first);
      UNROLL for (int i = 0; i < ${VECTOR}; i++) {
        if (first + i == next_start) sum = identity(), next_start += period;
        const total with = combine(sum, values.at[i]);
        values.at[i] = ${exclusive and "sum" or "with"};
        sum = with;
      }
      keep(mine + first, values);
    }
    return sum;
  };
  wait_for_staged();

  const stretch through_me = scan_warp({run(identity(), [](total *, auto) {}), my_start < ${ITEMS}}, lane);
  stretch before = {from_lane(through_me.value, lane - 1), (bool)from_lane(through_me.has_start, lane - 1)};
  if (lane == 0) before = {identity(), false};
  if (lane == 31) warp_sums[warp] = through_me;
  __syncthreads();
  if (warp == 0) {
    stretch sum = warp_sums[0];
    UNROLL for (int i = 1; i < ${WARPS}; i++) sum = join(sum, warp_sums[i]);
    if (lane == 0 && gridDim.x > 1) publish(notes, sum);
    const total earlier = first_start ? look_back(notes, lane) : identity();
    if (lane == 0) before_tile = earlier;
    if (lane == 0 && !sum.has_start) publish(notes, join({earlier, true}, sum));
  }
  for (int i = warp - 1; i >= 0 && !before.has_start; i--) before = join(warp_sums[i], before);
  __syncthreads();
  run(join({before_tile, true}, before).value, [](total *to, auto values) { store(to, values); });
  __syncthreads();
  tile.write<${OUT}>(out, staged);
}
