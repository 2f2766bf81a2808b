// State spaces, initialisers and generic addresses.
#include "check.cuh"
#include "parameters.h"

struct record {
    char letter;
    double real;
    short pair[2];
    const char *name;
};

__constant__ int squares[8] = {0, 1, 4, 9, 16, 25};
__constant__ float fractions[] = {0.5f, -0.25f, 0.125f};
__device__ long long negatives[2][2] = {{-1, -2}, {-3, -4}};
__device__ record records[] = {{'a', 1.5, {-1, 2}, "first"}, {'b', 2.5, {-3, 4}, "other"}};
__device__ unsigned zeroed[100];
__device__ long long *inner_pointer = &negatives[1][0];
__device__ const int *constant_pointer = squares + 2;

KERNEL(initialisers) {
    unsigned own = data[rank_in_grid()], index = own % 8, side = own / 8 % 2;
    CHECK_EQUAL(squares[index], index < 6 ? index * index : 0);
    CHECK(fractions[own % 3] * (2 << own % 3) == (own % 3 == 1 ? -1 : 1));
    CHECK_EQUAL(negatives[side][own % 2], -1LL - 2 * side - own % 2);
    CHECK_EQUAL(records[side].letter, 'a' + side);
    CHECK(records[side].real == 1.5 + side);
    CHECK_EQUAL(records[side].pair[0], -1LL - 2 * side);
    CHECK_EQUAL(records[side].name[4], side ? 'r' : 't');
    CHECK_EQUAL(zeroed[own % 100], 0);
    CHECK_EQUAL(inner_pointer[side], -3LL - side);
    CHECK_EQUAL(constant_pointer[side], side ? 9 : 4);
}

static __device__ __noinline__ unsigned exchange(unsigned *place, unsigned value) {
    unsigned old = *place;
    *place = value;
    return old;
}

static __device__ __noinline__ int space_of(const void *place) {
    return __isGlobal(place) + 2 * __isShared(place) + 4 * __isLocal(place) +
           8 * __isConstant(place);
}

// The lanes of one access go to different state spaces.
KERNEL(generic_addresses) {
    __shared__ unsigned shared[128];
    unsigned local[4] = {}, own = data[rank_in_grid()], choice = own % 3;
    shared[threadIdx.x] = 1;
    local[own % 4] = 2;
    unsigned *places[] = {&work[rank_in_grid()], &shared[threadIdx.x], &local[own % 4]};
    CHECK_EQUAL(space_of(places[choice]), 1 << choice);
    CHECK_EQUAL(space_of(&squares[choice]), 8);
    CHECK_EQUAL(exchange(places[choice], own), choice);
    CHECK_EQUAL(work[rank_in_grid()], choice == 0 ? own : 0);
    CHECK_EQUAL(shared[threadIdx.x], choice == 1 ? own : 1);
    CHECK_EQUAL(local[own % 4], choice == 2 ? own : 2);
    CHECK(__cvta_shared_to_generic(__cvta_generic_to_shared(places[1])) == places[1]);
}

KERNEL(access_widths) {
    unsigned index = data[rank_in_grid()] % 1000;
    const unsigned *words = data + 4 * index;
    uint4 quad = __ldg(reinterpret_cast<const uint4 *>(words));
    CHECK(quad.x == words[0] && quad.y == words[1] && quad.z == words[2] && quad.w == words[3]);
    short2 pair = __ldg(reinterpret_cast<const short2 *>(words));
    CHECK(pair.x == short(words[0]) && pair.y == short(words[0] >> 16));
    CHECK_EQUAL(__ldg(reinterpret_cast<const signed char *>(words) + 3), int(words[0]) >> 24);
    CHECK_EQUAL(__ldcs(reinterpret_cast<const unsigned long long *>(words)) >> 32, words[1]);
    unsigned unaligned;
    memcpy(&unaligned, reinterpret_cast<const char *>(words) + index % 4, sizeof unaligned);
    CHECK_EQUAL(unaligned, __funnelshift_r(words[0], words[1], index % 4 * 8));
    // Neighbouring lanes write the bytes of one word.
    reinterpret_cast<unsigned char *>(work)[rank_in_grid()] =
        data[rank_in_grid() / 4] >> threadIdx.x % 4 * 8;
    __syncthreads();
    CHECK_EQUAL(work[rank_in_grid() / 4], data[rank_in_grid() / 4]);
}

KERNEL(static_and_dynamic_shared) {
    enum { DYNAMIC_WORDS = 8192 };
    __shared__ unsigned char fixed[129];
    extern __shared__ unsigned dynamic[];
    extern __shared__ uint4 dynamic_quads[];
    fixed[threadIdx.x] = threadIdx.x + blockIdx.x;
    for (unsigned i = threadIdx.x; i < DYNAMIC_WORDS; i += blockDim.x)
        dynamic[i] = data[i + blockIdx.x];
    __syncthreads();
    unsigned quad = data[rank_in_grid()] % (DYNAMIC_WORDS / 4);
    CHECK_EQUAL(dynamic_quads[quad].w, data[4 * quad + 3 + blockIdx.x]);
    CHECK_EQUAL(fixed[quad % 128], quad % 128 + blockIdx.x);
}

KERNEL(large_local_array) {
    unsigned table[500], own = data[rank_in_grid()];
    for (unsigned i = 0; i < 500; i++)
        table[(i + own % 500) % 500] = data[i] ^ own;
    for (unsigned i = 0; i < 500; i += 37)
        CHECK_EQUAL(table[i], data[(i + 500 - own % 500) % 500] ^ own);
}

// With -G, nvcc 12.1 never finishes a file that calls alloca. 12.9 does.
#if defined(__CUDACC_DEBUG__) && __CUDACC_VER_MAJOR__ == 12 && __CUDACC_VER_MINOR__ < 9
#define ALLOCATE(pointer, size)                                                                    \
    asm volatile("alloca.u64 %0, %1, 8; cvta.local.u64 %0, %0;" : "=l"(pointer) : "l"(size))
#else
#define ALLOCATE(pointer, size) (pointer = static_cast<decltype(pointer)>(alloca(size)))
#endif

KERNEL(stack_allocation) {
    unsigned count = data[rank_in_grid()] % 40 + 1;
    unsigned *words;
    ALLOCATE(words, count * sizeof(unsigned));
    for (unsigned i = 0; i < count; i++)
        exchange(&words[i], data[i]);
    CHECK_EQUAL(sum_of(words, count), sum_of(data, count));
}

// The host sets this to the same values that it passes.
__constant__ parameters expected;

static __device__ __noinline__ void check_parameters(const parameters *got, int bump) {
    CHECK(got->tiny == expected.tiny && got->real == expected.real);
    CHECK(got->single == expected.single && got->wide == expected.wide);
    CHECK_EQUAL(got->table[threadIdx.x], expected.table[threadIdx.x] + bump);
}

extern "C" __global__ void struct_parameters(signed char tiny, parameters copied, float single,
                                             const __grid_constant__ parameters in_place) {
    CHECK(tiny == expected.tiny && single == expected.single && tiny != 0);
    check_parameters(&in_place, 0);
    copied.table[threadIdx.x]++;
    check_parameters(&copied, 1);
}
