$ -- What all operations start with: short type names, vector accesses, and copies to shared memory.
$ -- It includes no header, since even cuda_fp16.h takes longer to compile than most kernels.
$ allow_nvrtc()
$ for _, name in ipairs{"i8", "u8", "i16", "u16", "i32", "u32", "i64", "u64", "f32", "f64"} do
typedef ${ctype(name)} ${name};
$ end
#pragma nv_diag_suppress 177, 550, 186, 128, 111, 940  // some configs leave code unused
#define DEVICE __device__ __forceinline__
#define UNROLL _Pragma("unroll")

struct f16 {
  u16 bits;
  f16() = default;
  DEVICE f16(f32 value) { asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(value)); }
  DEVICE operator f32() const { f32 value; asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(bits)); return value; }
};
struct bf16 {
  u16 bits;
  bf16() = default;
  DEVICE bf16(f32 value) {
    const u32 wide = __float_as_uint(value);
    bits = value != value ? 0x7fff : (wide + 0x7fff + (wide >> 16 & 1)) >> 16;
  }
  DEVICE operator f32() const { return __uint_as_float((u32)bits << 16); }
};

template <class T, int N> struct pack { T at[N]; };
template <int BYTES> struct machine_word;
$ for bytes, name in pairs{[1] = "u8", [2] = "u16", [4] = "u32", [8] = "uint2", [16] = "uint4"} do
template <> struct machine_word<${bytes}> { typedef ${name} type; };
$ end

template <class To, class From> DEVICE To bit_cast(From from) {
  To to;
  memcpy(&to, &from, sizeof to);
  return to;
}
template <int N, class T> DEVICE pack<T, N> load(const T *from) {
  return bit_cast<pack<T, N>>(*(const typename machine_word<N * sizeof(T)>::type *)from);
}
template <int N, class T> DEVICE pack<T, N> load_once(const T *from) {
$ if target.arch >= 80 then
  if constexpr (N * sizeof(T) == 16) {
    uint4 bits;
    asm volatile("ld.global.nc.L1::no_allocate.L2::256B.v4.u32 {%0, %1, %2, %3}, [%4];"
                 : "=r"(bits.x), "=r"(bits.y), "=r"(bits.z), "=r"(bits.w) : "l"(from));
    return bit_cast<pack<T, N>>(bits);
  }
$ end
  return load<N>(from);
}
template <int N, class T> DEVICE void store(T *to, pack<T, N> values) {
  typedef typename machine_word<N * sizeof(T)>::type word;
  *(word *)to = bit_cast<word>(values);
}
// For results that should leave the L2 cache before the inputs do, which neighbours still need.
template <int N, class T> DEVICE void store_streaming(T *to, pack<T, N> values) {
  typedef typename machine_word<N * sizeof(T)>::type word;
  __stcs((word *)to, bit_cast<word>(values));
}
template <class To, int N, class T> DEVICE pack<To, N> convert(pack<T, N> from) {
  pack<To, N> to;
  UNROLL for (int i = 0; i < N; i++) to.at[i] = (To)from.at[i];
  return to;
}

// `move` takes one 32-bit word from another lane.
template <class T, class Move> DEVICE T shuffle(T value, Move move) {
  u32 words[(sizeof(T) + 3) / 4] = {};
  memcpy(words, &value, sizeof value);
  UNROLL for (u32 &word : words) word = move(word);
  memcpy(&value, words, sizeof value);
  return value;
}
template <class T> DEVICE T from_lane_xor(T value, int mask) {
  return shuffle(value, [=](u32 word) { return __shfl_xor_sync(~0U, word, mask); });
}

// Starts to copy N elements to shared memory. From sm_80 on that takes no registers, so all of a
// block's copies can be in flight at once.
template <int N, bool LONG_RUN = false, class Word, class T> DEVICE void stage(Word *to, const T *from) {
  store(to, convert<Word>(load<N>(from)));
}
$ if target.arch >= 80 then
template <int N, bool LONG_RUN = false, class T> DEVICE void stage(T *to, const T *from) {
  const u32 address = __cvta_generic_to_shared(to);
  // Bypassing the L1 cache is faster for long runs, but costs a tenth of the bandwidth for padded rows.
  if constexpr (LONG_RUN && N * sizeof(T) == 16)
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" :: "r"(address), "l"(from) : "memory");
  else if constexpr (N * sizeof(T) >= 4)
    asm volatile("cp.async.ca.shared.global [%0], [%1], %2;" :: "r"(address), "l"(from), "n"(N * sizeof(T)) : "memory");
  else
    store(to, load<N>(from));
}
$ end
// Closes a group of copies, and waits until at most LATER groups are still on their way.
template <int LATER = 0> DEVICE void wait_for_staged() {
$ if target.arch >= 80 then
  asm volatile("cp.async.commit_group; cp.async.wait_group %0;" :: "n"(LATER) : "memory");
$ end
  __syncthreads();
}
extern __shared__ __align__(128) uint4 shared_memory[];
// Keeps an address in a register. The compiler would work it out again for each copy that has a test.
template <class T> DEVICE T *pin_shared(T *pointer) {
  u32 address = __cvta_generic_to_shared(pointer);
  asm volatile("" : "+r"(address));
  return (T *)__cvta_shared_to_generic(address);
}
