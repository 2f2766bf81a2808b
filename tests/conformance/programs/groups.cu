// Cooperative groups.
#include "check.cuh"

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

namespace cg = cooperative_groups;

template <unsigned SIZE> static __device__ void check_tile(const unsigned *data) {
    auto tile = cg::tiled_partition<SIZE>(cg::this_thread_block());
    const unsigned *words = data + rank_in_grid() / SIZE * SIZE;
    unsigned rank = tile.thread_rank(), own = words[rank];
    CHECK_EQUAL(rank, threadIdx.x % SIZE);
    CHECK_EQUAL(tile.meta_group_rank(), threadIdx.x / SIZE);
    CHECK_EQUAL(tile.shfl(own, 3), words[3]);
    CHECK_EQUAL(tile.any(own == words[1]), true);
    CHECK_EQUAL(cg::reduce(tile, own, cg::plus<unsigned>()), sum_of(words, SIZE));
    CHECK_EQUAL(cg::exclusive_scan(tile, own), sum_of(words, rank));
}

KERNEL(tiles_within_warps) {
    check_tile<4>(data);
    check_tile<32>(data);
}

KERNEL(tiles_of_several_warps) {
    check_tile<64>(data);
}

KERNEL(labelled_partitions) {
    auto warp = cg::tiled_partition<32>(cg::this_thread_block());
    const unsigned *words = data + rank_in_grid() - lane_id();
    unsigned own = words[lane_id()], size = 0, rank = 0, sum = 0, before = 0;
    for (unsigned lane = 0; lane < 32; lane++) {
        if (lane == lane_id()) {
            rank = size;
            before = sum;
        }
        if (words[lane] % 5 == own % 5) {
            size++;
            sum += words[lane];
        }
    }
    auto team = cg::labeled_partition(warp, own % 5);
    CHECK_EQUAL(team.size(), size);
    CHECK_EQUAL(team.thread_rank(), rank);
    CHECK_EQUAL(cg::reduce(team, own, cg::plus<unsigned>()), sum);
    CHECK_EQUAL(cg::inclusive_scan(team, own), before + own);
}

// However the lanes are grouped, the groups' sums add up to the whole.
KERNEL(coalesced_threads) {
    unsigned own = data[rank_in_grid()];
    if (own % 3) {
        auto active = cg::coalesced_threads();
        unsigned sum = cg::reduce(active, own, [](unsigned a, unsigned b) { return a + b; });
        if (active.thread_rank() == 0)
            atomicAdd(work, sum);
    } else {
        atomicAdd(work, own);
    }
    if (is_last_block())
        CHECK_EQUAL(*work, sum_of(data, gridDim.x * blockDim.x));
}

// Each round passes every word on to a thread of another block.
KERNEL(grid_sync) {
    enum { ROUNDS = 6, HOP = 201 };
    auto grid = cg::this_grid();
    CHECK(grid.is_valid());
    unsigned count = grid.size(), rank = grid.thread_rank(), value = data[rank];
    for (unsigned round = 0; round < ROUNDS; round++) {
        work[rank] = value + 1;
        grid.sync();
        value = work[(rank + HOP) % count];
        grid.sync();
    }
    CHECK_EQUAL(value, data[(rank + ROUNDS * HOP) % count] + ROUNDS);
}
