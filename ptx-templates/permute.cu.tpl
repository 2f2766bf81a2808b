$ -- Copies an array into another order of axes, through a tile in shared memory that is long both in the
$ -- input's order and in the output's. The tile spans some short axes whole, and parts of two more, x and
$ -- y. It is read in the one order and written in the other, with every division by a constant.
$ local sizes = import("sizes")
$ local SIZE = option("element_size", 4)
$ -- The tile's axes, x and y first: extent (0 if it is large), and place in each order from the innermost.
$ local axes = option("tile_axes", {{extent = 0, read = 0, written = 1}, {extent = 0, read = 1, written = 0}})
$ -- For each side: how many innermost axes are contiguous, and the elements that they are aligned to.
$ local sides = {option("input", {contiguous = 0, alignment = 1}), option("output", {contiguous = 0, alignment = 1})}
$ local OUTER_AXES = option("outer_axes", 1)
$ option("axes", nil)
$
$ local function in_order(order)
$   local list = {}
$   for _, axis in ipairs(axes) do list[axis[order] + 1] = axis end
$   return list
$ end
$ local orders, x, y, whole = {in_order("read"), in_order("written")}, axes[1], axes[2], 1
$ for i, axis in ipairs(axes) do
$   axis.number, axis.length = i - 1, axis.extent
$   whole = whole * (i > 2 and axis.extent or 1)
$ end
$ -- Lengths that cut a short axis evenly, near the one that `wanted` says.
$ local function lengths(axis, wanted)
$   local list = {}
$   for i, factor in ipairs{1, 0.25, 0.5, 2, 4, 8} do
$     list[i] = math.max(math.floor(wanted * factor), 1)
$     if axis.extent > 0 then list[i] = sizes.even_part(axis.extent, list[i]) end
$   end
$   return sizes.choices(list[1], list)
$ end
$ local function inside(order, axis)
$   local count = 1
$   for _, other in ipairs(order) do
$     if other == axis then return count end
$     count = count * math.max(other.length, 1)
$   end
$ end
$ -- Each end of an unaligned run is written in parts, so such an output gets fewer and longer runs.
$ local is_ragged = #axes == 2 and sides[2].alignment * SIZE < 16
$ local VOLUME, READ_BYTES = sizes.clamp(16384 // SIZE, 1024, is_ragged and 16384 or 8192), is_ragged and math.max(64, 16 * SIZE) or 256
$ local room = math.max(sizes.power_of_two(VOLUME // whole + 1) // 2, 1)
$ local leads_both = x.written < y.written
$ x.length = tune("x", lengths(x, leads_both and room or math.min(sizes.power_of_two(sizes.ceil_div(READ_BYTES, SIZE * inside(orders[1], x))), room)))
$ y.length = tune("y", lengths(y, math.max(sizes.ceil_div(room, x.length), leads_both and 1 or sizes.ceil_div(64, SIZE * inside(orders[2], y)))))
$ local THREADS = tune("threads", sizes.choices((SIZE >= 4 or is_ragged) and 512 or 256, {128, 256, 512}))
$ local COUNT = whole * x.length * y.length
$ constrain(x.length >= 1 and y.length >= 1 and COUNT * SIZE <= 48000 and COUNT <= 128 * THREADS, "the tile is empty or too large")
$
$ -- A side's run is its contiguous axes, up to the first that the tile cuts.
$ for i, side in ipairs(sides) do
$   side.order, side.run, side.run_axes = orders[i], 1, 0
$   for place = 1, side.contiguous do
$     side.last = side.order[place]
$     side.run, side.run_axes = side.run * side.last.length, place
$     if side.last.number < 2 then break end
$   end
$ end
$ local input, output = sides[1], sides[2]
$ input.vector = sizes.gcd(sizes.gcd(input.alignment, input.run), 16 // SIZE)
$ local widest = output.run_axes > 0 and sizes.gcd(sizes.gcd(output.alignment, output.order[1].length), 16 // SIZE) or 1
$ local gathers_whole = output.order[1] == input.order[1] or SIZE == 1 and input.order[1].length >= 16
$ output.vector = tune("vector", sizes.choices(math.min(widest, gathers_whole and 16 or math.max(4 // SIZE, 1)), {1, 2, 4, 8, 16},
$                                              function(n) return n <= widest end))
$ constrain(widest % output.vector == 0, "the output is not aligned for this vector")
$ local step, pad_after = 1, math.max(input.run_axes, 1)
$ for place, axis in ipairs(input.order) do
$   axis.step, step = step, step * axis.length
$   if place == pad_after then step = sizes.odd_vectors(step, math.max(input.vector, 4 // SIZE)) end
$ end
$ launch{block = THREADS, tile = {x.length, y.length, 1}, shared = step * SIZE}
$ include("prelude.cu.tpl")
$ include("walk.cu.tpl")
typedef machine_word<${SIZE}>::type element;
typedef ${option("is_vast", false) and "i64" or "i32"} distance;

$ -- Runs `action` on each of this thread's vectors, with `far` in global memory and `near` in the tile.
$ local function each_vector(side, operand, action)
$   -- If each pass takes whole runs, a thread keeps its place in the run, and works that out once.
$   local STEP = THREADS * side.vector
$   local keeps_place = STEP % side.run <= STEP // 4
$   STEP = keeps_place and STEP - STEP % side.run or STEP
#pragma unroll ${COUNT <= 32 * STEP and "" or 8}
    for (u32 first = 0; first < ${COUNT}; first += ${STEP}) {
      const u32 own = thread * ${side.vector}, run = ${keeps_place and "first / " .. side.run .. " + own" or "(first + own)"} / ${side.run};
      u32 rest = ${keeps_place and "own" or "(first + own)"} % ${side.run}, near = 0, at;
      bool is_inside = ${STEP == THREADS * side.vector or "own < " .. STEP} && (first + ${STEP} <= ${COUNT} || first + own < ${COUNT});
      distance far = 0;
$   for place, axis in ipairs(side.order) do
$     -- The input's run lies in the tile as it does in memory, so it needs no taking apart.
$     local is_run = side == input and place <= side.run_axes
$     if place == side.run_axes + 1 then
      rest = run;
$     end
$     if not is_run or place == side.run_axes then
$       local length, unit = is_run and side.run or axis.length, is_run and side.run // axis.length or 1
      at = ${(place == #axes or place == side.run_axes) and "rest" or "rest % " .. length}, rest /= ${length};
      near += at * ${is_run and 1 or axis.step};
      far += (distance)at * ${is_run and 1 or place <= side.run_axes and inside(side.order, axis) or ("(distance)tile.axis[%d].stride[%d]"):format(axis.number, operand)};
$       if axis.number < 2 and (axis.extent == 0 or axis.extent % axis.length > 0) then
      is_inside &= at < ${axis.number == 0 and "x_left" or "y_left"} * ${unit};
$       end
$     end
$   end
      if (is_inside) { ${action} }
    }
$ end
// The operands are the input and the output. Grids y and z repeat if there is more than they cover.
extern "C" __global__ void __launch_bounds__(${THREADS})
permute(operands<2> arrays, walk<${#axes}, 2> tile, walk<${OUTER_AXES}, 2> outer, u64 outer_count) {
  const i64 x0 = blockIdx.x * ${x.length}LL;
  const u32 x_left = min(tile.axis[0].extent - x0, ${x.length}LL);
#pragma unroll 1
  for (u64 z = blockIdx.z; z < outer_count; z += gridDim.z)
#pragma unroll 1
  for (i64 y0 = blockIdx.y * ${y.length}LL; y0 < tile.axis[1].extent; y0 += gridDim.y * ${y.length}LL) {
    const u32 y_left = min(tile.axis[1].extent - y0, ${y.length}LL);
    i64 offset[2];
    UNROLL for (int i = 0; i < 2; i++) offset[i] = x0 * tile.axis[0].stride[i] + y0 * tile.axis[1].stride[i];
    outer.advance(offset, z);
    const element *in = (const element *)arrays.data[0] + offset[0];
    element *out = (element *)arrays.data[1] + offset[1];
    // These loops rarely repeat, so nothing is worth keeping for them; but each corner is.
    u32 thread = threadIdx.x;
    asm volatile("" : "+r"(thread), "+l"(in), "+l"(out));
    __builtin_assume(__isGlobal(in) && __isGlobal(out));
    element *staged = pin_shared((element *)shared_memory);
$ each_vector(input, 0, ("stage<%d, %s>(staged + near, in + far);"):format(input.vector, input.run * SIZE >= 2048))
    wait_for_staged();
$ each_vector(output, 1, ("pack<element, %d> values; UNROLL for (int i = 0; i < %d; i++) values.at[i] = staged[near + i * %d]; store(out + far, values);")
$                        :format(output.vector, output.vector, output.order[1].step))
    __syncthreads();
  }
}
