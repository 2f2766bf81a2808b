$ -- Defines source_index(i, n): the index in [0, n) that the border mode `border` reads for i,
$ -- or -1 for the constant.
typedef ${option("is_vast", false) and "i64" or "i32"} distance;  // along an axis, or within a plane
$ local period = ({reflect = "2 * n", mirror = "2 * n - 2", wrap = "n"})[border]
$ if period then
// Only a window wider than the array comes here, so the division stays out of line.
__device__ __noinline__ distance within_period(distance i, distance period) {
  return period ? (i % period + period) % period : 0;
}

$ end
DEVICE distance source_index(distance i, distance n) {
$ if border == "constant" then
  return i < n && i >= 0 ? i : -1;
$ elseif border == "nearest" then
  return max(min(i, n - 1), (distance)0);
$ else
  if (i < n && i >= 0) return i;
  const distance period = ${period};
  i = i < 0 ? i + period : ${border == "wrap" and "i - period" or "i"};
  if (i >= period || i < 0) i = within_period(i, period);
  return ${border == "wrap" and "i" or border == "mirror" and "i < n ? i : period - i" or "i < n ? i : period - 1 - i"};
$ end
}
