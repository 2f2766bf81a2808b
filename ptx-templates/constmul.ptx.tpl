$ -- out = matrix * in, for a constant matrix and a wide `in`. It is PTX, so it needs only the driver.
$ -- A thread takes one column. It reads each input once and adds it to the outputs that it reaches, with
$ -- the weight as an immediate; zeros cost nothing. Tall matrices are cut into bands of rows, a warp to
$ -- each, so that the sums fit in registers.
$ local sizes, window = import("sizes"), import("window")
$ local matrix = option("matrix")
$ local TYPE = option("dtype", "f64", {"f32", "f64"})
$ local shape = window.shape(matrix, "matrix")
$ constrain(#shape == 2, "matrix must be a 2D array")
$ local M, K = shape[1], shape[2]
$ constrain(option("depth", K) == K, ("the matrix has %d columns, so the input needs as many rows, not %d"):format(K, option("depth", K)))
$ local taps = window.measure{matrix}
$ constrain(M <= 1024 and K <= 1024 and taps <= 32768, ("the matrix is %dx%d with %d values that are not zero, but the limits are 1024x1024 and 32768"):format(M, K, taps))
$ local BAND = sizes.even_part(M, tune("rows", sizes.choices(math.min(M, 64), {8, 16, 32, 64}, function(n) return n < M end)))
$ local BANDS = sizes.ceil_div(M, BAND)
$ local TOGETHER = sizes.even_part(BANDS, 8)
$ local COLUMNS = 32 * tune("warps", sizes.choices(8 // TOGETHER, {1, 2, 4, 8}, function(n) return n * TOGETHER <= 16 end))
$ launch{block = {COLUMNS, TOGETHER}, tile = {COLUMNS, 1}}
$ local T, SIZE = "." .. TYPE, sizeof(TYPE)
.version 7.0
.target sm_${math.min(target.arch, 75)}
.address_size 64

// Pitches count elements.
.visible .entry constmul(.param .u64 output, .param .u64 input, .param .u64 width, .param .u64 out_pitch, .param .u64 in_pitch)
.maxntid ${COLUMNS}, ${TOGETHER}, 1
{
  .reg .pred %other;
  .reg .u32 %block, %thread, %band;
  .reg .u64 %column, %width, %in, %out, %in_pitch, %out_pitch, %address;
  .reg ${T} %x<${K}>, %sum<${M}>;

  mov.u32 %block, %ctaid.x;
  mov.u32 %thread, %tid.x;
  mov.u32 %band, %tid.y;
  cvt.u64.u32 %column, %thread;
  mad.wide.u32 %column, %block, ${COLUMNS}, %column;
  ld.param.u64 %width, [width];
  setp.ge.u64 %other, %column, %width;
  @%other ret;
$ for _, side in ipairs{"in", "out"} do
  ld.param.u64 %${side}, [${side}put];
  cvta.to.global.u64 %${side}, %${side};
  mad.lo.u64 %${side}, %column, ${SIZE}, %${side};
  ld.param.u64 %${side}_pitch, [${side}_pitch];
$ end
$ local function write(row)
  mad.lo.u64 %address, %out_pitch, ${(row - 1) * SIZE}, %out;
  st.global${T} [%address], %sum${row - 1};
$ end
$ for band = 0, BANDS - 1 do
$   local first, last = band * BAND + 1, math.min((band + 1) * BAND, M)

  setp.ne.u32 %other, %band, ${band % TOGETHER};
  @%other bra AFTER_${band};
$   local final = {}  -- the last input that each row needs
$   for row = first, last do
$     for k = 1, K do if matrix[row][k] ~= 0 then final[row] = k end end
  mov${T} %sum${row - 1}, ${lit(0, TYPE)};
$     if not final[row] then write(row) end
$   end
$   for k = 1, K do
$     local is_loaded = false
$     for row = first, last do if matrix[row][k] ~= 0 then
$       if not is_loaded then
  mad.lo.u64 %address, %in_pitch, ${(k - 1) * SIZE}, %in;
  ld.global.nc${T} %x${k - 1}, [%address];
$       end
$       is_loaded = true
  fma.rn${T} %sum${row - 1}, %x${k - 1}, ${lit(matrix[row][k], TYPE)}, %sum${row - 1};
$       if final[row] == k then write(row) end
$     end end
$   end
AFTER_${band}:
$ end
  ret;
}
