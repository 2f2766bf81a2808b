#include "emulator/ops/table.h"

#include <pthread.h>
#include <stdlib.h>

enum { MOST_OPS = 1024 };

static const gsp_op *sorted[MOST_OPS];
static size_t sorted_count;
static const gsp_moves *moves;
static pthread_once_t chosen = PTHREAD_ONCE_INIT;

static int compare_names(const void *a, const void *b) {
    return strcmp((*(const gsp_op *const *)a)->name, (*(const gsp_op *const *)b)->name);
}

static const gsp_op_set *quickest_set(void) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        return &gsp_ops_avx2;
#endif
    return &gsp_ops_portable;
}

static void choose(void) {
    const gsp_op_set *sets[] = {quickest_set(), &gsp_ops_rare};
    for (size_t i = 0; i < GSP_COUNT(sets); i++)
        for (size_t k = 0; k < sets[i]->count && sorted_count < MOST_OPS; k++)
            sorted[sorted_count++] = &sets[i]->ops[k];
    qsort(sorted, sorted_count, sizeof(const gsp_op *), compare_names);
    moves = sets[0]->moves;
}

const gsp_op *gsp_op_find(const char *name) {
    pthread_once(&chosen, choose);
    const gsp_op *key = &(gsp_op){.name = name};
    const gsp_op **found =
        bsearch(&key, sorted, sorted_count, sizeof(const gsp_op *), compare_names);
    return found ? *found : NULL;
}

const gsp_moves *gsp_moves_find(void) {
    pthread_once(&chosen, choose);
    return moves;
}
