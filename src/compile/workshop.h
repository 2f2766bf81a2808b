/* A private directory in which one of the toolkit's programs runs. nvcc hands its arguments, its
 * directory and TMPDIR to a shell, so programs see only names that we chose. */
#ifndef GSP_COMPILE_WORKSHOP_H
#define GSP_COMPILE_WORKSHOP_H

#include "base/cancel.h"
#include "base/text.h"

typedef struct gsp_patience {
    double timeout_seconds;
    const gsp_cancel *cancel; /* may be NULL */
} gsp_patience;

typedef struct gsp_workshop {
    const char *directory;
    gsp_texts argv;
    gsp_arena arena;
} gsp_workshop;

/* Close it after a failure too. */
bool gsp_workshop_open(gsp_workshop *shop, gpuspec_error **err);
void gsp_workshop_close(gsp_workshop *shop);

/* NULL when memory runs out, or ran out for `name`. */
const char *gsp_workshop_path(gsp_workshop *shop, const char *name);
bool gsp_workshop_write(gsp_workshop *shop, const char *name, const void *bytes, size_t size,
                        gpuspec_error **err);
/* False with no error if the program did not write it. */
bool gsp_workshop_read(gsp_workshop *shop, const char *name, gsp_buffer *contents,
                       gpuspec_error **err);

/* `words` ends with NULL. */
void gsp_workshop_add(gsp_workshop *shop, const char *const *words);
#define gsp_workshop_addf(shop, ...)                                                               \
    gsp_texts_add(&(shop)->argv, gsp_arena_printf(&(shop)->arena, __VA_ARGS__))
/* Runs the words that were added. False with no error if the program failed by itself. */
bool gsp_workshop_run(gsp_workshop *shop, gsp_patience patience, gsp_buffer *log,
                      gpuspec_error **err);

#endif
