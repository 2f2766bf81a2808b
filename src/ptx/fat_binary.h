/* NVIDIA's container for the machine code and PTX of one source file. */
#ifndef GSP_PTX_FAT_BINARY_H
#define GSP_PTX_FAT_BINARY_H

#include "base/arena.h"

#define GSP_FAT_BINARY_MAGIC "\x50\xed\x55\xba"

/* The size of the fat binary that starts the `available` bytes; 0 if none does, or it is cut. */
size_t gsp_fat_binary_size(const char *bytes, size_t available);

typedef struct gsp_fat_binary_ptx {
    const char *text;       /* NULL if there is none for that architecture or an older one */
    unsigned oldest_target; /* of all its PTX; 0 if it has none */
} gsp_fat_binary_ptx;

/* `size` is from gsp_fat_binary_size. The text lives in `arena`. */
bool gsp_fat_binary_read(const char *bytes, size_t size, unsigned architecture, gsp_arena *arena,
                         gsp_fat_binary_ptx *ptx, gpuspec_error **err);

#endif
