/* Values as source text. Call these in the neutral environment. */
#ifndef GSP_GENERATE_LITERAL_H
#define GSP_GENERATE_LITERAL_H

#include "generate/origin.h"

/* The number at `address`, bit for bit. In CUDA C it has that type and is safe beside any operator.
 */
void gsp_append_literal(gsp_buffer *text, gsp_language language, gpuspec_type type,
                        const void *address);
/* Quoted, in ASCII, and safe inside a comment. */
void gsp_append_string_literal(gsp_buffer *text, const char *string, size_t size);

#endif
