/* Values to and from JSON. Numbers that JSON or Jansson cannot hold (NaN, infinities and integers
 * past INT64_MAX) are written as {"$number": "inf"}, and are also read bare. */
#ifndef GSP_CONFIG_JSON_H
#define GSP_CONFIG_JSON_H

#include "config/value.h"

#include <jansson.h>

/* Of a config's text. Jansson takes many times that much memory. */
enum { GSP_LARGEST_JSON = 64 << 20 };

/* Plain JSON, in any locale. `problem` may be NULL. */
json_t *gsp_json_load(const char *text, json_error_t *problem);
/* Jansson gives no reasons. After a failure, this asks errno, which gsp_json_load clears. */
bool gsp_json_had_memory(gpuspec_error **err);
/* `name` is for messages. */
bool gsp_json_parse(gsp_arena *arena, const char *text, const char *name, gsp_value *value,
                    gpuspec_error **err);
bool gsp_json_to_value(gsp_arena *arena, const json_t *json, gsp_value *value, gpuspec_error **err);
/* For stored files: false unless it is a config. */
bool gsp_json_to_record(gsp_arena *arena, const json_t *json, gsp_value *record);
/* NULL if memory runs out, or a string is not UTF-8. */
json_t *gsp_json_from_value(const gsp_value *value);
/* Which numbers keep their C suffixes, which a plain source sees. */
typedef enum gsp_suffixes { GSP_NO_SUFFIXES, GSP_SPELT_SUFFIXES, GSP_ALL_SUFFIXES } gsp_suffixes;
json_t *gsp_json_with_suffixes(const gsp_value *value, gsp_suffixes suffixes);
/* Appends one line, and takes `json` over. NULL fails the buffer. */
void gsp_json_append(gsp_buffer *text, json_t *json);
/* The same over several lines, for files that people read and compare. */
void gsp_json_append_indented(gsp_buffer *text, json_t *json);

#endif
