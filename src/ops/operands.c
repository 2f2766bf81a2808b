#include "ops/operands.h"

static const gpuspec_enumerator access_names[] = {{"vector", GSP_VECTOR},
                                                  {"strided", GSP_STRIDED},
                                                  {"same", GSP_SAME},
                                                  {"value", GSP_VALUE},
                                                  {NULL, 0}};

const gpuspec_field gsp_operand_fields[] = {GPUSPEC_ENUM(gsp_operand, type, gsp_type_names),
                                            GPUSPEC_ENUM(gsp_operand, access, access_names),
                                            GPUSPEC_END};

void *gsp_operand_word(const gpuspec_array *array) {
    void *word = array->by_value ? NULL : array->data;
    if (array->by_value)
        memcpy(&word, array->data, gpuspec_type_size(array->type));
    return word;
}

static bool has_multiples(const gsp_axes *axes, int first, int index, int vector) {
    for (int axis = first; axes && axis < axes->count; axis++)
        if (axes->at[axis].stride[index] % vector)
            return false;
    return true;
}

gsp_operand gsp_operand_of(const gpuspec_array *array, int index, const gsp_axes *along,
                           const gsp_axes *others, int vector) {
    int64_t stride = along->at[0].stride[index];
    bool is_vector =
        vector == 1 ||
        (stride == 1 &&
         (uintptr_t)array->data % (uintptr_t)(vector * gsp_element_size(array)) == 0 &&
         has_multiples(along, 1, index, vector) && has_multiples(others, 0, index, vector));
    return (gsp_operand){array->type, array->by_value ? GSP_VALUE
                                      : is_vector     ? GSP_VECTOR
                                      : stride        ? GSP_STRIDED
                                                      : GSP_SAME};
}

int gsp_vector_length(const gpuspec_array *arrays, size_t count, int at_most) {
    for (size_t i = 0; i < count; i++)
        if (!arrays[i].by_value)
            at_most = (int)gsp_least(at_most, GSP_VECTOR_BYTES / gsp_element_size(&arrays[i]));
    return at_most;
}

bool gsp_type_is_whole(gpuspec_type type) {
    return type <= GPUSPEC_U64;
}

/* Each signed type comes just before its unsigned twin. */
static bool is_signed(gpuspec_type type) {
    return type >= GPUSPEC_I8 && type <= GPUSPEC_U64 && (type - GPUSPEC_I8) % 2 == 0;
}

static gpuspec_type promote(gpuspec_type a, gpuspec_type b) {
    gpuspec_type low = a < b ? a : b, high = a < b ? b : a;
    size_t low_size = gpuspec_type_size(low);
    if (low <= GPUSPEC_BOOL || low == high)
        return high;
    if (gsp_type_is_whole(high))
        return !is_signed(low) || is_signed(high) ? high
               : high == GPUSPEC_U64              ? GPUSPEC_F64
                                                  : high + 1;
    return gpuspec_type_size(high) > low_size ? high : low_size == 2 ? GPUSPEC_F32 : GPUSPEC_F64;
}

static int kind_of(gpuspec_type type) {
    return (type > GPUSPEC_VOID) + (type > GPUSPEC_BOOL) + !gsp_type_is_whole(type);
}

gpuspec_type gsp_common_type(const gpuspec_array *arrays, size_t count) {
    gpuspec_type types[2] = {GPUSPEC_VOID, GPUSPEC_VOID};
    for (size_t i = 0; i < count; i++)
        types[arrays[i].by_value] = promote(types[arrays[i].by_value], arrays[i].type);
    return kind_of(types[1]) > kind_of(types[0]) ? promote(types[0], types[1]) : types[0];
}

gpuspec_type gsp_accumulator_type(const char *op, gpuspec_type type) {
    if (!gsp_type_is_whole(type) || (op && strcmp(op, "sum") != 0 && strcmp(op, "prod") != 0))
        return type;
    return is_signed(type) || type == GPUSPEC_BOOL ? GPUSPEC_I64 : GPUSPEC_U64;
}

gpuspec_type gsp_computed_type(gpuspec_type type) {
    return type == GPUSPEC_F16 || type == GPUSPEC_BF16 ? GPUSPEC_F32 : type;
}
