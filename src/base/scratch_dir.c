#include "base/scratch_dir.h"

#include "base/file.h"

#include <errno.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>

enum { OPEN_DIRECTORIES = 8 };

char *gsp_scratch_dir_make(gsp_arena *arena, gpuspec_error **err) {
    const char *chosen = getenv("TMPDIR");
    const char *parent = gsp_path_absolute(arena, chosen && *chosen ? chosen : "/tmp");
    char *path = parent ? gsp_arena_printf(arena, "%s/gpuspec-XXXXXX", parent) : NULL;
    if (!path)
        gsp_error_set_no_memory(err);
    else if (mkdtemp(path))
        return path;
    else
        gsp_error_set_errno(err, GPUSPEC_ERROR_FILE, errno,
                            "cannot make a temporary directory in %s (TMPDIR chooses another)",
                            parent);
    return NULL;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    remove(path);
    return 0;
}

void gsp_scratch_dir_remove(const char *path) {
    if (path)
        nftw(path, remove_entry, OPEN_DIRECTORIES, FTW_DEPTH | FTW_PHYS);
}
