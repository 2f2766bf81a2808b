#include "base/embedded.h"

#include "base/common.h"

const char *gsp_header_find(const gpuspec_header *headers, const char *name) {
    for (; headers && headers->name; headers++)
        if (gsp_equal(headers->name, name))
            return headers->text;
    return NULL;
}
