/* The common operations, for x86 processors with AVX2 and FMA. */
#include "emulator/ops/table.h"

#ifdef __x86_64__
#include <immintrin.h>

#define TARGET __attribute__((target("avx2,fma")))
#define IS_ZERO(vector) _mm256_testz_si256((__m256i)(vector), (__m256i)(vector))

#include "emulator/ops/common.h"
#include "emulator/ops/moves.h"

const gsp_op_set gsp_ops_avx2 = {common_ops, GSP_COUNT(common_ops), &moves};
#endif
