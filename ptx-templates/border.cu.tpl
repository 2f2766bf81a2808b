$ -- Defines source_index(i, n): the index in [0, n) that the border mode `border` reads for i,
$ -- or -1 for the constant.
$ local period = ({reflect = "2 * n", mirror = "2 * n - 2", wrap = "n"})[border]
$ if period then
// Only a window wider than the array comes here, so the division stays out of line.
__device__ __noinline__ long long within_period(long long i, long long period) {
  return period ? (i % period + period) % period : 0;
}

$ end
__device__ __forceinline__ long long source_index(long long i, long long n) {
  if ((unsigned long long)i < (unsigned long long)n) return i;
$ if border == "constant" then
  return -1;
$ elseif border == "nearest" then
  return i < 0 ? 0 : n - 1;
$ else
  long long period = ${period};
  i = i < 0 ? i + period : ${border == "wrap" and "i - period" or "i"};
  if ((unsigned long long)i >= (unsigned long long)period) i = within_period(i, period);
  return ${border == "wrap" and "i" or border == "mirror" and "i < n ? i : period - i" or "i < n ? i : period - 1 - i"};
$ end
}
