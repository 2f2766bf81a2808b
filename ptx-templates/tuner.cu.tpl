$ -- The tuner's own kernels: they check a candidate's output, and ready the device for a timed run.
$ allow_nvrtc()
$ launch{block = 256}
$ local types = {"bool", "i8", "u8", "i16", "u16", "i32", "u32", "i64", "u64", "f16", "bf16", "f32", "f64"}
typedef unsigned long long u64;

#define EACH(i, n) for (u64 i = blockIdx.x * 256ULL + threadIdx.x; i < (n); i += gridDim.x * 256ULL)

__device__ u64 bits_at(const char *array, u64 i, int size) {
  return size == 8 ? ((const u64 *)array)[i] : size == 4 ? ((const unsigned *)array)[i]
       : size == 2 ? ((const unsigned short *)array)[i] : (unsigned char)array[i];
}

// `type` is a gpuspec_type.
__device__ double value_of(u64 bits, int type) {
  float half;
  switch (type) {
$ for code, name in ipairs(types) do
  case ${code}:
$   if name == "f16" then
    asm("cvt.f32.f16 %0, %1;" : "=f"(half) : "h"((unsigned short)bits));
    return half;
$   else
    return ${({bf16 = "__uint_as_float(bits << 16)", f32 = "__uint_as_float(bits)", f64 = "__longlong_as_double(bits)"})[name] or "(" .. ctype(name) .. ")bits"};
$   end
$ end
  }
  return 0;
}

// `scale` is the size of a typical answer, so that sums which cancel get room too.
__device__ bool agree(u64 a, u64 b, int type, double tolerance, double scale) {
  if (a == b || tolerance == 0) return a == b;
  double x = value_of(a, type), y = value_of(b, type);
  return x == y || (x != x && y != y) || (y - y == 0 && fabs(x - y) <= tolerance * (fabs(y) + scale));
}

// faults[0] counts the elements that differ, and faults[1] is the complement of the first one's index.
extern "C" __global__ void compare(u64 *faults, const char *result, const char *answer, u64 n, int size,
                                   int type, double tolerance, double scale) {
  u64 count = 0, first = 0;
  EACH(i, n)
    if (!agree(bits_at(result, i, size), bits_at(answer, i, size), type, tolerance, scale) && !count++) first = ~i;
  if (!count) return;
  atomicAdd(faults, count);
  atomicMax(faults + 1, first);
}

// Where `result` is right, or everywhere if it is null, `start` gets what is furthest from right: the
// complement, or where even that would pass, all ones, which for a float is NaN.
extern "C" __global__ void poison(char *start, const char *result, const char *answer, u64 n, int size,
                                  int type, double tolerance, double scale) {
  EACH(i, n)
    if (!result || agree(bits_at(result, i, size), bits_at(answer, i, size), type, tolerance, scale)) {
      const u64 right = bits_at(answer, i, size), ones = ~0ULL >> 64 - 8 * size;
      const u64 wrong = agree(right ^ ones, right, type, tolerance, scale) ? ones : right ^ ones;
      for (int byte = 0; byte < size; byte++) start[i * size + byte] = wrong >> 8 * byte;
    }
}

// Reading leaves the L2 cache full of clean lines of something else. It lasts long enough for the
// host to queue the timed launch behind it, so no launch gap is timed.
extern "C" __global__ void prepare(uint4 *filler, u64 n, long long cycles) {
  long long start = clock64();
  unsigned seen = 0;
  EACH(i, n) seen |= __ldcg(filler + i).x;
  if (seen) filler->y = seen;
  if (blockIdx.x + threadIdx.x == 0)
    while (clock64() - start < cycles) {}
}
