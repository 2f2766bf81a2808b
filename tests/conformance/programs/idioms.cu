// What kernels that are tuned for bandwidth are made of.
#include "check.cuh"

#include <cstdint>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <initializer_list>

template <class T> static __device__ T part(unsigned word, unsigned index) {
    return T(word >> index * 8 * sizeof(T));
}

static __device__ void check_quad(uint4 got, const unsigned *words) {
    CHECK(got.x == words[0] && got.y == words[1] && got.z == words[2] && got.w == words[3]);
}

#define CHECK_QUAD_LOAD(opcode, words)                                                             \
    {                                                                                              \
        uint4 got;                                                                                 \
        asm volatile(opcode ".v4.u32 {%0, %1, %2, %3}, [%4];"                                      \
                     : "=r"(got.x), "=r"(got.y), "=r"(got.z), "=r"(got.w)                          \
                     : "l"(__cvta_generic_to_global(words)));                                      \
        check_quad(got, words);                                                                    \
    }

// Adjacent, equal and scattered addresses, with all lanes and with some, take different paths.
KERNEL(hinted_quads) {
    unsigned rank = rank_in_grid();
    for (unsigned index : {rank, rank / 8, rank ^ 5, data[rank] % 1000}) {
        const unsigned *words = data + 4 * index;
        CHECK_QUAD_LOAD("ld.global.nc.L1::no_allocate.L2::128B", words)
        CHECK_QUAD_LOAD("ld.global.nc.L1::evict_first.L2::256B", words)
        if (words[0] % 3)
            CHECK_QUAD_LOAD("ld.global.cs.nc", words)
        uint4 *own = reinterpret_cast<uint4 *>(work) + rank;
        __stcs(own, __ldg(reinterpret_cast<const uint4 *>(words)));
        check_quad(__ldcg(own), words);
    }
}

// The last copy is cut short, and the rest of its 16 bytes are zero.
KERNEL(staged_tile) {
    extern __shared__ uint4 tile[];
    unsigned rank = threadIdx.x, wanted = rank == blockDim.x - 1 ? 4 : 16;
    asm volatile("cp.async.cg.shared.global.L2::128B [%0], [%1], 16, %2;"
                 "cp.async.commit_group; cp.async.wait_group 0;" ::"r"(
                     unsigned(__cvta_generic_to_shared(tile + rank))),
                 "l"(__cvta_generic_to_global(data + 4 * rank)), "r"(wanted)
                 : "memory");
    __syncthreads();
    const unsigned *mirror = data + 4 * (blockDim.x - 1 - rank), cut[] = {*mirror, 0, 0, 0};
    check_quad(tile[blockDim.x - 1 - rank], rank ? mirror : cut);
}

KERNEL(packed_extremes) {
    const unsigned *words = data + 3 * rank_in_grid();
    unsigned a = words[0], b = words[1], c = words[2];
    CHECK_EQUAL(__vimin3_u32(a, b, c), min(a, min(b, c)));
    CHECK(__vimax3_s32(a, b, c) == max(int(a), max(int(b), int(c))));
    for (unsigned i = 0; i < 2; i++) {
        using half_word = unsigned short;
        int x = part<half_word>(a, i), y = part<half_word>(b, i), z = part<half_word>(c, i);
        CHECK(part<half_word>(__vminu2(a, b), i) == min(x, y));
        CHECK(part<half_word>(__vmaxu2(a, b), i) == max(x, y));
        CHECK(part<short>(__vmins2(a, b), i) == min(short(x), short(y)));
        CHECK(part<half_word>(__vimin3_u16x2(a, b, c), i) == min(x, min(y, z)));
        CHECK(part<short>(__vimax3_s16x2(a, b, c), i) == max(short(x), max(short(y), short(z))));
        CHECK(part<half_word>(__byte_perm(a, 0, 0x4341), i) == x >> 8);
    }
    for (unsigned i = 0; i < 4; i++) {
        int x = part<unsigned char>(a, i), y = part<unsigned char>(b, i);
        CHECK(part<unsigned char>(__vminu4(a, b), i) == min(x, y));
        CHECK(part<signed char>(__vmaxs4(a, b), i) == max(int8_t(x), int8_t(y)));
    }
    float p = int8_t(a), q = int8_t(b), r = int8_t(c);
    float2 least = __half22float2(__hmin2(__floats2half2_rn(p, q), __floats2half2_rn(r, NAN)));
    float2 most =
        __bfloat1622float2(__hmax2(__floats2bfloat162_rn(p, NAN), __floats2bfloat162_rn(r, q)));
    CHECK(least.x == fminf(p, r) && least.y == q && most.x == fmaxf(p, r) && most.y == q);
}
