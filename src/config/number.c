#include "config/number.h"

#include "base/narrow_float.h"
#include "base/neutral.h"
#include "base/options.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "CUDA hosts are little-endian");

static const struct type_facts {
    const char *name, *c_name;
    size_t size;
    int64_t lowest;
    uint64_t highest;
} types[] = {
    [GPUSPEC_VOID] = {"void", "void", 0, 0, 0},
    [GPUSPEC_BOOL] = {"bool", "bool", 1, 0, 1},
    [GPUSPEC_I8] = {"i8", "signed char", 1, INT8_MIN, INT8_MAX},
    [GPUSPEC_U8] = {"u8", "unsigned char", 1, 0, UINT8_MAX},
    [GPUSPEC_I16] = {"i16", "short", 2, INT16_MIN, INT16_MAX},
    [GPUSPEC_U16] = {"u16", "unsigned short", 2, 0, UINT16_MAX},
    [GPUSPEC_I32] = {"i32", "int", 4, INT32_MIN, INT32_MAX},
    [GPUSPEC_U32] = {"u32", "unsigned int", 4, 0, UINT32_MAX},
    [GPUSPEC_I64] = {"i64", "long long", 8, INT64_MIN, INT64_MAX},
    [GPUSPEC_U64] = {"u64", "unsigned long long", 8, 0, UINT64_MAX},
    [GPUSPEC_F16] = {"f16", "__half", 2, 0, 0},
    [GPUSPEC_BF16] = {"bf16", "__nv_bfloat16", 2, 0, 0},
    [GPUSPEC_F32] = {"f32", "float", 4, 0, 0},
    [GPUSPEC_F64] = {"f64", "double", 8, 0, 0},
    [GPUSPEC_STRUCT] = {"struct", NULL, 0, 0, 0},
    [GPUSPEC_STRING] = {"string", NULL, 0, 0, 0},
    [GPUSPEC_CHARS] = {"char array", NULL, 0, 0, 0},
};

static const struct type_facts *facts_of(gpuspec_type type) {
    return &types[(size_t)type < GSP_COUNT(types) ? type : GPUSPEC_VOID];
}

const char *gpuspec_type_name(gpuspec_type type) {
    return facts_of(type)->name;
}

size_t gpuspec_type_size(gpuspec_type type) {
    return facts_of(type)->size;
}

const char *gpuspec_type_c_name(gpuspec_type type) {
    return facts_of(type)->c_name;
}

gpuspec_type gpuspec_type_named(const char *name) {
    for (gpuspec_type type = GPUSPEC_BOOL; name && gsp_type_is_number(type); type++)
        if (gsp_equal(name, types[type].name))
            return type;
    return GPUSPEC_VOID;
}

/* A cast would change a signalling NaN, so NaNs move by their bits. */
typedef struct float_layout {
    unsigned fraction_bits, sign_bit;
} float_layout;

static float_layout layout_of(gpuspec_type type) {
    switch (type) {
    case GPUSPEC_F16: return (float_layout){GSP_F16, 15};
    case GPUSPEC_BF16: return (float_layout){GSP_BF16, 15};
    case GPUSPEC_F32: return (float_layout){23, 31};
    default: return (float_layout){52, 63};
    }
}

static uint64_t convert_nan(uint64_t bits, float_layout from, float_layout to) {
    uint64_t payload = bits << (64 - from.fraction_bits) >> (64 - to.fraction_bits);
    uint64_t one = UINT64_C(1) << to.fraction_bits, exponent = (UINT64_C(1) << to.sign_bit) - one;
    return bits >> from.sign_bit << to.sign_bit | exponent | (payload ? payload : one / 2);
}

static gsp_value load_float(gpuspec_type type, uint64_t bits) {
    gsp_value value = {.kind = GSP_FLOAT, .single = type != GPUSPEC_F64, .integer = (int64_t)bits};
    if (type == GPUSPEC_F32) {
        float single;
        memcpy(&single, &bits, sizeof single);
        value.real = single;
    } else if (type != GPUSPEC_F64) {
        value.real =
            gsp_narrow_to_double((gsp_narrow_format)layout_of(type).fraction_bits, (uint16_t)bits);
    }
    if (isnan(value.real))
        value.integer = (int64_t)convert_nan(bits, layout_of(type), layout_of(GPUSPEC_F64));
    return value;
}

gsp_value gsp_number_load(gpuspec_type type, const void *address) {
    uint64_t bits = 0;
    memcpy(&bits, address, types[type].size);
    if (gsp_type_is_float(type))
        return load_float(type, bits);
    if (type == GPUSPEC_BOOL)
        return (gsp_value){.kind = GSP_BOOLEAN, .integer = bits != 0};
    if (types[type].lowest < 0 && bits > types[type].highest)
        bits |= (uint64_t)types[type].lowest;
    bool huge = type == GPUSPEC_U64 && bits > INT64_MAX;
    return (gsp_value){.kind = huge ? GSP_UNSIGNED : GSP_INTEGER,
                       .is_unsigned = type == GPUSPEC_U32 || type == GPUSPEC_U64,
                       .is_long = types[type].size == sizeof(int64_t),
                       .integer = (int64_t)bits};
}

gpuspec_type gsp_number_type(const gsp_value *value) {
    if (value->kind == GSP_FLOAT)
        return value->single ? GPUSPEC_F32 : GPUSPEC_F64;
    if (value->is_unsigned)
        return value->is_long || (uint64_t)value->integer > UINT32_MAX ? GPUSPEC_U64 : GPUSPEC_U32;
    return value->is_long || value->integer != (int32_t)value->integer ? GPUSPEC_I64 : GPUSPEC_I32;
}

static bool integer_bits(const gsp_value *value, gpuspec_type type, uint64_t *bits) {
    bool negative = value->kind != GSP_UNSIGNED && value->integer < 0;
    *bits = (uint64_t)value->integer;
    if (value->kind == GSP_FLOAT) {
        double real = value->real;
        if (!(real == trunc(real) && real >= -0x1p63 && real < 0x1p64))
            return false;
        negative = real < 0;
        *bits = negative ? (uint64_t)(int64_t)real : (uint64_t)real;
    }
    return negative ? (int64_t)*bits >= types[type].lowest : *bits <= types[type].highest;
}

static bool float_bits(const gsp_value *value, gpuspec_type type, uint64_t *bits) {
    double real = value->kind == GSP_FLOAT      ? value->real
                  : value->kind == GSP_UNSIGNED ? (double)(uint64_t)value->integer
                                                : (double)value->integer;
    float single = (float)real;
    if (isnan(real))
        *bits = convert_nan((uint64_t)value->integer, layout_of(GPUSPEC_F64), layout_of(type));
    else if (type == GPUSPEC_F64)
        memcpy(bits, &real, sizeof real);
    else if (type == GPUSPEC_F32)
        memcpy(bits, &single, sizeof single);
    else
        *bits = gsp_narrow_from_double((gsp_narrow_format)layout_of(type).fraction_bits, real);
    return !isfinite(real) || isfinite(load_float(type, *bits).real);
}

bool gsp_number_store(const gsp_value *value, gpuspec_type type, void *address) {
    uint64_t bits = 0;
    if (gsp_value_has_items(value) || value->kind == GSP_TEXT || !gsp_type_is_number(type) ||
        !(gsp_type_is_float(type) ? float_bits : integer_bits)(value, type, &bits))
        return false;
    memcpy(address, &bits, types[type].size);
    return true;
}

void gsp_number_print(gsp_buffer *text, const gsp_value *value) {
    if (value->kind == GSP_FLOAT)
        gsp_buffer_printf(text, "%.15g", value->real);
    else if (value->kind == GSP_UNSIGNED)
        gsp_buffer_printf(text, "%" PRIu64, (uint64_t)value->integer);
    else
        gsp_buffer_printf(text, "%" PRId64, value->integer);
}

static gsp_parsed parse_integer(const char *text, gsp_value *value) {
    bool negative = *text == '-';
    const char *digits = text + (negative || *text == '+');
    char *end;
    errno = 0;
    uint64_t magnitude = strtoull(digits, &end, 0);
    size_t suffix_length = strspn(end, "uUlL");
    if (!gsp_is_digit(*digits) || suffix_length > 3 || end[suffix_length])
        return GSP_NO_NUMBER;
    if (errno || (negative && magnitude > (uint64_t)INT64_MIN))
        return GSP_OUT_OF_RANGE;
    uint64_t bits = negative ? 0 - magnitude : magnitude;
    *value = gsp_number_load(negative ? GPUSPEC_I64 : GPUSPEC_U64, &bits);
    /* As in C, hexadecimal and octal digits may fill an unsigned int. */
    bool is_decimal = *digits != '0' || end == digits + 1;
    value->is_long = strpbrk(end, "lL");
    value->is_unsigned = !negative && (strpbrk(end, "uU") || value->kind == GSP_UNSIGNED ||
                                       (!is_decimal && !value->is_long && magnitude >> 31 == 1));
    value->is_respelt = !is_decimal || *end || (digits > text && (!negative || !magnitude));
    return GSP_PARSED;
}

static gsp_parsed parse_float(const char *text, gsp_value *value) {
    char *end;
    errno = 0;
    *value = (gsp_value){.kind = GSP_FLOAT, .real = strtod(text, &end)};
    if (end == text || gsp_is_space(*text))
        return GSP_NO_NUMBER;
    if (gsp_equal(end, "f") || gsp_equal(end, "F"))
        *value = (gsp_value){
            .kind = GSP_FLOAT, .single = true, .is_respelt = true, .real = strtof(text, NULL)};
    else if (*end)
        return GSP_NO_NUMBER;
    return errno && isinf(value->real) ? GSP_OUT_OF_RANGE : GSP_PARSED;
}

gsp_parsed gsp_number_parse(const char *text, gsp_value *value) {
    gsp_neutral outer = gsp_neutral_enter();
    gsp_parsed parsed = parse_integer(text, value);
    if (parsed == GSP_NO_NUMBER)
        parsed = parse_float(text, value);
    gsp_neutral_leave(&outer);
    return parsed;
}

bool gpuspec_type_parse(gpuspec_type type, const char *text, void *value, gpuspec_error **err) {
    if (!GSP_GIVEN(text, err) || !GSP_GIVEN(value, err))
        return false;
    gsp_value number = {.kind = GSP_BOOLEAN, .integer = gsp_equal(text, "true")};
    gsp_parsed parsed =
        number.integer || gsp_equal(text, "false") ? GSP_PARSED : gsp_number_parse(text, &number);
    if (parsed == GSP_NO_NUMBER)
        return gsp_fail(err, GPUSPEC_ERROR_USAGE, "\"%s\" is not a number", text);
    /* "-0" is the integer 0, but as a float it has a sign. */
    if (parsed == GSP_PARSED && *text == '-' && number.integer == 0 && gsp_type_is_float(type))
        number = (gsp_value){.kind = GSP_FLOAT, .real = -0.0};
    return (parsed == GSP_PARSED && gsp_number_store(&number, type, value)) ||
           gsp_fail(err, GPUSPEC_ERROR_USAGE, "%s does not fit in %s", text,
                    gpuspec_type_name(type));
}
