/* Numbers between C memory, text and values. */
#ifndef GSP_CONFIG_NUMBER_H
#define GSP_CONFIG_NUMBER_H

#include "config/value.h"

static inline bool gsp_type_is_integer(gpuspec_type type) {
    return type >= GPUSPEC_BOOL && type <= GPUSPEC_U64;
}

static inline bool gsp_type_is_float(gpuspec_type type) {
    return type >= GPUSPEC_F16 && type <= GPUSPEC_F64;
}

static inline bool gsp_type_is_number(gpuspec_type type) {
    return gsp_type_is_integer(type) || gsp_type_is_float(type);
}

/* Reads a number of any type, bit for bit. */
gsp_value gsp_number_load(gpuspec_type type, const void *address);
/* The type of its literal in C. */
gpuspec_type gsp_number_type(const gsp_value *value);
/* False if the value is no number, or does not fit: an integer type takes only what it holds
 * exactly, and a float type rounds but must not overflow. */
bool gsp_number_store(const gsp_value *value, gpuspec_type type, void *address);
/* Writes a number for a message. */
void gsp_number_print(gsp_buffer *text, const gsp_value *value);

typedef enum gsp_parsed { GSP_PARSED, GSP_NO_NUMBER, GSP_OUT_OF_RANGE } gsp_parsed;

/* Reads the whole text as a C number with any suffix, or as inf or nan. */
gsp_parsed gsp_number_parse(const char *text, gsp_value *value);

#endif
