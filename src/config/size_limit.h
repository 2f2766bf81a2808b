/* Limits on the size of a text, in whole MiB. `kind` is for the message: "a config". */
#ifndef GSP_CONFIG_SIZE_LIMIT_H
#define GSP_CONFIG_SIZE_LIMIT_H

#include "base/arena.h"

bool gsp_check_size(const char *name, size_t size, size_t limit, const char *kind,
                    gpuspec_error **err);
/* As gsp_text_read. A file that says that it is too large is not read at all. */
const char *gsp_text_read_up_to(gsp_arena *arena, const char *path, size_t limit, const char *kind,
                                gpuspec_error **err);

#endif
