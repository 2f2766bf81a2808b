/* Indices past 2^32. */
#include "ops/tensor.h"

static int byte_at(const gpuspec_array *array, int64_t index) {
    return *(unsigned char *)fetch((char *)array->data + index, 1);
}

TEST(arrays_past_2_to_the_32_elements) {
    need_gibibytes(10);
    int64_t rows = (INT64_C(1) << 28) + 5, total = 16 * rows, last = total - 1;
    gpuspec_array a = {device_zeros((size_t)total), GPUSPEC_U8, 2, .shape = {rows, 16}}, b = a,
                  one = {.data = device_zeros(8), .type = GPUSPEC_I64};
    b.data = device_zeros((size_t)total);
    gpuspec_fill_async(context(), (char *)a.data + last - 3, 7, 1, NULL, &err);

    gpuspec_map(context(), GPUSPEC_MAP(.expr = "a + 1"), &a, 1, &a, 1, NULL, &err);
    ck_assert(byte_at(&a, last) == 1 && byte_at(&a, last - 3) == 8);
    gpuspec_reduce(context(), GPUSPEC_REDUCE(.axis = GPUSPEC_ALL_AXES), &one, &a, 1, NULL, &err);
    ck_assert_int_eq(*(int64_t *)fetch(one.data, 8), total + 7);
    gpuspec_reduce(context(), GPUSPEC_REDUCE(.op = "argmax", .axis = GPUSPEC_ALL_AXES), &one, &a, 1,
                   NULL, &err);
    ck_assert_int_eq(*(int64_t *)fetch(one.data, 8), last - 3);
    gpuspec_scan(context(), GPUSPEC_SCAN(.axis = GPUSPEC_ALL_AXES),
                 &(gpuspec_array){b.data, GPUSPEC_U8, 1, .shape = {total}}, &a, NULL, &err);
    ck_assert_int_eq(byte_at(&b, last), (total + 7) % 256);
    gpuspec_scan(context(), GPUSPEC_SCAN(.axis = 0), &b, &a, NULL, &err);
    ck_assert_int_eq(byte_at(&b, last - 3), (rows + 7) % 256);
    gpuspec_sort(context(), GPUSPEC_SORT(), &b, NULL, &a, NULL, &err);
    ck_assert(byte_at(&b, last) == 8 && byte_at(&b, last - 3) == 1);
    b.shape[0] = 16;
    b.shape[1] = rows;
    gpuspec_permute(context(), GPUSPEC_PERMUTE(.axes = {1, 0}), &b, &a, NULL, &err);
    ck_assert(byte_at(&b, last) == 1 && byte_at(&b, last - 3 * rows) == 8);
}
