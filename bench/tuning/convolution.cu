/* A 15x15 convolution, tuned through #define lines as Kernel Tuner's users do it. A block stages
 * its part of the image in shared memory, and each thread sums a tile of outputs in registers.
 *
 * The tuner defines image_size, block_size_x, block_size_y, tile_size_x, tile_size_y, use_padding
 * and read_only. The input is wider and taller than the output by the border. */
#define FILTER_SIZE 15
#define BORDER (FILTER_SIZE - 1)
#define INPUT_SIZE (image_size + BORDER)

#define BLOCK_WIDTH (block_size_x * tile_size_x)
#define BLOCK_HEIGHT (block_size_y * tile_size_y)
#define STAGED_WIDTH (BLOCK_WIDTH + BORDER)
#define STAGED_HEIGHT (BLOCK_HEIGHT + BORDER)

/* A warp of a narrow block reads several rows at once. Padding puts them in different banks. */
#define BANKS 32
#if use_padding
#define PITCH (STAGED_WIDTH + (BANKS + block_size_x - STAGED_WIDTH % BANKS) % BANKS)
#else
#define PITCH STAGED_WIDTH
#endif

#if read_only
#define LOAD(address) __ldg(address)
#else
#define LOAD(address) (*(address))
#endif

#define THREADS (block_size_x * block_size_y)

__constant__ float weights[FILTER_SIZE * FILTER_SIZE];

extern "C" __global__ void __launch_bounds__(THREADS) convolution(float *output, float *input) {
    __shared__ float staged[STAGED_HEIGHT][PITCH];
    const int left = blockIdx.x * BLOCK_WIDTH, top = blockIdx.y * BLOCK_HEIGHT;
    const int tx = threadIdx.x, ty = threadIdx.y;

#pragma unroll
    for (int y = ty; y < STAGED_HEIGHT; y += block_size_y)
#pragma unroll
        for (int x = tx; x < STAGED_WIDTH; x += block_size_x)
            if (top + y < INPUT_SIZE && left + x < INPUT_SIZE)
                staged[y][x] = LOAD(&input[(top + y) * INPUT_SIZE + left + x]);
    __syncthreads();

    float sums[tile_size_y][tile_size_x] = {};
#pragma unroll
    for (int dy = 0; dy < FILTER_SIZE; dy++)
#pragma unroll
        for (int dx = 0; dx < FILTER_SIZE; dx++)
#pragma unroll
            for (int j = 0; j < tile_size_y; j++)
#pragma unroll
                for (int i = 0; i < tile_size_x; i++)
                    sums[j][i] += weights[dy * FILTER_SIZE + dx] *
                                  staged[ty + j * block_size_y + dy][tx + i * block_size_x + dx];

#pragma unroll
    for (int j = 0; j < tile_size_y; j++)
#pragma unroll
        for (int i = 0; i < tile_size_x; i++) {
            const int x = left + tx + i * block_size_x, y = top + ty + j * block_size_y;
            if (x < image_size && y < image_size)
                output[y * image_size + x] = sums[j][i];
        }
}
