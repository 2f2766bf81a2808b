/* Constant expressions have C's operators, over 64-bit integers and doubles. */
#include "base/c_locale.h"
#include "base/narrow_float.h"
#include "ptx/grammar.h"

#include <fenv.h>
#include <limits.h>
#include <stdlib.h>

static gsp_ptx_constant from_double(double value) {
    gsp_ptx_constant constant = {GSP_PTX_F64, 0};
    memcpy(&constant.bits, &value, sizeof value);
    return constant;
}

static gsp_ptx_constant from_truth(bool value) {
    return (gsp_ptx_constant){GSP_PTX_S64, value};
}

static double to_double(gsp_ptx_constant constant) {
    union {
        uint64_t bits;
        uint32_t low_bits;
        double wide;
        float narrow;
    } value = {constant.bits};
    switch (constant.kind) {
    case GSP_PTX_S64: return (double)(int64_t)constant.bits;
    case GSP_PTX_U64: return (double)constant.bits;
    case GSP_PTX_F32: value.low_bits = (uint32_t)constant.bits; return value.narrow;
    default: return value.wide;
    }
}

uint64_t gsp_ptx_constant_bits(gsp_ptx_constant constant, gsp_ptx_class kind, unsigned size) {
    bool is_exact = constant.kind == (size == 4 ? GSP_PTX_F32 : GSP_PTX_F64) && size >= 4;
    if (is_exact || (gsp_ptx_is_integer(constant) && kind != GSP_PTX_FLOAT))
        return constant.bits;
    double value = to_double(constant);
    if (size < 4)
        return gsp_narrow_from_double(GSP_F16, value);
    if (size > 4)
        return from_double(value).bits;
    float narrow = (float)value;
    uint32_t bits;
    memcpy(&bits, &narrow, sizeof bits);
    return bits;
}

static bool read_digits(const char *at, const char *end, unsigned base, uint64_t *value) {
    *value = 0;
    bool any = at < end;
    for (; at < end; at++) {
        unsigned digit = (unsigned)(gsp_is_digit(*at) ? *at - '0' : (*at | ' ') - 'a' + 10);
        if (digit >= base || __builtin_mul_overflow(*value, base, value) ||
            __builtin_add_overflow(*value, digit, value))
            return false;
    }
    return any;
}

static bool read_decimal_float(gsp_lexer *lexer, gsp_ptx_constant *constant) {
    const char *text = gsp_lexer_copy(lexer, lexer->token.text, lexer->token.length);
    char *rest;
    locale_t locale = gsp_c_locale_enter();
    fenv_t environment;
    feholdexcept(&environment);
    (void)fesetround(FE_TONEAREST);
    *constant = from_double(strtod(text, &rest));
    fesetenv(&environment);
    gsp_c_locale_leave(locale);
    return !*rest && strpbrk(text, ".eE");
}

static bool read_number(gsp_lexer *lexer, gsp_ptx_constant *constant) {
    const char *text = lexer->token.text, *end = text + lexer->token.length;
    int prefix = end - text > 1 && text[0] == '0' ? text[1] | ' ' : 0;
    if (prefix == 'f' || prefix == 'd') {
        constant->kind = prefix == 'f' ? GSP_PTX_F32 : GSP_PTX_F64;
        return end - text == (prefix == 'f' ? 10 : 18) &&
               read_digits(text + 2, end, 16, &constant->bits);
    }
    bool is_unsigned = end[-1] == 'U', is_prefixed = prefix == 'x' || prefix == 'b';
    unsigned base = prefix == 'x' ? 16 : prefix == 'b' ? 2 : prefix ? 8 : 10;
    if (!read_digits(text + (is_prefixed ? 2 : 0), end - is_unsigned, base, &constant->bits))
        return !is_prefixed && read_decimal_float(lexer, constant);
    constant->kind = is_unsigned || constant->bits > INT64_MAX ? GSP_PTX_U64 : GSP_PTX_S64;
    return true;
}

gsp_ptx_constant gsp_ptx_parse_literal(gsp_lexer *lexer) {
    gsp_ptx_constant constant = {0};
    if (gsp_lexer_accept(lexer, "WARP_SZ"))
        return (gsp_ptx_constant){GSP_PTX_S64, 32};
    if (lexer->token.kind != GSP_TOKEN_NUMBER || !read_number(lexer, &constant))
        gsp_lexer_fail_expected(lexer, "a number");
    gsp_lexer_take(lexer);
    return constant;
}

unsigned gsp_ptx_parse_unsigned(gsp_lexer *lexer) {
    gsp_ptx_constant constant = gsp_ptx_parse_literal(lexer);
    if (!gsp_ptx_is_integer(constant) || constant.bits > UINT_MAX)
        gsp_lexer_fail(lexer, "expected a whole number of at most 32 bits");
    return (unsigned)constant.bits;
}

static gsp_ptx_constant need_integer(gsp_lexer *lexer, gsp_ptx_constant constant) {
    if (!gsp_ptx_is_integer(constant))
        gsp_lexer_fail(lexer, "expected an integer, found a floating-point number");
    return constant;
}

static gsp_ptx_constant parse_unary(gsp_lexer *lexer);

static gsp_ptx_constant parse_parenthesized(gsp_lexer *lexer) {
    bool to_signed = gsp_lexer_accept(lexer, ".s64");
    if (to_signed || gsp_lexer_accept(lexer, ".u64")) {
        gsp_lexer_expect(lexer, ")");
        return (gsp_ptx_constant){to_signed ? GSP_PTX_S64 : GSP_PTX_U64,
                                  need_integer(lexer, parse_unary(lexer)).bits};
    }
    gsp_ptx_constant value = gsp_ptx_parse_expression(lexer);
    gsp_lexer_expect(lexer, ")");
    return value;
}

static gsp_ptx_constant negate(gsp_ptx_constant value) {
    if (gsp_ptx_is_integer(value))
        value.bits = 0 - value.bits;
    else
        value.bits ^= UINT64_C(1) << (value.kind == GSP_PTX_F32 ? 31 : 63);
    return value;
}

static gsp_ptx_constant parse_unary(gsp_lexer *lexer) {
    gsp_ptx_constant value = {0};
    if (!gsp_lexer_descend(lexer))
        return value;
    if (gsp_lexer_accept(lexer, "+"))
        value = parse_unary(lexer);
    else if (gsp_lexer_accept(lexer, "-"))
        value = negate(parse_unary(lexer));
    else if (gsp_lexer_accept(lexer, "!"))
        value = from_truth(!need_integer(lexer, parse_unary(lexer)).bits);
    else if (gsp_lexer_accept(lexer, "~"))
        value = (gsp_ptx_constant){GSP_PTX_U64, ~need_integer(lexer, parse_unary(lexer)).bits};
    else if (gsp_lexer_accept(lexer, "("))
        value = parse_parenthesized(lexer);
    else
        value = gsp_ptx_parse_literal(lexer);
    gsp_lexer_ascend(lexer);
    return value;
}

/* From the loosest binding to the tightest. */
static const char *const operators[][4] = {
    {"||"},       {"&&"},     {"|"},          {"^"}, {"&"}, {"==", "!="}, {"<", ">", "<=", ">="},
    {"<<", ">>"}, {"+", "-"}, {"*", "/", "%"}};
enum { EQUALITY = 5, ORDER = 6, SHIFT = 7 };

static gsp_ptx_constant compare(const char *name, gsp_ptx_constant a, gsp_ptx_constant b) {
    bool less = a.bits < b.bits, equal = a.bits == b.bits;
    if (!gsp_ptx_is_integer(a) || !gsp_ptx_is_integer(b)) {
        less = to_double(a) < to_double(b);
        equal = to_double(a) == to_double(b);
    } else if (a.kind == GSP_PTX_S64 && b.kind == GSP_PTX_S64) {
        less = (int64_t)a.bits < (int64_t)b.bits;
    }
    if (name[0] == '!')
        return from_truth(!equal);
    return from_truth(strchr(name, equal ? '=' : less ? '<' : '>') != NULL);
}

static gsp_ptx_constant combine_floats(gsp_lexer *lexer, const char *name, double a, double b) {
    switch (name[0]) {
    case '+': return from_double(a + b);
    case '-': return from_double(a - b);
    case '*': return from_double(a * b);
    case '/': return from_double(a / b);
    default: gsp_lexer_fail(lexer, "`%s` takes integers", name); return from_double(0);
    }
}

static uint64_t combine_integers(gsp_lexer *lexer, const char *name, uint64_t a, uint64_t b,
                                 bool is_signed) {
    switch (name[0]) {
    case '+': return a + b;
    case '-': return a - b;
    case '*': return a * b;
    case '^': return a ^ b;
    case '&': return name[1] ? a && b : a & b;
    case '|': return name[1] ? a || b : a | b;
    case '<': return a << (b & 63);
    case '>': return is_signed ? (uint64_t)((int64_t)a >> (b & 63)) : a >> (b & 63);
    default: break;
    }
    if (b == 0) {
        gsp_lexer_fail(lexer, "this constant is divided by zero");
        return 0;
    }
    if (name[0] == '%' || !is_signed)
        return name[0] == '%' ? a % b : a / b;
    return b == UINT64_MAX ? 0 - a : (uint64_t)((int64_t)a / (int64_t)b);
}

static gsp_ptx_constant combine(gsp_lexer *lexer, size_t level, const char *name,
                                gsp_ptx_constant a, gsp_ptx_constant b) {
    if (level == EQUALITY || level == ORDER)
        return compare(name, a, b);
    if (!gsp_ptx_is_integer(a) || !gsp_ptx_is_integer(b))
        return combine_floats(lexer, name, to_double(a), to_double(b));
    bool is_signed = a.kind == GSP_PTX_S64 && (level == SHIFT || b.kind == GSP_PTX_S64);
    return (gsp_ptx_constant){is_signed ? GSP_PTX_S64 : GSP_PTX_U64,
                              combine_integers(lexer, name, a.bits, b.bits, is_signed)};
}

static const char *find_operator(const gsp_lexer *lexer, size_t loosest, size_t *level) {
    for (*level = loosest; *level < GSP_COUNT(operators); ++*level)
        for (size_t i = 0; i < GSP_COUNT(operators[0]) && operators[*level][i]; i++)
            if (gsp_lexer_at(lexer, operators[*level][i]))
                return operators[*level][i];
    return NULL;
}

static gsp_ptx_constant parse_binary(gsp_lexer *lexer, size_t loosest) {
    gsp_ptx_constant value = parse_unary(lexer);
    size_t level;
    for (const char *name; (name = find_operator(lexer, loosest, &level));) {
        gsp_lexer_take(lexer);
        value = combine(lexer, level, name, value, parse_binary(lexer, level + 1));
    }
    return value;
}

gsp_ptx_constant gsp_ptx_parse_expression(gsp_lexer *lexer) {
    gsp_ptx_constant value = parse_binary(lexer, 0);
    if (!gsp_lexer_accept(lexer, "?") || !gsp_lexer_descend(lexer))
        return value;
    gsp_ptx_constant if_true = gsp_ptx_parse_expression(lexer);
    gsp_lexer_expect(lexer, ":");
    gsp_ptx_constant if_false = gsp_ptx_parse_expression(lexer);
    gsp_lexer_ascend(lexer);
    return need_integer(lexer, value).bits ? if_true : if_false;
}

int64_t gsp_ptx_parse_offset(gsp_lexer *lexer) {
    if (!gsp_lexer_at(lexer, "+") && !gsp_lexer_at(lexer, "-"))
        return 0;
    return (int64_t)need_integer(lexer, gsp_ptx_parse_expression(lexer)).bits;
}

bool gsp_ptx_at_expression(const gsp_lexer *lexer) {
    return lexer->token.kind != GSP_TOKEN_NAME || gsp_lexer_at(lexer, "WARP_SZ");
}
