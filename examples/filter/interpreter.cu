// Runs any query. It has the compiled kernel's wide loads, and decodes each instruction once for a
// whole group of rows. The top of its stack is in registers, and the rest in shared memory.
#include "columns.cuh"
#include "instruction.h"

__constant__ instruction program[max_length];
__constant__ int length;

#define EACH_ROW _Pragma("unroll") for (int row = 0; row < GROUP; row++)

template <class T> __device__ void fetch(float *top, const void *column, int index) {
    const group<T> rows(column, index);
    EACH_ROW top[row] = rows[row];
}

// `a` and `b` give a row's operands.
template <class A, class B> __device__ void combine(float *top, int op, A a, B b) {
    switch (op) {
    case instruction::op_or: EACH_ROW top[row] = fmaxf(a(row), b(row)); break;
    case instruction::op_and: EACH_ROW top[row] = fminf(a(row), b(row)); break;
    case instruction::op_less: EACH_ROW top[row] = a(row) < b(row); break;
    case instruction::op_at_most: EACH_ROW top[row] = a(row) <= b(row); break;
    case instruction::op_greater: EACH_ROW top[row] = a(row) > b(row); break;
    case instruction::op_at_least: EACH_ROW top[row] = a(row) >= b(row); break;
    case instruction::op_equal: EACH_ROW top[row] = a(row) == b(row); break;
    case instruction::op_unequal: EACH_ROW top[row] = a(row) != b(row); break;
    case instruction::op_add: EACH_ROW top[row] = a(row) + b(row); break;
    case instruction::op_subtract: EACH_ROW top[row] = a(row) - b(row); break;
    case instruction::op_multiply: EACH_ROW top[row] = a(row) * b(row); break;
    default: EACH_ROW top[row] = a(row) / b(row);
    }
}

__global__ void interpret(u8 *mask, const __grid_constant__ columns table, int groups) {
    extern __shared__ float4 stack[][2][block_size_x];
    const int index = blockIdx.x * block_size_x + threadIdx.x;
    if (index >= groups)
        return;
    float top[GROUP] = {};
    auto of_top = [&](int row) { return top[row]; };
    for (int i = 0; i < length; i++) {
        const instruction now = program[i];
        float4 &low = stack[max(now.slot, 0)][0][threadIdx.x], &high = (&low)[block_size_x];
        if (now.op <= instruction::op_column && now.slot >= 0) {
            low = {top[0], top[1], top[2], top[3]};
            high = {top[4], top[5], top[6], top[7]};
        }
        if (now.op == instruction::op_column) {
            const void *column = table.at[now.column];
            now.width == 4   ? fetch<f32>(top, column, index)
            : now.width == 2 ? fetch<u16>(top, column, index)
                             : fetch<u8>(top, column, index);
        } else if (now.op == instruction::op_number) {
            EACH_ROW top[row] = now.number;
        } else if (now.op == instruction::op_not) {
            EACH_ROW top[row] = 1 - top[row];
        } else if (now.op == instruction::op_negate) {
            EACH_ROW top[row] = -top[row];
        } else if (now.slot < 0) {
            combine(top, now.op, of_top, [&](int) { return now.number; });
        } else {
            const float4 a = low, b = high;
            const float under[GROUP] = {a.x, a.y, a.z, a.w, b.x, b.y, b.z, b.w};
            combine(
                top, now.op, [&](int row) { return under[row]; }, of_top);
        }
    }
    unsigned bits = 0;
    EACH_ROW bits |= (top[row] != 0) << row;
    mask[index] = bits;
}
