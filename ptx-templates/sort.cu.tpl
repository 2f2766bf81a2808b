$ -- Sorts each row, with NaN last. Values become unsigned keys, and with indices each key carries its
$ -- index below it, which makes the sort stable. A thread sorts ITEMS keys in registers by a network, and
$ -- the LANES threads of a row then merge theirs by bitonic steps.
$ local sizes, types, batch, network = import("sizes"), import("types"), import("batch"), import("network")
$ local LENGTH, TYPE = option("length"), option("dtype", "f32")
$ local indices, writes_values = option("indices", false), option("writes_values", true)
$ local INDEX, packed = option("index_type", "i64"), option("packed", true)
$ constrain(LENGTH >= 1 and LENGTH <= 4096, ("the rows have %d values, but the limit is 4096"):format(LENGTH))
$ local SLOTS, size = math.max(sizes.power_of_two(LENGTH), 2), sizeof(TYPE)
$ local item_size = indices and math.max(2 * size, 4) or math.max(size, 4)
$ local thread_bytes = (SLOTS == 128 or SLOTS > 128 and 8 * LENGTH <= 7 * SLOTS) and 256 or 128
$ local MOST = tune("items", sizes.choices(math.min(SLOTS, thread_bytes // item_size), {8, 16, 32, 64}, function(n) return n <= SLOTS and n * item_size <= 256 end))
$ constrain(MOST >= 2 and SLOTS % MOST == 0, "items must be a power of two from 2 to the row's length")
$ local LANES = SLOTS // MOST
$ -- A row is padded only to the next eighth of a power of two.
$ local ITEMS = sizes.round_up(sizes.ceil_div(LENGTH, LANES), math.max(MOST // 8, 2))
$ local THREADS = math.max(tune("threads", {128, 64, 256}), LANES)
$ constrain(THREADS % 32 == 0 and THREADS % LANES == 0, "threads must be a power of two from 32")
$ local ROUNDS = LANES == 1 and math.max(16 // ITEMS, 1) or 1
$ local COUNT = ROUNDS * THREADS // LANES
$ local KEY = types.bits(TYPE)
$ local ROW, PLACES = batch.layout(KEY, 1, LENGTH), batch.layout("u16", 1, LENGTH)
$ local VECTOR = sizes.gcd(sizes.gcd(types.vector(KEY), LENGTH), ITEMS)
$ launch{block = THREADS, tile = COUNT, shared = size * batch.room(ROW, COUNT) + (indices and 2 * batch.room(PLACES, COUNT) or 0)}
$ include("prelude.cu.tpl")
$ include("batch.cu.tpl")
$ include("order.cu.tpl", {type = TYPE, descending = option("descending", false)})

$ if item_size <= 8 then
typedef u${8 * item_size} item;
DEVICE item make_item(key bits, u32 index) { return ${indices and "(item)to_common_key(bits) << " .. 4 * item_size .. " | index" or "to_key(bits)"}; }
DEVICE item padding() { return ~(item)0; }
DEVICE u32 index_of(item it) { return (u16)it; }
$ else
struct __align__(4) item { u32 high, low, index; };
DEVICE item make_item(key bits, u32 index) { return {u32(to_common_key(bits) >> 32), (u32)to_common_key(bits), index}; }
DEVICE item padding() { return {~0U, ~0U, ~0U}; }
DEVICE u32 index_of(item it) { return it.index; }
DEVICE bool operator<(item a, item b) {
  const u64 x = (u64)a.high << 32 | a.low, y = (u64)b.high << 32 | b.low;
  return x < y || (x == y && a.index < b.index);
}
$ end
$ if item_size == 4 then
DEVICE item keep(item mine, item other, bool upper) { return upper ? max(mine, other) : min(mine, other); }
DEVICE void order(item &a, item &b) { const item least = min(a, b); b = max(a, b), a = least; }
// In PTX, because the optimiser takes half of the compile to look through a merge's min and max.
DEVICE void order_opaquely(item &a, item &b) {
  const item x = a, y = b;
  asm("min.u32 %0, %1, %2;" : "=r"(a) : "r"(x), "r"(y));
  asm("max.u32 %0, %1, %2;" : "=r"(b) : "r"(x), "r"(y));
}
$ else
DEVICE item keep(item mine, item other, bool upper) { return (other < mine) != upper ? other : mine; }
DEVICE void order(item &a, item &b) { const item x = a, y = b; const bool swaps = y < x; a = swaps ? y : x, b = swaps ? x : y; }
$ end

// Meets the thread `mask` away: item with item, or MIRRORED, first with last.
template <bool MIRRORED, class Fetch> DEVICE void meet(item (&mine)[${ITEMS}], bool upper, Fetch fetch) {
  UNROLL for (int i = 0; i < ${ITEMS // 2}; i++) {
    const int j = ${ITEMS - 1} - i;
    const item first = fetch(mine[MIRRORED ? j : i], 0), second = fetch(mine[MIRRORED ? i : j], 1);
    mine[i] = keep(mine[i], first, upper), mine[j] = keep(mine[j], second, upper);
  }
}
$ if LANES > 32 then
__shared__ item handed[2][${THREADS}];
$ end
template <bool MIRRORED> DEVICE void meet_lane(item (&mine)[${ITEMS}], u32 mask, bool upper) {
$ if LANES > 32 then
  if (mask >= 32)
    return meet<MIRRORED>(mine, upper, [&](item it, int turn) {
      handed[turn][threadIdx.x] = it;
      __syncthreads();
      return handed[turn][threadIdx.x ^ mask];
    });
$ end
  meet<MIRRORED>(mine, upper, [&](item it, int) { return from_lane_xor(it, mask); });
}

$ for _, name in ipairs{"sort", "sort_bitonic"} do
DEVICE void ${name}_items(item (&mine)[${ITEMS}]) {
$   local wires = {}
$   for i = 1, ITEMS do wires[i] = "mine[" .. i - 1 .. "]" end
$   local order = name == "sort_bitonic" and item_size == 4 and "order_opaquely" or "order"
$   wires = network[name](wires, function(a, b) emit("  ", order, "(", a, ", ", b, ");") return a, b end)
  const item sorted[] = {${table.concat(wires, ", ")}};
  UNROLL for (int i = 0; i < ${ITEMS}; i++) mine[i] = sorted[i];
}
$ end

DEVICE void sort_row(item (&mine)[${ITEMS}], u32 lane) {
  sort_items(mine);
#pragma unroll 1
  for (u32 half = 1; half < ${LANES}; half *= 2) {
    meet_lane<true>(mine, 2 * half - 1, lane & half);
#pragma unroll 1
    for (u32 gap = half / 2; gap; gap /= 2) meet_lane<false>(mine, gap, lane & gap);
    sort_bitonic_items(mine);
  }
}

extern "C" __global__ void __launch_bounds__(${THREADS}) sort(view out, view out_indices, view in, i64 rows) {
  key *staged = (key *)shared_memory;
  u16 *places = (u16 *)(staged + ${batch.room(ROW, COUNT)});
  const ${batch.mover(ROW, COUNT, THREADS, packed)} block(rows);
  block.read(staged, in);
  wait_for_staged();

  const u32 lane = threadIdx.x % ${LANES};
  UNROLL for (int round = 0; round < ${ROUNDS}; round++) {
    const u32 number = (round * ${THREADS} + threadIdx.x) / ${LANES};
    key *row = staged + number * ${ROW.step};
    item mine[${ITEMS}];
    UNROLL for (int i = 0; i < ${ITEMS}; i += ${VECTOR}) {
      const u32 first = i * ${LANES} + lane * ${VECTOR};
      const bool exists = (i + ${VECTOR}) * ${LANES} <= ${LENGTH} || (i * ${LANES} < ${LENGTH} && first < ${LENGTH});
      const pack<key, ${VECTOR}> bits = load<${VECTOR}>(row + (exists ? first : 0));
      UNROLL for (int j = 0; j < ${VECTOR}; j++) mine[i + j] = exists ? make_item(bits.at[j], first + j) : padding();
    }
    sort_row(mine, lane);

    pack<key, ${VECTOR}> sorted[${ITEMS // VECTOR}];
    UNROLL for (int i = 0; i < ${ITEMS}; i++) {
$ if indices then
      if (lane * ${ITEMS} + i >= ${LENGTH}) break;
      places[number * ${PLACES.step} + lane * ${ITEMS} + i] = index_of(mine[i]);
$ end
      sorted[i / ${VECTOR}].at[i % ${VECTOR}] = ${indices and "row[index_of(mine[i])]" or "from_key(mine[i])"};
    }
$ if writes_values then
    ${LANES > 32 and "__syncthreads" or "__syncwarp"}();
    UNROLL for (int i = 0; i < ${ITEMS}; i += ${VECTOR})
      if (lane * ${ITEMS} + i < ${LENGTH}) store(row + lane * ${ITEMS} + i, sorted[i / ${VECTOR}]);
$ end
  }
  __syncthreads();
$ if writes_values then
  block.write(out, staged);
$ end
$ if indices then
  ${batch.mover(PLACES, COUNT, THREADS, packed, INDEX)}(rows).write<${INDEX}>(out_indices, places);
$ end
}
