$ -- The rank filter for windows too large for a network. A block sorts its whole tile once. Each thread
$ -- then slides a window down a column, counting how many of its pixels come before a pivot in that
$ -- order, and walks the pivot to the wanted rank. A pixel so costs the window's width, not its area.
$ local function largest_tile(slots)
$   local best_x, best_y = 0, 0
$   for x = 1, 255 - width do
$     local y = math.min(slots // (x + width - 1), 254) - height + 1
$     if y >= 4 and x * y > best_x * best_y then best_x, best_y = x, y end
$   end
$   return best_x, best_y
$ end
$ local SLOTS = 4096
$ local TILE_X, TILE_Y = largest_tile(SLOTS)
$ if TILE_X * TILE_Y < SLOTS // 5 then SLOTS = 8192; TILE_X, TILE_Y = largest_tile(SLOTS) end
$ local THREADS = 32 * tune("warps", {16, 8, 32})
$ constrain(THREADS >= TILE_X and THREADS <= 1024, "warps must be 8 to 32")
$ local SIDE_X, SIDE_Y = TILE_X + width - 1, TILE_Y + height - 1
$ local SLIDE = import("sizes").ceil_div(TILE_Y, THREADS // TILE_X)
$ launch{block = THREADS, tile = {TILE_X, TILE_Y}, shared = SLOTS * (sizeof(TYPE) + 4)}
$ include("border.cu.tpl", {border = border})
$ include("order.cu.tpl", {type = TYPE, descending = false})

DEVICE void sort_with_places(key *keys, u16 *places) {
  for (u32 run = 2; run <= ${SLOTS}; run *= 2)
    for (u32 gap = run / 2; gap; gap /= 2) {
      for (u32 pair = threadIdx.x; pair < ${SLOTS // 2}; pair += ${THREADS}) {
        const u32 a = pair + (pair & -gap), b = a ^ (2 * gap == run ? run - 1 : gap);
        const key first = keys[a], second = keys[b];
        if (second >= first) continue;
        const u16 place = places[a];
        keys[a] = second, places[a] = places[b];
        keys[b] = first, places[b] = place;
      }
      __syncthreads();
    }
}

extern "C" __global__ void __launch_bounds__(${THREADS})
rank(void *__restrict__ output, const void *__restrict__ input, distance width, distance height, distance out_pitch, distance in_pitch) {
  const distance x0 = blockIdx.x * (distance)${TILE_X}, y0 = (blockIdx.z * gridDim.y + blockIdx.y) * (distance)${TILE_Y};
  if (y0 >= height) return;
  key *keys = (key *)shared_memory;
  u16 *places = (u16 *)(keys + ${SLOTS}), *ordinals = places + ${SLOTS};  // a place is 256 y + x
  for (u32 slot = threadIdx.x; slot < ${SLOTS}; slot += ${THREADS}) {
    const u32 x = slot % ${SIDE_X}, y = slot / ${SIDE_X};
    const distance from_x = source_index(min(x0 + (int)x - ${width // 2}, width + ${width}), width);
    const distance from_y = source_index(min(y0 + (int)y - ${height // 2}, height + ${height}), height);
    keys[slot] = y >= ${SIDE_Y} ? ~(key)0
               : to_key((from_x | from_y) < 0 ? bit_cast<key>((${TYPE})${lit(cval, TYPE)}) : ((const key *)input)[from_y * in_pitch + from_x]);
    places[slot] = y >= ${SIDE_Y} ? 0xffff : 256 * y + x;
  }
  __syncthreads();
  sort_with_places(keys, places);
  for (u32 slot = threadIdx.x; slot < ${SLOTS}; slot += ${THREADS})
    if (places[slot] != 0xffff) ordinals[places[slot] / 256 * ${SIDE_X} + places[slot] % 256] = slot;
  __syncthreads();

  const u32 x = threadIdx.x % ${TILE_X}, first = threadIdx.x / ${TILE_X} * ${SLIDE};
  const u32 end = min((distance)min(first + ${SLIDE}, ${TILE_Y}U), height - y0);
  if (x0 + x >= width || first >= end) return;
  int pivot = ${SIDE_X * SIDE_Y * k // (height * width)}, before = 0;
  const auto before_in_row = [&](u32 row) {
    int count = 0;
    UNROLL for (int i = 0; i < ${width}; i++) count += ordinals[row * ${SIDE_X} + x + i] < pivot;
    return count;
  };
#pragma unroll 1
  for (u32 row = first; row < first + ${height - 1}; row++) before += before_in_row(row);
  for (u32 y = first; y < end; y++) {
    const auto is_inside = [&](u32 place) { return place % 256 - x < ${width} && place / 256 - y < ${height}; };
    before += before_in_row(y + ${height - 1});
    while (before > ${k}) before -= is_inside(places[--pivot]);
    while (before < ${k} || !is_inside(places[pivot])) before += is_inside(places[pivot++]);
    ((key *)output)[(y0 + (int)y) * out_pitch + x0 + (int)x] = from_key(keys[pivot]);
    before -= before_in_row(y);
  }
}
