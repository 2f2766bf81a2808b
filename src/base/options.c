#include "base/options.h"

enum { LARGEST_STRUCT = 4096 };

static bool read_size(const void *theirs, const char *type, size_t *size, gpuspec_error **err) {
    memcpy(size, theirs, sizeof *size);
    return (*size > sizeof *size && *size <= LARGEST_STRUCT) ||
           gsp_fail(err, GPUSPEC_ERROR_USAGE, "set struct_size to sizeof(%s); it is %zu", type,
                    *size);
}

bool gsp_options_read(void *ours, size_t our_size, const void *theirs, const char *type,
                      gpuspec_error **err) {
    size_t their_size;
    memset(ours, 0, our_size);
    if (!theirs)
        return true;
    if (!read_size(theirs, type, &their_size, err))
        return false;
    for (size_t i = our_size; i < their_size; i++)
        if (((const char *)theirs)[i])
            return gsp_fail(err, GPUSPEC_ERROR_UNSUPPORTED,
                            "%s sets a member that is newer than libgpuspec " PACKAGE_VERSION,
                            type);
    memcpy(ours, theirs, GSP_MIN(our_size, their_size));
    return true;
}

bool gsp_options_write(void *theirs, const void *ours, size_t our_size, const char *type,
                       gpuspec_error **err) {
    size_t their_size;
    if (!read_size(theirs, type, &their_size, err))
        return false;
    memcpy(theirs, ours, GSP_MIN(our_size, their_size));
    memcpy(theirs, &their_size, sizeof their_size);
    return true;
}
