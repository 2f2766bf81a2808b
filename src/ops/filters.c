/* stencil and rank: a window slides over an array. */
#include "ops/operation.h"

#include <stdlib.h>

/* What 65,535 of the shortest tiles cover; grid z takes the rest. */
enum { ROWS_PER_LAYER = 4 * 65535 };
/* The usual tile in 3D; other tiles are halves and doubles of it. */
enum {
    MARCH_WIDTH = 128,
    MARCH_HEIGHT = 32,
    MARCHING_BLOCKS_PER_SM = 2,
    MOST_ROUNDS = 8,
    EXTRA_PLANES = 6
};

/* The kernel takes it in 32 bits or in 64. */
#define INTEGER(value)                                                                             \
    { GPUSPEC_ARG_VALUE, GPUSPEC_I64, sizeof(int64_t), &(value) }

typedef struct extents {
    int64_t width, height, depth, out_pitch, in_pitch, out_plane, in_plane, slab;
} extents;

static int64_t extent_of(const gpuspec_array *array, int inner) {
    return inner < array->ndim ? array->shape[array->ndim - 1 - inner] : 1;
}

static bool has_packed_rows(const gpuspec_array *array, const char *role, gpuspec_error **err) {
    return extent_of(array, 0) <= 1 || gsp_broadcast_stride(array, 0) == 1 ||
           gsp_op_refuse(err, "a filter needs the elements of each row of its %s side by side",
                         role);
}

static bool plan_filter(const gpuspec_array *in, gpuspec_array *result, gpuspec_error **err) {
    *result = (gpuspec_array){.type = in->type, .ndim = in->ndim};
    memcpy(result->shape, in->shape, sizeof result->shape);
    return has_packed_rows(in, "input", err);
}

/* Otherwise places in a plane, and twice any extent, fit in 32 bits. */
static bool is_vast(const gsp_op_call *call) {
    const gpuspec_array *in = call->inputs;
    int64_t pitch = gsp_greatest(llabs(gsp_broadcast_stride(in, 1)),
                                 llabs(gsp_broadcast_stride(call->outputs, 1)));
    return gsp_greatest(extent_of(in, 1) * gsp_greatest(pitch, 1) + extent_of(in, 0),
                        extent_of(in, 2)) >= 1 << 29;
}

static bool measure(const gsp_op_call *call, extents *it, gpuspec_size *size, gpuspec_error **err) {
    const gpuspec_array *out = call->outputs, *in = call->inputs;
    *it = (extents){extent_of(in, 0),
                    extent_of(in, 1),
                    extent_of(in, 2),
                    gsp_broadcast_stride(out, 1),
                    gsp_broadcast_stride(in, 1),
                    gsp_broadcast_stride(out, 2),
                    gsp_broadcast_stride(in, 2),
                    1};
    int64_t layers = it->height / ROWS_PER_LAYER + 1;
    *size = (gpuspec_size)GPUSPEC_SIZE(it->width, gsp_divide_up(it->height, layers), layers);
    return has_packed_rows(out, "output", err) && gsp_arrays_check_apart(out, in, false, err);
}

/* A table for the public struct serves a key that starts with it. */
typedef struct stencil_key {
    gpuspec_stencil_config options;
    gpuspec_type dtype;
    int dimensions;
    bool is_vast;
} stencil_key;

static const gpuspec_field stencil_fields[] = {
    GPUSPEC_SHAPED(gpuspec_stencil_config, weights, shape, ndim),
    GPUSPEC_ENUM(gpuspec_stencil_config, border, gsp_border_names),
    GPUSPEC_FIELD(gpuspec_stencil_config, cval),
    GPUSPEC_ENUM(stencil_key, dtype, gsp_type_names),
    GPUSPEC_FIELD(stencil_key, dimensions),
    GPUSPEC_FIELD(stencil_key, is_vast),
    GPUSPEC_END};
static const gpuspec_program_options stencil_program =
    GSP_SHIPPED("stencil.cu.tpl", stencil_fields);

static bool read_stencil(const gsp_op_call *call, void *config, gpuspec_error **err) {
    ((gpuspec_stencil_config *)config)->ndim =
        1; /* an empty list, which the weights by name replace */
    return gsp_op_require(call, "weights", err);
}

static bool plan_stencil(const gsp_op_call *call, gpuspec_array *result, gpuspec_error **err) {
    static const gpuspec_type types[] = {GPUSPEC_U8,  GPUSPEC_U16, GPUSPEC_F16,
                                         GPUSPEC_F32, GPUSPEC_F64, GPUSPEC_VOID};
    return gsp_array_check_type(call->inputs, "stencil", types, err) &&
           plan_filter(call->inputs, result, err);
}

/* A block marches through one slab of a 3D array. This many slabs fill whole rounds of blocks best,
 * given that each also reads some planes of its neighbours. */
static int64_t count_slabs(const extents *it, int sm_count) {
    int64_t tiles = gsp_divide_up(it->width, MARCH_WIDTH) * gsp_divide_up(it->height, MARCH_HEIGHT),
            at_once = MARCHING_BLOCKS_PER_SM * (int64_t)sm_count, best = 1, least_cost = INT64_MAX;
    for (int64_t rounds = 1; tiles && rounds <= MOST_ROUNDS; rounds++) {
        int64_t slabs = gsp_greatest(gsp_least(rounds * at_once / tiles, it->depth), 1),
                cost = gsp_divide_up(slabs * tiles, at_once) *
                       (gsp_divide_up(it->depth, slabs) + EXTRA_PLANES);
        if (cost < least_cost) {
            least_cost = cost;
            best = slabs;
        }
    }
    return best;
}

static bool cut_into_slabs(const gsp_op_call *call, extents *it, gpuspec_size *size,
                           gpuspec_error **err) {
    const gpuspec_device_info *device = gpuspec_context_device(call->context, err);
    if (!device)
        return false;
    it->slab = gsp_greatest(gsp_divide_up(it->depth, count_slabs(it, device->sm_count)), 1);
    size->extent[2] *= gsp_divide_up(it->depth, it->slab);
    return true;
}

static bool run_stencil(const gsp_op_call *call, gpuspec_error **err) {
    stencil_key key = {*(const gpuspec_stencil_config *)call->config, call->inputs->type,
                       call->inputs->ndim, is_vast(call)};
    extents it;
    const gpuspec_arg args[] = {GSP_ARG(call->outputs->data),
                                GSP_ARG(call->inputs->data),
                                INTEGER(it.width),
                                INTEGER(it.height),
                                INTEGER(it.depth),
                                INTEGER(it.out_pitch),
                                INTEGER(it.in_pitch),
                                INTEGER(it.out_plane),
                                INTEGER(it.in_plane),
                                INTEGER(it.slab)};
    gsp_op_launch launch = {&stencil_program, &key, .first_derived = 3, GSP_ARGS(args),
                            .is_main = true};
    return measure(call, &it, &launch.size, err) &&
           (key.dimensions != 3 || cut_into_slabs(call, &it, &launch.size, err)) &&
           gsp_op_run(call, &launch, err);
}

const gsp_operation gsp_stencil_operation = {"stencil",
                                             sizeof(gpuspec_stencil_config),
                                             1,
                                             1,
                                             .read = read_stencil,
                                             .plan = plan_stencil,
                                             .run = run_stencil};

bool gpuspec_stencil(gpuspec_context *context, const gpuspec_stencil_config *config,
                     const gpuspec_array *out, const gpuspec_array *in, gpuspec_stream stream,
                     gpuspec_error **err) {
    return gsp_op_perform(&gsp_stencil_operation, GSP_TYPED_CALL(out, 1, in, 1), err);
}

typedef struct rank_key {
    gpuspec_rank_config options;
    gpuspec_type dtype;
    bool is_vast;
} rank_key;

static const gpuspec_enumerator rank_names[] = {{"median", GPUSPEC_MEDIAN},
                                                {"min", GPUSPEC_LEAST},
                                                {"max", GPUSPEC_GREATEST},
                                                {"kth", GPUSPEC_KTH},
                                                {NULL, 0}};
static const gpuspec_field rank_fields[] = {
    GPUSPEC_FIXED_ARRAY(gpuspec_rank_config, size),
    GPUSPEC_ENUM(gpuspec_rank_config, rank, rank_names),
    GPUSPEC_FIELD(gpuspec_rank_config, k),
    GPUSPEC_ENUM(gpuspec_rank_config, border, gsp_border_names),
    GPUSPEC_FIELD(gpuspec_rank_config, cval),
    GPUSPEC_ENUM(rank_key, dtype, gsp_type_names),
    GPUSPEC_FIELD(rank_key, is_vast),
    GPUSPEC_END};
static const gpuspec_program_options rank_program = GSP_SHIPPED("rank.cu.tpl", rank_fields);

static bool read_rank(const gsp_op_call *call, void *config, gpuspec_error **err) {
    (void)config;
    return !gpuspec_config_count(call->values, "k") || gsp_op_require(call, "rank", err);
}

static bool plan_rank(const gsp_op_call *call, gpuspec_array *result, gpuspec_error **err) {
    static const gpuspec_type types[] = {GPUSPEC_U8,  GPUSPEC_U16, GPUSPEC_I16,
                                         GPUSPEC_F32, GPUSPEC_F64, GPUSPEC_VOID};
    return (call->inputs->ndim == 2 ||
            gsp_op_refuse(err, "rank takes a 2D array, not a %dD one", call->inputs->ndim)) &&
           gsp_array_check_type(call->inputs, "rank", types, err) &&
           plan_filter(call->inputs, result, err);
}

static bool run_rank(const gsp_op_call *call, gpuspec_error **err) {
    rank_key key = {*(const gpuspec_rank_config *)call->config, call->inputs->type, is_vast(call)};
    extents it;
    const gpuspec_arg args[] = {
        GSP_ARG(call->outputs->data), GSP_ARG(call->inputs->data), INTEGER(it.width),
        INTEGER(it.height),           INTEGER(it.out_pitch),       INTEGER(it.in_pitch)};
    gsp_op_launch launch = {&rank_program, &key, .first_derived = 5, GSP_ARGS(args),
                            .is_main = true};
    return measure(call, &it, &launch.size, err) && gsp_op_run(call, &launch, err);
}

const gsp_operation gsp_rank_operation = {
    "rank",         sizeof(gpuspec_rank_config), 1, 1, .read = read_rank, .plan = plan_rank,
    .run = run_rank};

bool gpuspec_rank(gpuspec_context *context, const gpuspec_rank_config *config,
                  const gpuspec_array *out, const gpuspec_array *in, gpuspec_stream stream,
                  gpuspec_error **err) {
    return gsp_op_perform(&gsp_rank_operation, GSP_TYPED_CALL(out, 1, in, 1), err);
}
