#include "config/size_limit.h"

#include "base/text.h"

#include <sys/stat.h>

bool gsp_check_size(const char *name, size_t size, size_t limit, const char *kind,
                    gpuspec_error **err) {
    return size <= limit ||
           gsp_fail(err, GPUSPEC_ERROR_LIMIT, "%s has %zu bytes, and the limit for %s is %zu MiB",
                    name, size, kind, limit >> 20);
}

const char *gsp_text_read_up_to(gsp_arena *arena, const char *path, size_t limit, const char *kind,
                                gpuspec_error **err) {
    struct stat status;
    if (stat(path, &status) == 0 && !gsp_check_size(path, (size_t)status.st_size, limit, kind, err))
        return NULL;
    const char *text = gsp_text_read(arena, path, err);
    return text && gsp_check_size(path, strlen(text), limit, kind, err) ? text : NULL;
}
