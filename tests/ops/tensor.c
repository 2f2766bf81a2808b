#include "base/arena.h"
#include "config/number.h"

#include "ops/tensor.h"

enum { GUARD = 64, POISON = 0xff };

static uint64_t state;
static gsp_arena memory;

void seed_random(int seed) {
    const char *offset = getenv("TEST_SEED");
    state =
        (uint64_t)(seed + (offset ? 1000 * strtol(offset, NULL, 10) : 0)) * 0x9e3779b97f4a7c15U + 1;
}

static uint64_t random_bits(void) {
    state = state * 6364136223846793005U + 1442695040888963407U;
    return state ^ state >> 32;
}

int random_below(int limit) {
    return (int)((random_bits() >> 32) % (uint64_t)limit);
}

double random_signed(void) {
    return (double)(random_bits() >> 40) * 0x1p-23 - 1;
}

shape random_shape(int most_axes, int most_elements) {
    static const int extents[] = {1, 2, 3, 4, 5, 8, 16, 17, 32, 33, 64, 100, 131, 256, 1000, 4099};
    shape it = {.ndim = 1 + random_below(most_axes)};
    for (int i = 0, first = random_below(it.ndim), room = most_elements; i < it.ndim; i++) {
        int extent = RANDOM_OF(extents);
        while (extent > room || (extent > 2 && extent << (it.ndim - 1 - i) > room))
            extent = RANDOM_OF(extents);
        it.extent[(first + i) % it.ndim] = extent;
        room /= extent;
    }
    return it;
}

gpuspec_type random_type(void) {
    return (gpuspec_type)(GPUSPEC_BOOL + random_below(GPUSPEC_F64));
}

bool is_float(gpuspec_type type) {
    return gsp_type_is_float(type);
}

real epsilon_of(gpuspec_type type) {
    return type == GPUSPEC_F64    ? 0x1p-52
           : type == GPUSPEC_F32  ? 0x1p-23
           : type == GPUSPEC_F16  ? 0x1p-10
           : type == GPUSPEC_BF16 ? 0x1p-7
                                  : 0;
}

tensor poisoned(gpuspec_type type, shape extents, layout how) {
    tensor it = {.array = {.type = type, .ndim = extents.ndim}, .count = 1};
    int64_t size = (int64_t)gpuspec_type_size(type), span = how == GAPPED ? 2 : 1,
            first = GUARD + (how == UNALIGNED ? 1 : 0);
    for (int inner = 0; inner < extents.ndim; inner++) {
        int axis = how == FORTRAN ? inner : extents.ndim - 1 - inner;
        int64_t extent = it.array.shape[axis] = extents.extent[axis];
        it.array.strides[axis] = how == BACKWARDS ? -span : span;
        first += how == BACKWARDS && extent ? (extent - 1) * span : 0;
        span *= extent ? extent : 1;
        span = how == PITCHED && inner == 0 ? span / 16 * 16 + 16 : span;
        it.count *= extent;
    }
    it.bytes = (size_t)((span + 2 * (int64_t)GUARD + 1) * size);
    it.host = memset(gsp_arena_alloc(&memory, it.bytes, 1), POISON, it.bytes);
    it.device = gpuspec_upload(context(), it.host, it.bytes, &err);
    it.array.data = it.device + first * size;
    ASSERT_OK(err);
    return it;
}

tensor randomised(gpuspec_type type, shape extents, layout how, int span) {
    tensor it = poisoned(type, extents, how);
    for (int64_t i = 0; i < it.count; i++)
        if (span || type == GPUSPEC_BOOL || is_float(type))
            set_value(&it, i,
                      type == GPUSPEC_BOOL ? random_below(2)
                      : span               ? random_below(span)
                                           : random_signed());
        else
            memcpy(address_at(&it, i), &(uint64_t){random_bits()}, gpuspec_type_size(type));
    upload(&it);
    return it;
}

void upload(const tensor *it) {
    gpuspec_copy(context(), it->device, it->host, it->bytes, &err);
}

void download(tensor *it) {
    gpuspec_copy(context(), it->host, it->device, it->bytes, &err);
    ASSERT_OK(err);
    ck_assert_str_eq(logged, "");
    tensor rest = *it;
    rest.host = gsp_arena_copy(&memory, it->host, it->bytes);
    for (int64_t i = 0; i < it->count; i++)
        memset(address_at(&rest, i), POISON, gpuspec_type_size(it->array.type));
    for (size_t i = 0; i < it->bytes; i++)
        if ((unsigned char)rest.host[i] != POISON)
            ck_abort_msg("byte %zu, which belongs to no element, was written", i);
}

char *address_at(const tensor *it, int64_t index) {
    int64_t offset = 0;
    for (int axis = it->array.ndim - 1; axis >= 0; index /= it->array.shape[axis--])
        offset += index % it->array.shape[axis] * it->array.strides[axis];
    return it->host + ((char *)it->array.data - it->device) +
           offset * (int64_t)gpuspec_type_size(it->array.type);
}

real value_at(const tensor *it, int64_t index) {
    gsp_value value = gsp_number_load(it->array.type, address_at(it, index));
    return value.kind == GSP_FLOAT      ? (real)value.real
           : value.kind == GSP_UNSIGNED ? (real)(uint64_t)value.integer
                                        : (real)value.integer;
}

void set_value(tensor *it, int64_t index, real value) {
    if (!gsp_number_store(&(gsp_value){.kind = GSP_FLOAT, .real = (double)value}, it->array.type,
                          address_at(it, index)))
        ck_abort_msg("%Lg does not fit", value);
}

int64_t broadcast_index(const tensor *part, const tensor *whole, int64_t index) {
    int64_t own = 0, step = 1;
    for (int inner = 1; inner <= part->array.ndim; inner++) {
        int64_t extent = part->array.shape[part->array.ndim - inner],
                whole_extent = whole->array.shape[whole->array.ndim - inner];
        own += index % whole_extent % extent * step;
        index /= whole_extent;
        step *= extent;
    }
    return own;
}

void expect_at(const tensor *it, int64_t index, real expected, real tolerance) {
    real found = value_at(it, index);
    const int64_t *extent = it->array.shape;
    if (!(found == expected || fabsl(found - expected) <= tolerance ||
          (isnan(found) && isnan(expected))))
        ck_abort_msg("element %lld of %s %lldx%lldx%lld, strides %lld %lld, is %.17Lg, not %.17Lg",
                     (long long)index, gpuspec_type_name(it->array.type), (long long)extent[0],
                     (long long)extent[1], (long long)extent[2], (long long)it->array.strides[0],
                     (long long)it->array.strides[1], found, expected);
}

int compare_reals(const void *a, const void *b) {
    real x = *(const real *)a, y = *(const real *)b;
    return isnan(x) || isnan(y) ? !!isnan(x) - !!isnan(y) : (x > y) - (x < y);
}

void need_gibibytes(size_t count) {
    need_gpu();
    if (gpuspec_context_device(context(), &err)->memory_bytes >> 30 < count)
        SKIP("the GPU has too little memory");
}
