// Matrix products on tensor cores, one warp to a block, against three nested loops.
// The elements are small whole numbers, so every sum is exact.
#include "check.cuh"

#include <cuda_bf16.h>
#include <mma.h>

using namespace nvcuda;

// Rows are padded, so that a stride taken from the shape goes wrong.
enum { STRIDE = 48, ELEMENTS = 32 * STRIDE };

static __device__ int element(const unsigned *data, int matrix, int row, int column) {
    return int(data[(blockIdx.x * 3 + matrix) * ELEMENTS + row * STRIDE + column] % 9) - 4;
}

// B is stored by columns.
static __device__ int product_element(const unsigned *data, int row, int column, int depth) {
    int sum = 0;
    for (int k = 0; k < depth; k++)
        sum += element(data, 0, row, k) * element(data, 1, column, k);
    return sum;
}

template <class T> static __device__ void fill(T *tile, const unsigned *data, int matrix) {
    for (int i = threadIdx.x; i < ELEMENTS; i += blockDim.x)
        tile[i] = T(float(element(data, matrix, i / STRIDE, i % STRIDE)));
    __syncwarp();
}

// D = 2 (A B + 1) + C, over two steps along K.
template <int M, int N, int K, class Stored, class Sum, class Factor = Stored>
static __device__ void check_wmma(const unsigned *data) {
    extern __shared__ __align__(32) char memory[];
    Stored *a = reinterpret_cast<Stored *>(memory), *b = a + ELEMENTS;
    Sum *c = reinterpret_cast<Sum *>(b + ELEMENTS);
    fill(a, data, 0);
    fill(b, data, 1);
    fill(c, data, 2);
    wmma::fragment<wmma::matrix_a, M, N, K, Factor, wmma::row_major> a_part;
    wmma::fragment<wmma::matrix_b, M, N, K, Factor, wmma::col_major> b_part;
    wmma::fragment<wmma::accumulator, M, N, K, Sum> sums, c_part;
    wmma::fill_fragment(sums, Sum(1.0f));
    for (int k = 0; k < 2 * K; k += K) {
        wmma::load_matrix_sync(a_part, a + k, STRIDE);
        wmma::load_matrix_sync(b_part, b + k, STRIDE);
        wmma::mma_sync(sums, a_part, b_part, sums);
    }
    wmma::load_matrix_sync(c_part, c, STRIDE, wmma::mem_row_major);
    for (int i = 0; i < sums.num_elements; i++)
        c_part.x[i] += sums.x[i] + sums.x[i];
    __syncwarp();
    wmma::store_matrix_sync(c, c_part, STRIDE, wmma::mem_col_major);
    __syncwarp();
    for (int i = threadIdx.x; i < M * N; i += blockDim.x) {
        int row = i / N, column = i % N;
        CHECK(float(c[column * STRIDE + row]) ==
              2 * (product_element(data, row, column, 2 * K) + 1) + element(data, 2, row, column));
    }
    __syncwarp();
}

KERNEL(wmma_half) {
    check_wmma<16, 16, 16, __half, float>(data);
    check_wmma<32, 8, 16, __half, __half>(data);
    check_wmma<8, 32, 16, __half, float>(data);
}

KERNEL(wmma_bfloat) {
    check_wmma<16, 16, 16, __nv_bfloat16, float>(data);
}

KERNEL(wmma_tf32) {
    check_wmma<16, 16, 8, float, float, wmma::precision::tf32>(data);
}

KERNEL(wmma_double) {
    check_wmma<8, 8, 4, double, double>(data);
}

KERNEL(wmma_integer) {
    check_wmma<16, 16, 16, signed char, int>(data);
}

KERNEL(ldmatrix_into_mma) {
    __shared__ __align__(16) __half a[ELEMENTS], b[ELEMENTS];
    fill(a, data, 0);
    fill(b, data, 1);
    unsigned lane = lane_id(), a_part[4], b_part[2];
    unsigned a_row = __cvta_generic_to_shared(&a[lane % 16 * STRIDE + lane / 16 * 8]);
    unsigned b_row = __cvta_generic_to_shared(&b[lane % 8 * STRIDE + lane / 8 % 2 * 8]);
    float sums[4] = {};
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(a_part[0]), "=r"(a_part[1]), "=r"(a_part[2]), "=r"(a_part[3])
                 : "r"(a_row)
                 : "memory");
    asm volatile("ldmatrix.sync.aligned.m8n8.x2.shared.b16 {%0, %1}, [%2];"
                 : "=r"(b_part[0]), "=r"(b_part[1])
                 : "r"(b_row)
                 : "memory");
    asm volatile("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, "
                 "{%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
                 : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
                 : "r"(a_part[0]), "r"(a_part[1]), "r"(a_part[2]), "r"(a_part[3]), "r"(b_part[0]),
                   "r"(b_part[1]));
    for (int i = 0; i < 4; i++)
        CHECK(sums[i] == product_element(data, lane / 4 + i / 2 * 8, lane % 4 * 2 + i % 2, 16));
}
