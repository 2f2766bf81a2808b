/* A template becomes a Lua chunk with the same line numbers. */
#ifndef GSP_GENERATE_TRANSLATE_H
#define GSP_GENERATE_TRANSLATE_H

#include "base/buffer.h"

/* The chunk takes two functions, which it calls as (line, text) and (line, value).
 * Every line of `template` ends in a newline. */
bool gsp_translate_template(const char *template, const char *name, gsp_buffer *chunk,
                            gpuspec_error **err);

#endif
