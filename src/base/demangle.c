#include "base/demangle.h"

#include <stdlib.h>

/* From the C++ ABI, whose header is not C. */
char *__cxa_demangle(const char *symbol, char *buffer, size_t *size, int *status);
enum { DEMANGLE_OUT_OF_MEMORY = -1 };

char *gsp_demangle(gsp_arena *arena, const char *symbol) {
    int status = 0;
    /* Without this test a kernel named "f" would be read as the type float. */
    char *spelling =
        gsp_starts_with(symbol, "_Z") ? __cxa_demangle(symbol, NULL, NULL, &status) : NULL;
    if (status == DEMANGLE_OUT_OF_MEMORY) {
        arena->failed = true;
        return NULL;
    }
    char *copy = gsp_arena_text(arena, spelling ? spelling : symbol);
    free(spelling);
    return copy;
}
