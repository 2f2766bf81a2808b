$ -- Defines source_index(i, n): the index in [0, n) that the border mode `border` reads for i,
$ -- or -1 for the constant.
$ local period = ({reflect = "2 * n", mirror = "2 * n - 2", wrap = "n"})[border]
$ if period then
// Only a window wider than the array comes here, so the division stays out of line.
__device__ __noinline__ i64 within_period(i64 i, i64 period) {
  return period ? (i % period + period) % period : 0;
}

$ end
DEVICE i64 source_index(i64 i, i64 n) {
  if ((u64)i < (u64)n) return i;
$ if border == "constant" then
  return -1;
$ elseif border == "nearest" then
  return i < 0 ? 0 : n - 1;
$ else
  const i64 period = ${period};
  i = i < 0 ? i + period : ${border == "wrap" and "i - period" or "i"};
  if ((u64)i >= (u64)period) i = within_period(i, period);
  return ${border == "wrap" and "i" or border == "mirror" and "i < n ? i : period - i" or "i < n ? i : period - 1 - i"};
$ end
}
