/* The common operations, for any processor. */
#define TARGET
#define IS_ZERO(vector) (((vector)[0] | (vector)[1] | (vector)[2] | (vector)[3]) == 0)

#include "emulator/ops/common.h"
#include "emulator/ops/moves.h"

const gsp_op_set gsp_ops_portable = {common_ops, GSP_COUNT(common_ops), &moves};
