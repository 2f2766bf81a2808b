/* A private temporary directory. */
#ifndef GSP_BASE_SCRATCH_DIR_H
#define GSP_BASE_SCRATCH_DIR_H

#include "base/arena.h"

/* Returns its absolute path, under TMPDIR or /tmp. */
char *gsp_scratch_dir_make(gsp_arena *arena, gpuspec_error **err);
/* Removes it with all that it holds; links are not followed. NULL does nothing. */
void gsp_scratch_dir_remove(const char *path);

#endif
