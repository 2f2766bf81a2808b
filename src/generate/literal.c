#include "generate/literal.h"

#include "config/number.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static void append_c_integer(gsp_buffer *text, gpuspec_type type, const gsp_value *value) {
    const char *suffix = type == GPUSPEC_U32   ? "U"
                         : type == GPUSPEC_I64 ? "LL"
                         : type == GPUSPEC_U64 ? "ULL"
                                               : "";
    int64_t number = value->integer;
    if (type == GPUSPEC_BOOL)
        gsp_buffer_puts(text, number ? "true" : "false");
    else if (gpuspec_type_size(type) < sizeof(int))
        gsp_buffer_printf(text, "((%s)%" PRId64 ")", gpuspec_type_c_name(type), number);
    else if (number >= 0 || type == GPUSPEC_U64)
        gsp_buffer_printf(text, "%" PRIu64 "%s", (uint64_t)number, suffix);
    else if (number ==
             (type == GPUSPEC_I32 ? INT32_MIN : INT64_MIN)) /* its magnitude is too large */
        gsp_buffer_printf(text, "(%" PRId64 "%s - 1)", number + 1, suffix);
    else
        gsp_buffer_printf(text, "(%" PRId64 "%s)", number, suffix);
}

/* A compiler may round a float's digits once or twice; both must give the value. */
static bool reads_back(const char *digits, double real, bool single) {
    double wide = strtod(digits, NULL);
    return single ? strtof(digits, NULL) == real && (float)wide == real : wide == real;
}

static void append_c_decimal(gsp_buffer *text, double real, bool single) {
    char digits[32];
    for (int precision = single ? FLT_DIG : DBL_DIG; precision <= DBL_DECIMAL_DIG; precision++) {
        snprintf(digits, sizeof digits, "%.*g", precision, real);
        if (reads_back(digits, real, single))
            break;
    }
    gsp_buffer_printf(text, signbit(real) ? "(%s%s%s)" : "%s%s%s", digits,
                      strpbrk(digits, ".e") ? "" : ".0", single ? "f" : "");
}

static void append_c_float(gsp_buffer *text, gpuspec_type type, double real, uint64_t bits) {
    if (type == GPUSPEC_F16 || type == GPUSPEC_BF16)
        gsp_buffer_printf(text, "__ushort_as_%s(%#" PRIx64 ")",
                          type == GPUSPEC_F16 ? "half" : "bfloat16", bits);
    else if (isfinite(real))
        append_c_decimal(text, real, type == GPUSPEC_F32);
    else
        gsp_buffer_printf(text, "__builtin_bit_cast(%s, %#" PRIx64 "%s)", gpuspec_type_c_name(type),
                          bits, type == GPUSPEC_F32 ? "U" : "ULL");
}

static void append_ptx_number(gsp_buffer *text, gpuspec_type type, const gsp_value *value,
                              uint64_t bits) {
    const char *prefix = type == GPUSPEC_F32 ? "0f" : type == GPUSPEC_F64 ? "0d" : "0x";
    if (gsp_type_is_float(type) || value->kind == GSP_UNSIGNED || value->integer == INT64_MIN)
        gsp_buffer_printf(text, "%s%0*" PRIX64, prefix, 2 * (int)gpuspec_type_size(type), bits);
    else
        gsp_number_print(text, value);
}

void gsp_append_literal(gsp_buffer *text, gsp_language language, gpuspec_type type,
                        const void *address) {
    gsp_value value = gsp_number_load(type, address);
    uint64_t bits = 0;
    memcpy(&bits, address, gpuspec_type_size(type));
    if (language == GSP_PTX)
        append_ptx_number(text, type, &value, bits);
    else if (gsp_type_is_float(type))
        append_c_float(text, type, value.real, bits);
    else
        append_c_integer(text, type, &value);
}

void gsp_append_string_literal(gsp_buffer *text, const char *string, size_t size) {
    gsp_buffer_putc(text, '"');
    for (size_t i = 0; i < size; i++) {
        unsigned char c = (unsigned char)string[i];
        if (c < ' ' || c > '~' || strchr("\"\\?*", c))
            gsp_buffer_printf(text, "\\%03o", c);
        else
            gsp_buffer_putc(text, (char)c);
    }
    gsp_buffer_putc(text, '"');
}
