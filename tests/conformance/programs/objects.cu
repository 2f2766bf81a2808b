// Virtual calls and the device's heap.
#include "check.cuh"

struct mixer {
    virtual __device__ unsigned mix(unsigned word) const = 0;
    virtual __device__ ~mixer() {}
};

struct adder : mixer {
    unsigned amount;
    __device__ explicit adder(unsigned amount) : amount(amount) {}
    __device__ unsigned mix(unsigned word) const override {
        return word + amount;
    }
};

struct counted {
    unsigned *destructions;
    virtual __device__ ~counted() {
        ++*destructions;
    }
};

// Its mixer is a second base, so calls to it go through thunks.
struct repeater : counted, mixer {
    const mixer *inner;
    __device__ repeater(const mixer *inner, unsigned *counter) : inner(inner) {
        destructions = counter;
    }
    __device__ unsigned mix(unsigned word) const override {
        return inner->mix(3 * inner->mix(word));
    }
};

static __device__ __noinline__ unsigned apply(const mixer *object, unsigned word) {
    return object->mix(word);
}

KERNEL(virtual_calls) {
    unsigned own = data[rank_in_grid()], destructions = 0;
    adder plain(own);
    repeater twice(&plain, &destructions);
    const mixer *choices[] = {&plain, &twice};
    CHECK_EQUAL(apply(choices[own % 2], 5), own % 2 ? 15 + 4 * own : 5 + own);
}

KERNEL(new_and_delete) {
    unsigned own = data[rank_in_grid()], *destructions = &work[rank_in_grid()];
    mixer *inner = new adder(own);
    mixer *outer = own % 2 ? static_cast<mixer *>(new repeater(inner, destructions)) : new adder(1);
    CHECK_EQUAL(apply(outer, 5), own % 2 ? 15 + 4 * own : 6);
    delete outer;
    delete inner;
    CHECK_EQUAL(*destructions, own % 2);
}

// A thread reads and frees what another one has allocated.
KERNEL(heap_exchange) {
    __shared__ unsigned *lists[128];
    for (unsigned round = 0; round < 4; round++) {
        unsigned other = (threadIdx.x + 37) % blockDim.x;
        unsigned count = data[threadIdx.x + round] % 50 + 1;
        auto list = static_cast<unsigned *>(malloc(count * sizeof(unsigned)));
        CHECK(list && reinterpret_cast<size_t>(list) % 16 == 0);
        memcpy(list, data + threadIdx.x, count * sizeof(unsigned));
        lists[threadIdx.x] = list;
        __syncthreads();
        count = data[other + round] % 50 + 1;
        CHECK_EQUAL(sum_of(lists[other], count), sum_of(data + other, count));
        free(lists[other]);
        __syncthreads();
    }
}

KERNEL(heap_exhaustion) {
    void *volatile too_much = malloc((size_t(1) << 40) + data[0]);
    CHECK(too_much == nullptr);
    free(too_much);
}
