// Warp collectives under partial masks, against loops over the lanes.
#include "check.cuh"

static __device__ const unsigned *warp_words(const unsigned *data) {
    return data + rank_in_grid() - lane_id();
}

template <class Test> static __device__ unsigned lanes_where(const unsigned *words, Test test) {
    unsigned mask = 0;
    for (unsigned lane = 0; lane < 32; lane++)
        mask |= unsigned(test(words[lane])) << lane;
    return mask;
}

// The lanes fall into three teams by their words.
static __device__ unsigned own_team(const unsigned *words) {
    unsigned team = words[lane_id()] % 3;
    return lanes_where(words, [=](unsigned word) { return word % 3 == team; });
}

KERNEL(segmented_shuffles) {
    const unsigned *words = warp_words(data);
    unsigned lane = lane_id(), own = words[lane];
    for (unsigned width = 2; width <= 32; width *= 2) {
        unsigned first = lane / width * width, step = words[width - 1] % width;
        CHECK_EQUAL(__shfl_sync(ALL_LANES, own, own % 64, width), words[first + own % width]);
        CHECK_EQUAL(__shfl_xor_sync(ALL_LANES, own, step, width), words[lane ^ step]);
        CHECK_EQUAL(__shfl_up_sync(ALL_LANES, own, step, width),
                    lane >= first + step ? words[lane - step] : own);
        CHECK_EQUAL(__shfl_down_sync(ALL_LANES, own, step, width),
                    lane + step < first + width ? words[lane + step] : own);
    }
    CHECK(__shfl_xor_sync(ALL_LANES, own / 8.0, 5) == words[lane ^ 5] / 8.0);
}

// All teams are at the same instruction, each with its own mask.
KERNEL(teams_side_by_side) {
    const unsigned *words = warp_words(data);
    unsigned own = words[lane_id()], team = own_team(words), sum = 0, largest = 0;
    unsigned large = lanes_where(words, [](unsigned word) { return word > 1U << 29; }) & team;
    for (unsigned rest = team; rest; rest &= rest - 1) {
        sum += words[__ffs(rest) - 1];
        largest = max(largest, words[__ffs(rest) - 1]);
    }
    CHECK_EQUAL(__match_any_sync(ALL_LANES, own % 3), team);
    CHECK_EQUAL(__ballot_sync(team, own > 1U << 29), large);
    CHECK_EQUAL(__all_sync(team, own > 1U << 29), large == team);
    CHECK_EQUAL(__any_sync(team, own <= 1U << 29), large != team);
    CHECK_EQUAL(__reduce_add_sync(team, own), sum);
    CHECK_EQUAL(__reduce_max_sync(team, own), largest);
    CHECK_EQUAL(__shfl_sync(team, own, __ffs(team) - 1), words[__ffs(team) - 1]);
    int same;
    CHECK_EQUAL(__match_all_sync(team, own % 3, &same), team);
    CHECK(same);
}

KERNEL(teams_in_branches) {
    const unsigned *words = warp_words(data);
    unsigned own = words[lane_id()], team = own_team(words), last = 31 - __clz(team);
    if (own % 3 == 0) {
        CHECK_EQUAL(__shfl_sync(team, own, last), words[last]);
    } else if (own % 3 == 1) {
        for (unsigned rest = team; rest; rest &= rest - 1)
            CHECK_EQUAL(__shfl_sync(team, own, __ffs(rest) - 1), words[__ffs(rest) - 1]);
    } else {
        CHECK_EQUAL(__ballot_sync(team, true), team);
    }
    CHECK_EQUAL(__reduce_or_sync(ALL_LANES, team), ALL_LANES);
}

// Lanes that name the same mask meet, though each side of the branch has its own instruction.
KERNEL(meeting_across_branches) {
    __shared__ unsigned posted[128];
    const unsigned *words = warp_words(data);
    unsigned lane = lane_id(), own = words[lane];
    if (own % 2) {
        posted[threadIdx.x] = own;
        __syncwarp();
        CHECK_EQUAL(posted[threadIdx.x ^ 1], words[lane ^ 1]);
        CHECK_EQUAL(__shfl_xor_sync(ALL_LANES, own, 3), words[lane ^ 3]);
    } else {
        atomicExch(&posted[threadIdx.x], own);
        __syncwarp();
        CHECK_EQUAL(posted[threadIdx.x ^ 2], words[lane ^ 2]);
        CHECK_EQUAL(__shfl_xor_sync(ALL_LANES, own, 7), words[lane ^ 7]);
    }
}

KERNEL(shrinking_mask) {
    const unsigned *words = warp_words(data);
    unsigned mask = ALL_LANES;
    for (unsigned round = 0;; round++) {
        bool stays = words[lane_id()] % 16 > round;
        mask = __ballot_sync(mask, stays);
        CHECK_EQUAL(mask, lanes_where(words, [=](unsigned word) { return word % 16 > round; }));
        if (!stays)
            break;
    }
}

// Lanes that have left are not waited for.
KERNEL(lanes_that_exit) {
    const unsigned *words = warp_words(data);
    if (words[lane_id()] % 4 == 0)
        return;
    CHECK_EQUAL(__ballot_sync(ALL_LANES, true),
                lanes_where(words, [](unsigned word) { return word % 4 != 0; }));
}

// Which lanes are active together is open, but they must agree on it.
KERNEL(aggregated_counter) {
    unsigned *counter = work, *taken = work + 1, own = data[rank_in_grid()];
    if (own % 3 == 0)
        return;
    unsigned active = __activemask(), leader = __ffs(active) - 1, first = 0;
    CHECK(active >> lane_id() & 1);
    if (lane_id() == leader)
        first = atomicAdd(counter, __popc(active));
    unsigned slot = __shfl_sync(active, first, leader) + __popc(active & ((1U << lane_id()) - 1));
    CHECK_EQUAL(atomicAdd(&taken[slot], 1), 0);
}

static __device__ __noinline__ unsigned butterfly_sum(unsigned value, unsigned distance) {
    if (distance == 0)
        return value;
    unsigned half = butterfly_sum(value, distance / 2);
    return half + __shfl_xor_sync(ALL_LANES, half, distance);
}

KERNEL(shuffles_in_recursion) {
    const unsigned *words = warp_words(data);
    CHECK_EQUAL(butterfly_sum(words[lane_id()], blockDim.x / 8), sum_of(words, 32));
}

KERNEL(indexed_branch) {
    unsigned own = data[rank_in_grid()], result;
    asm("{\n"
        "targets: .branchtargets twice, inverse, half;\n"
        "brx.idx %2, targets;\n"
        "twice: add.u32 %0, %1, %1; bra done;\n"
        "inverse: not.b32 %0, %1; bra done;\n"
        "half: shr.u32 %0, %1, 1;\n"
        "done:\n"
        "}"
        : "=r"(result)
        : "r"(own), "r"(own % 3));
    CHECK_EQUAL(result, own % 3 == 0 ? 2 * own : own % 3 == 1 ? ~own : own / 2);
}
