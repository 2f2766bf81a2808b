#include "compile/parameter.h"

#include "base/text.h"
#include "config/number.h"

/* `vector` is the stem of CUDA's vector types: float4, uchar2. */
static const struct spelling {
    const char *name, *vector;
    gpuspec_type type;
} spellings[] = {
    {"bool", NULL, GPUSPEC_BOOL},
    {"char", NULL, CHAR_MIN < 0 ? GPUSPEC_I8 : GPUSPEC_U8},
    {"signed char", "char", GPUSPEC_I8},
    {"unsigned char", "uchar", GPUSPEC_U8},
    {"short", "short", GPUSPEC_I16},
    {"unsigned short", "ushort", GPUSPEC_U16},
    {"int", "int", GPUSPEC_I32},
    {"unsigned int", "uint", GPUSPEC_U32},
    {"long", "long", GPUSPEC_I64},
    {"unsigned long", "ulong", GPUSPEC_U64},
    {"long long", "longlong", GPUSPEC_I64},
    {"unsigned long long", "ulonglong", GPUSPEC_U64},
    {"__half", "__half", GPUSPEC_F16},
    {"__nv_bfloat16", "__nv_bfloat16", GPUSPEC_BF16},
    {"float", "float", GPUSPEC_F32},
    {"double", "double", GPUSPEC_F64},
    {"void", NULL, GPUSPEC_VOID},
};

gsp_parameter gsp_parameter_from_ptx(gsp_arena *arena, const gsp_ptx_variable *declared) {
    gsp_parameter parameter = {.kind = GSP_TAKES_INTEGER, .size = declared->size};
    if (declared->is_array || declared->size > sizeof(uint64_t)) {
        parameter.kind = GSP_TAKES_BYTES;
        parameter.spelling = gsp_arena_printf(arena, "%zu bytes", declared->size);
        return parameter;
    }
    if (declared->type->kind == GSP_PTX_FLOAT) {
        parameter.type = gpuspec_type_named(declared->type->name);
        parameter.kind = parameter.type ? GSP_TAKES_NUMBER : GSP_TAKES_BITS;
    } else if (declared->type->kind == GSP_PTX_BITS) {
        parameter.kind = GSP_TAKES_BITS;
    }
    parameter.spelling = gsp_arena_printf(arena, ".%s", declared->type->name);
    return parameter;
}

static gpuspec_type type_named(const char *name, bool *is_vector) {
    for (size_t i = 0; i < GSP_COUNT(spellings); i++) {
        const char *stem = spellings[i].vector;
        const char *lanes = stem && gsp_starts_with(name, stem) ? name + strlen(stem) : "";
        *is_vector = *lanes >= '1' && *lanes <= '4' &&
                     (!lanes[1] || gsp_equal(lanes + 1, "_16a") || gsp_equal(lanes + 1, "_32a"));
        if (*is_vector || gsp_equal(name, spellings[i].name))
            return spellings[i].type;
    }
    return GPUSPEC_STRUCT;
}

static bool cut_suffix(char *text, const char *suffix) {
    bool there = gsp_ends_with(text, suffix);
    if (there)
        text[strlen(text) - strlen(suffix)] = '\0';
    return there;
}

static void cut_qualifiers(char *text) {
    while (cut_suffix(text, " ") || cut_suffix(text, " const") || cut_suffix(text, " volatile") ||
           cut_suffix(text, " restrict"))
        continue;
}

static void refine_pointer(gsp_parameter *parameter, char *element, bool to_array, bool resolved) {
    bool is_vector;
    cut_qualifiers(element);
    parameter->kind = GSP_TAKES_POINTER;
    parameter->type = type_named(element, &is_vector);
    /* The host has its own structs for vectors and halves, and any bytes may stand for a struct. */
    if (parameter->type == GPUSPEC_STRUCT && !resolved)
        parameter->type = GPUSPEC_VOID;
    else if (parameter->type == GPUSPEC_STRUCT)
        parameter->also = GPUSPEC_U8;
    else if (is_vector || to_array || parameter->type == GPUSPEC_F16 ||
             parameter->type == GPUSPEC_BF16)
        parameter->also = GPUSPEC_STRUCT;
    else if (gsp_equal(element, "char"))
        parameter->also = parameter->type == GPUSPEC_I8 ? GPUSPEC_U8 : GPUSPEC_I8;
}

static void refine(gsp_parameter *parameter, char *type, bool resolved) {
    cut_qualifiers(type);
    char *array = gsp_ends_with(type, "]") ? strstr(type, "(*") : NULL;
    if (array)
        *array = '\0';
    if (array || cut_suffix(type, "*") || cut_suffix(type, "&")) {
        refine_pointer(parameter, type, array, resolved);
        return;
    }
    bool is_vector;
    gpuspec_type named = type_named(type, &is_vector);
    if (is_vector || !gsp_type_is_number(named))
        return;
    parameter->type = named;
    if (parameter->kind != GSP_TAKES_BYTES)
        parameter->kind = GSP_TAKES_NUMBER;
}

static size_t type_length(const char *types) {
    size_t length = 0;
    for (int depth = 0; types[length] && (depth || types[length] != ','); length++)
        depth += !!strchr("<([", types[length]) - !!strchr(">)]", types[length]);
    return length;
}

static const char *next_type(const char *types) {
    types += type_length(types);
    return gsp_skip_spaces(types + (*types == ','));
}

bool gsp_parameters_refine(gsp_arena *arena, gsp_parameter *parameters, size_t count,
                           const char *types, bool resolved) {
    size_t listed = 0;
    for (const char *type = types; *type; type = next_type(type))
        listed++;
    for (size_t i = 0; listed == count && i < count; i++, types = next_type(types)) {
        char *spelling = gsp_arena_copy(arena, types, type_length(types)),
             *working = gsp_arena_text(arena, spelling);
        if (!working)
            return false;
        cut_suffix(spelling, " ");
        parameters[i].spelling = spelling;
        refine(&parameters[i], working, resolved);
    }
    return listed == count;
}
