$ -- Median, least, greatest or k-th value of each window, as scipy.ndimage.rank_filter. NaN counts as
$ -- greater than any number. Each thread runs one selection network for a small tile of outputs, which
$ -- share most of their sorting. Pixels of 8 and 16 bits go two to a register.
$ local sizes, types, window = import("sizes"), import("types"), import("window")
$ local size   = option("size")
$ local rank   = option("rank", nil) or "median"
$ local border = option("border", "reflect", window.borders)
$ local cval   = option("cval", 0.0)
$ local TYPE   = option("dtype", "f32", {"u8", "u16", "i16", "f32", "f64"})
$ local function extent(value) return type(value) == "number" and math.tointeger(value) or 0 end
$ local height, width = extent(type(size) == "table" and #size == 2 and size[1] or size), extent(type(size) == "table" and size[2] or size)
$ constrain(math.min(height, width) >= 1 and math.max(height, width) <= 63, "size must be a number, or a height and a width, from 1 to the limit of 63")
$ local area = height * width
$ local k = ({median = area // 2, min = 0, max = area - 1, kth = option("k", 0)})[rank] or type(rank) == "number" and math.tointeger(rank)
$ constrain(k and k >= -area and k < area, ("rank must be median, min, max or a number from %d to %d"):format(-area, area - 1))
$ constrain(rank == "kth" or option("k", 0) == 0, "k counts only where rank is kth")
$ k = k % area
$ include("prelude.cu.tpl")
$
$ -- The least of a window is the least of its rows' leasts.
$ local is_extreme = k == 0 or k == area - 1
$ local separable = is_extreme and area > 25 and height > 1 and width > 1
$ if area > 121 and not separable then
$   return include("rank_large.cu.tpl", {TYPE = TYPE, height = height, width = width, k = k, border = border, cval = cval})
$ end
$ local paired = sizeof(TYPE) <= 2
$ local WORD = paired and "u32" or TYPE
$ local VECTOR = types.vector(WORD)
$ local usual = (is_extreme or area <= 9) and 4 or area <= 49 and 2 or 1
$ local rows, warps = window.fit(usual, separable and height > 16 and 16 or area > 9 and usual > 1 and 4 or 8, WORD, height, width, 1)
$ local ROWS  = tune("rows", sizes.choices(rows, {1, 2, 4, 8}, function(n) return n <= 2 * usual end))
$ local WARPS = tune("warps", sizes.choices(warps, {4, 8, 16}))
$ constrain(ROWS >= 1 and ROWS <= 16 and WARPS <= 32 and ROWS * WARPS >= 4, "rows must be 1 to 16, warps at most 32, and their product at least 4")
$ local TILE_X, HALF = 32 * VECTOR, ROWS * WARPS
$ local TILE_Y = paired and 2 * HALF or HALF
$ local tile = include("tile.cu.tpl", {type = TYPE, word = WORD, height = height, width = width, border = border, cval = lit(cval, TYPE),
$                                      tile_x = TILE_X, tile_y = HALF, threads = 32 * WARPS, lanes = 32, paired = paired})
$ launch{block = 32 * WARPS, tile = {TILE_X, TILE_Y}, shared = tile.bytes}
typedef pack<word, ${VECTOR}> words;

$ if TYPE == "u8" and target.arch >= 80 and target.arch < 90 then
// Bytes are ordered alike as tiny halves, for which these GPUs have the instruction.
DEVICE word least(word a, word b) { asm("min.f16x2 %0, %0, %1;" : "+r"(a) : "r"(b)); return a; }
DEVICE word greatest(word a, word b) { asm("max.f16x2 %0, %0, %1;" : "+r"(a) : "r"(b)); return a; }
$ elseif paired and target.arch >= 90 then
DEVICE word least(word a, word b) { asm("min.${types.is_signed(TYPE) and "s" or "u"}16x2 %0, %0, %1;" : "+r"(a) : "r"(b)); return a; }
DEVICE word greatest(word a, word b) { asm("max.${types.is_signed(TYPE) and "s" or "u"}16x2 %0, %0, %1;" : "+r"(a) : "r"(b)); return a; }
$ elseif paired then
DEVICE word least(word a, word b) { return __vmin${types.is_signed(TYPE) and "s" or "u"}2(a, b); }
DEVICE word greatest(word a, word b) { return __vmax${types.is_signed(TYPE) and "s" or "u"}2(a, b); }
$ elseif TYPE == "f32" and target.arch >= 80 then
// One drops a NaN and the other keeps it, which sorts it last at no cost.
DEVICE word least(word a, word b) { return fminf(a, b); }
DEVICE word greatest(word a, word b) { asm("max.NaN.f32 %0, %0, %1;" : "+f"(a) : "f"(b)); return a; }
$ else
DEVICE word least(word a, word b) { return b < a || a != a ? b : a; }
DEVICE word greatest(word a, word b) { return b < a || a != a ? a : b; }
$ end

$ -- Sets result[0..rows) from the windows that start at `first_column` of the words at `mine`.
$ local function write_network(height, width, k, rows, first_column)
$   local network = import("network")
$   local graph, loaded = network.graph(), {}
$   local function input(y, x)
$     return graph.input(function()
$       local vector = ("v%d_%d"):format(y, (first_column + x) // VECTOR)
$       if not loaded[vector] then
    const words ${vector} = load<${VECTOR}>(mine + ${y * tile.pitch + (first_column + x) // VECTOR * VECTOR});
$       end
$       loaded[vector] = true
$       return ("%s.at[%d]"):format(vector, (first_column + x) % VECTOR)
$     end)
$   end
$   local wires = network.select_windows(height, width, k, rows, VECTOR, input, graph.exchange)
$   for y = 0, rows - 1 do for x = 0, VECTOR - 1 do local name = graph.write(wires[y][x])
    result[${y}].at[${x}] = ${name};
$   end end
$ end
// Pitches count elements. Grid z continues grid y, for images taller than that can cover.
extern "C" __global__ void __launch_bounds__(${window.bounds(WARPS, TYPE == "f32" and height == width and usual == 2 and ROWS == 2 and (area <= 25 and 1280 or 1024))})
rank(void *__restrict__ output, const void *__restrict__ input, distance width, distance height, distance out_pitch, distance in_pitch) {
  const int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  const distance x0 = blockIdx.x * (distance)${TILE_X}, y0 = (blockIdx.z * gridDim.y + blockIdx.y) * (distance)${TILE_Y};
  if (y0 >= height) return;
  word *staged = (word *)shared_memory;
  load_tile(staged, {(const pixel *)input, width, height, in_pitch}, x0, y0);
  wait_for_staged();
  words result[${ROWS}];
$ if separable then
  for (int row = warp; row < ${tile.rows}; row += ${WARPS}) {
    word *mine = staged + row * ${tile.pitch} + lane * ${VECTOR};
$   write_network(1, width, k == 0 and 0 or width - 1, 1, tile.pad - width // 2)
    __syncwarp();
    store(mine + ${tile.pad}, result[0]);
  }
  __syncthreads();
$ end
  {
    const word *mine = staged + warp * ${ROWS * tile.pitch} + lane * ${VECTOR};
$ if separable then
$   write_network(height, 1, k == 0 and 0 or height - 1, ROWS, tile.pad)
$ else
$   write_network(height, width, k, ROWS, tile.pad - width // 2)
$ end
  }
  UNROLL for (int half = 0; half < ${TILE_Y // HALF}; half++)
    UNROLL for (int row = 0; row < ${ROWS}; row++) {
      const distance y = y0 + half * ${HALF} + warp * ${ROWS} + row;
      pack<pixel, ${VECTOR}> pixels;
      UNROLL for (int x = 0; x < ${VECTOR}; x++) pixels.at[x] = result[row].at[x]${paired and " >> 16 * half" or ""};
      if (y < height) store_run((pixel *)output + y * out_pitch + x0, pixels, width - x0);
    }
}
