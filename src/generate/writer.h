/* Collects what a variant is generated into, and where each line came from. */
#ifndef GSP_GENERATE_WRITER_H
#define GSP_GENERATE_WRITER_H

#include "base/text.h"
#include "config/config.h"
#include "generate/generate.h"

enum { GSP_LONGEST_RAW_END = sizeof ")0123456789abcdef\"" };

struct gpuspec_writer {
    gsp_source *source;
    const gsp_target *target;
    gpuspec_config config;  /* borrowed */
    gsp_explorer *explorer; /* NULL unless only the choices are wanted */
    gpuspec_error *error;
    gsp_buffer text, marked;
    gsp_buffer shapes; /* of gsp_shape */
    gsp_texts flags;
    size_t line_start; /* in `text` */
    /* Where the compiler will believe the current line to be. NULL if that is not known. */
    const char *marked_file;
    int marked_line;
    /* No directive can go after a backslash, or before the end of a comment or raw string. */
    bool continued;
    char awaited_end[GSP_LONGEST_RAW_END];
};

/* Lines that start within `text` are credited to that place. With no file, none is. */
void gsp_writer_put(gpuspec_writer *writer, const char *file, int line, const char *text,
                    size_t size);
/* False once the output is too large or memory has run out. */
bool gsp_writer_ok(gpuspec_writer *writer);
/* Moves the results into the source, and frees the rest. */
bool gsp_writer_finish(gpuspec_writer *writer, gpuspec_error **err);

void gsp_append_line_directive(gsp_buffer *text, gsp_language language, const char *file, int line);

#endif
