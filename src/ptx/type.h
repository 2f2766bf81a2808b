/* PTX's scalar types and state spaces. */
#ifndef GSP_PTX_TYPE_H
#define GSP_PTX_TYPE_H

#include "base/common.h"

typedef enum gsp_ptx_class {
    GSP_PTX_BITS,
    GSP_PTX_UNSIGNED,
    GSP_PTX_SIGNED,
    GSP_PTX_FLOAT,
    GSP_PTX_PREDICATE,
    GSP_PTX_OPAQUE /* textures, samplers and surfaces */
} gsp_ptx_class;

typedef struct gsp_ptx_type {
    const char *name; /* without the dot */
    gsp_ptx_class kind;
    unsigned size; /* in bytes */
} gsp_ptx_type;

typedef enum gsp_ptx_space {
    GSP_PTX_GENERIC,
    GSP_PTX_GLOBAL,
    GSP_PTX_CONST,
    GSP_PTX_SHARED,
    GSP_PTX_LOCAL,
    GSP_PTX_PARAM,
    GSP_PTX_REG,
    GSP_PTX_TEX
} gsp_ptx_space;

/* Names come without the dot. An unknown one gives NULL, or GSP_PTX_GENERIC. */
const gsp_ptx_type *gsp_ptx_type_find(const char *name, size_t length);
gsp_ptx_space gsp_ptx_space_find(const char *name, size_t length);
const char *gsp_ptx_space_name(gsp_ptx_space space);

static inline bool gsp_ptx_spells(const char *text, size_t length, const char *word) {
    return length && *text == *word && strncmp(word, text, length) == 0 && word[length] == '\0';
}

#endif
