#include "support/harness.h"

#include "base/arena.h"
#include "base/demangle.h"
#include "base/map.h"
#include "base/narrow_float.h"

TEST(first_error_wins_and_keeps_its_log) {
    gpuspec_error *err = NULL;
    gpuspec_error_set(&err, GPUSPEC_ERROR_COMPILE, "line %d", 3);
    gpuspec_error_set(&err, GPUSPEC_ERROR_FILE, "later");
    gsp_error_attach_log(&err, "log");
    gsp_error_prefix(&err, "%s: ", "a.cu");
    ck_assert_str_eq(gpuspec_error_log(err), "log");
    ASSERT_ERROR(err, GPUSPEC_ERROR_COMPILE, "a.cu: line 3");
    ck_assert_int_eq(gpuspec_error_code(err), GPUSPEC_OK);
}

TEST(buffer_and_arena_remember_a_failure) {
    gpuspec_error *err = NULL;
    gsp_buffer buffer = {0};
    gsp_arena arena = {0};
    ck_assert_ptr_null(gsp_buffer_extend(&buffer, SIZE_MAX));
    gsp_buffer_puts(&buffer, "more");
    ck_assert_ptr_null(gsp_arena_take(&arena, &buffer));
    ck_assert(!gsp_arena_ok(&arena, &err));
    ASSERT_ERROR(err, GPUSPEC_ERROR_MEMORY, "memory");
}

TEST(map_agrees_with_an_array_under_random_changes) {
    enum { KEYS = 500 };
    static unsigned keys[KEYS];
    bool present[KEYS] = {false};
    gsp_map map = {0};
    unsigned state = 1;
    for (unsigned i = 0; i < KEYS; i++)
        keys[i] = i;
    for (int step = 0; step < 20000; step++) {
        state = state * 1664525 + 1013904223;
        unsigned *key = &keys[(state >> 8) % KEYS];
        ck_assert_ptr_eq(gsp_map_get(&map, key, sizeof *key), present[*key] ? key : NULL);
        present[*key] = state >> 31;
        if (present[*key])
            ck_assert(gsp_map_put(&map, key, sizeof *key, key));
        else
            gsp_map_remove(&map, key, sizeof *key);
    }
    size_t position = 0, seen = 0;
    for (const unsigned *key; (key = gsp_map_next(&map, &position)); seen++)
        ck_assert(present[*key]);
    ck_assert_uint_eq(seen, map.count);
    gsp_map_free(&map);
}

static const gsp_narrow_format formats[] = {GSP_F16, GSP_BF16};

TEST_EACH(narrow_floats_round_trip_and_ties_go_to_even, formats) {
    gsp_narrow_format format = formats[row];
    for (uint16_t bits = 0; bits + 1U < gsp_narrow_infinity(format); bits++) {
        double value = gsp_narrow_to_double(format, bits);
        double tie = (value + gsp_narrow_to_double(format, bits + 1)) / 2;
        if (gsp_narrow_from_double(format, -value) != (bits | 0x8000) ||
            gsp_narrow_from_double(format, tie) != bits + bits % 2)
            ck_abort_msg("wrong at %#x", bits);
    }
    ck_assert(gsp_narrow_to_double(format, format == GSP_F16 ? 0x3c00 : 0x3f80) == 1);
    ck_assert_uint_eq(gsp_narrow_from_double(format, 1e300), gsp_narrow_infinity(format));
    ck_assert(isnan(gsp_narrow_to_double(format, gsp_narrow_from_double(format, NAN))));
}

TEST(only_mangled_names_are_demangled) {
    gsp_arena arena = {0};
    ck_assert_str_eq(gsp_demangle(&arena, "_ZN2ns1kEPf"), "ns::k(float*)");
    ck_assert_str_eq(gsp_demangle(&arena, "f"), "f");
    gsp_arena_free(&arena);
}
