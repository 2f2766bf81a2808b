#include "config/fields.h"
#include "support/library.h"

typedef enum mode { SLOW = 1, FAST = 4 } mode;
static const gpuspec_enumerator modes[] = {{"slow", SLOW}, {"fast", FAST}, {NULL, 0}};

struct point {
    char flag;
    double x;
};
static const gpuspec_field point_fields[] = {GPUSPEC_FIELD(struct point, flag),
                                             GPUSPEC_FIELD(struct point, x), GPUSPEC_END};

struct everything {
    bool on;
    uint64_t huge;
    int16_t small;
    float ratio;
    mode speed;
    const char *label, *absent;
    char word[4];
    struct point origin, corners[3];
    unsigned char corner_count;
    int fixed[2], grid[2][3];
    size_t tap_count;
    float taps[8];
    const double *cells;
    int shape[3], ndim;
    const char *names[2];
};
static const gpuspec_field fields[] = {
    GPUSPEC_FIELD(struct everything, on),
    GPUSPEC_FIELD(struct everything, huge),
    GPUSPEC_FIELD(struct everything, small),
    GPUSPEC_FIELD(struct everything, ratio),
    GPUSPEC_ENUM(struct everything, speed, modes),
    GPUSPEC_FIELD(struct everything, label),
    GPUSPEC_FIELD(struct everything, absent),
    GPUSPEC_FIELD(struct everything, word),
    GPUSPEC_NESTED(struct everything, origin, point_fields),
    GPUSPEC_NESTED_ARRAY(struct everything, corners, corner_count, point_fields),
    GPUSPEC_FIXED_ARRAY(struct everything, fixed),
    GPUSPEC_MATRIX(struct everything, grid),
    GPUSPEC_ARRAY(struct everything, taps, tap_count),
    GPUSPEC_SHAPED(struct everything, cells, shape, ndim),
    GPUSPEC_FIXED_ARRAY(struct everything, names),
    GPUSPEC_END,
};

/* Member by member, so that padding and unused elements keep the garbage. */
static void fill(struct everything *all, int garbage) {
    static const double cells[] = {1, 2};
    memset(all, garbage, sizeof *all);
    all->on = true, all->huge = UINT64_MAX, all->small = -3, all->ratio = 0.5F, all->speed = FAST;
    all->label = "hi", all->absent = NULL, all->names[0] = "a", all->names[1] = "";
    memcpy(all->word, "ab", 3);
    all->origin.flag = 1, all->origin.x = 2;
    all->corner_count = 1, all->corners[0].flag = 3, all->corners[0].x = 4;
    memcpy(all->fixed, (int[]){5, 6}, sizeof all->fixed);
    memcpy(all->grid, (int[]){1, 2, 3, 4, 5, 6}, sizeof all->grid);
    all->tap_count = 1, all->taps[0] = 7;
    all->cells = cells, all->ndim = 2, all->shape[0] = 2, all->shape[1] = 1;
}

static const char *key_of(const struct everything *all, char bytes[512]) {
    gsp_key key = {.bytes = memset(bytes, 0, 512), .capacity = 512};
    ck_assert(gsp_fields_append_key(&key, fields, all));
    return bytes;
}

TEST(every_kind_of_field_is_read) {
    struct everything all;
    fill(&all, 0x5a);
    gpuspec_config *config = gpuspec_config_new(&err);
    gpuspec_config_add_struct(config, fields, &all, &err);
    char *json = gpuspec_config_to_json(config, &err);
    ASSERT_OK(err);
    ck_assert_str_eq(json, "{\"cells\":[[1.0],[2.0]],\"corners\":[{\"flag\":3,\"x\":4.0}],"
                           "\"fixed\":[5,6],\"grid\":[[1,2,3],[4,5,6]],"
                           "\"huge\":{\"$number\":\"18446744073709551615\"},\"label\":\"hi\","
                           "\"names\":[\"a\",\"\"],\"on\":true,"
                           "\"origin\":{\"flag\":1,\"x\":2.0},\"ratio\":0.5,\"small\":-3,\"speed\":"
                           "\"fast\",\"taps\":[7.0],\"word\":\"ab\"}");
    free(json);
    gpuspec_config_free(config);
}

TEST(key_ignores_padding_and_sees_every_value) {
    struct everything base, other;
    char base_key[512], other_key[512];
    fill(&base, 0);
    fill(&other, 0xee);
    ck_assert_mem_eq(key_of(&base, base_key), key_of(&other, other_key), 512);
    for (int change = 0; change < 8; change++) {
        fill(&other, 0);
        switch (change) {
        case 0: other.absent = ""; break;
        case 1: other.label = "ho"; break;
        case 2: other.word[2] = 'c'; break;
        case 3: other.corners[0].x = -4; break;
        case 4: other.tap_count = 2; break;
        case 5: other.shape[0] = 1, other.shape[1] = 2; break;
        case 6: other.ndim = 1; break;
        default: other.names[0] = "", other.names[1] = "a"; break;
        }
        ck_assert_msg(memcmp(base_key, key_of(&other, other_key), 512) != 0, "change %d", change);
    }
}

TEST(unreadable_structs_are_refused_by_name) {
    struct everything all;
    gpuspec_program *program = PROGRAM(.source = STORES("1"), .fields = fields);
    fill(&all, 0);
    all.tap_count = 9;
    gpuspec_kernel_get(program, NULL, &all, &err);
    ASSERT_ERROR(err, GPUSPEC_ERROR_CONFIG, "taps has 9 elements, but room for 0 to 8");
    fill(&all, 0);
    all.speed = 2;
    gpuspec_kernel_get(program, NULL, &all, &err);
    ASSERT_ERROR(err, GPUSPEC_ERROR_CONFIG, "speed is 2, which is none of its named values");
    fill(&all, 0);
    all.cells = NULL;
    gpuspec_kernel_get(program, NULL, &all, &err);
    ASSERT_ERROR(err, GPUSPEC_ERROR_CONFIG, "cells is NULL");
    gpuspec_kernel_get(PROGRAM(.source = STORES("1")), NULL, &all, &err);
    ASSERT_ERROR(err, GPUSPEC_ERROR_USAGE, "no field table");
}

static const struct {
    gpuspec_field table[3];
    const char *message;
} wrong_tables[] = {
    {{GPUSPEC_FIELD(struct everything, taps), GPUSPEC_END}, "field taps is no number or string"},
    {{GPUSPEC_ARRAY(struct everything, taps, ratio), GPUSPEC_END}, "count that is not an integer"},
    {{GPUSPEC_ENUM(struct everything, ratio, modes), GPUSPEC_END},
     "has names but is not an integer"},
    {{GPUSPEC_FIELD(struct everything, origin.x), GPUSPEC_END}, "use GPUSPEC_NESTED"},
    {{GPUSPEC_FIELD(struct everything, on), GPUSPEC_FIELD(struct everything, on), GPUSPEC_END},
     "listed twice"},
};

TEST_EACH(wrong_field_table_is_refused, wrong_tables) {
    PROGRAM(.source = "", .fields = wrong_tables[row].table);
    ASSERT_ERROR(err, GPUSPEC_ERROR_USAGE, wrong_tables[row].message);
}

TEST(option_structs_may_be_older_but_not_newer) {
    struct {
        gpuspec_program_options known;
        int64_t newer;
    } options = {{.struct_size = offsetof(gpuspec_program_options, shipped),
                  .source = "",
                  .shipped = "unread"},
                 0};
    ck_assert_ptr_nonnull(gpuspec_program_new(context(), &options.known, &err));
    options.known = (gpuspec_program_options){.struct_size = sizeof options, .source = ""};
    ck_assert_ptr_nonnull(gpuspec_program_new(context(), &options.known, &err));
    options.newer = 1;
    gpuspec_program_new(context(), &options.known, &err);
    ASSERT_ERROR(err, GPUSPEC_ERROR_UNSUPPORTED, "newer than libgpuspec");
    options.known.struct_size = 0;
    gpuspec_program_new(context(), &options.known, &err);
    ASSERT_ERROR(err, GPUSPEC_ERROR_USAGE, "set struct_size");
}
