#include "ptx/type.h"

static const gsp_ptx_type types[] = {
    {"b8", GSP_PTX_BITS, 1},        {"b16", GSP_PTX_BITS, 2},
    {"b32", GSP_PTX_BITS, 4},       {"b64", GSP_PTX_BITS, 8},
    {"b128", GSP_PTX_BITS, 16},     {"u8", GSP_PTX_UNSIGNED, 1},
    {"u16", GSP_PTX_UNSIGNED, 2},   {"u32", GSP_PTX_UNSIGNED, 4},
    {"u64", GSP_PTX_UNSIGNED, 8},   {"s8", GSP_PTX_SIGNED, 1},
    {"s16", GSP_PTX_SIGNED, 2},     {"s32", GSP_PTX_SIGNED, 4},
    {"s64", GSP_PTX_SIGNED, 8},     {"f16", GSP_PTX_FLOAT, 2},
    {"f16x2", GSP_PTX_FLOAT, 4},    {"bf16", GSP_PTX_FLOAT, 2},
    {"bf16x2", GSP_PTX_FLOAT, 4},   {"tf32", GSP_PTX_FLOAT, 4},
    {"f32", GSP_PTX_FLOAT, 4},      {"f64", GSP_PTX_FLOAT, 8},
    {"pred", GSP_PTX_PREDICATE, 1}, {"texref", GSP_PTX_OPAQUE, 8},
    {"surfref", GSP_PTX_OPAQUE, 8}, {"samplerref", GSP_PTX_OPAQUE, 8},
};

static const char *const spaces[] = {
    [GSP_PTX_GENERIC] = "generic", [GSP_PTX_GLOBAL] = "global", [GSP_PTX_CONST] = "const",
    [GSP_PTX_SHARED] = "shared",   [GSP_PTX_LOCAL] = "local",   [GSP_PTX_PARAM] = "param",
    [GSP_PTX_REG] = "reg",         [GSP_PTX_TEX] = "tex",
};

const gsp_ptx_type *gsp_ptx_type_find(const char *name, size_t length) {
    for (size_t i = 0; i < GSP_COUNT(types); i++)
        if (gsp_ptx_spells(name, length, types[i].name))
            return &types[i];
    return NULL;
}

gsp_ptx_space gsp_ptx_space_find(const char *name, size_t length) {
    for (size_t i = 0; i < GSP_COUNT(spaces); i++)
        if (gsp_ptx_spells(name, length, spaces[i]))
            return (gsp_ptx_space)i;
    return GSP_PTX_GENERIC;
}

const char *gsp_ptx_space_name(gsp_ptx_space space) {
    return spaces[space];
}
