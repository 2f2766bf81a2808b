$ -- Defines `key`, an unsigned type, and to_key() and from_key(), which turn the bits of a `type` into
$ -- keys that sort as its values do, and back. NaN comes last, even if `descending`.
$ local types = import("types")
$ local BITS = types.bits(type)
$ local sign = lit(1 << 8 * sizeof(type) - 1, BITS)
typedef ${BITS} key;
$ if types.is_float(type) then
$   local fraction = lit((1 << ({f16 = 10, bf16 = 7, f32 = 23, f64 = 52})[type]) - 1, BITS)
// The NaNs with a sign would come first; subtracting their number wraps them round to the end.
DEVICE key to_key(key bits) {
  bits ^= ${descending and sign or 0};
  return (bits ^ (bits & ${sign} ? ~(key)0 : ${sign})) - ${fraction};
}
DEVICE key from_key(key sorted) {
  sorted += ${fraction};
  return sorted ^ (sorted & ${sign} ? ${sign} : ~(key)0) ^ ${descending and sign or 0};
}
// For values that compare as equal, one key.
DEVICE key to_common_key(key bits) {
  const key size = bits & ~${sign};
  return size > (key)(~${sign} - ${fraction}) ? ~(key)0 : to_key(size ? bits : 0);
}
$ else
DEVICE key to_key(key bits) { return ${descending and "~" or ""}bits ^ ${types.is_signed(type) and sign or 0}; }
DEVICE key from_key(key sorted) { return to_key(sorted); }
DEVICE key to_common_key(key bits) { return to_key(bits); }
$ end
