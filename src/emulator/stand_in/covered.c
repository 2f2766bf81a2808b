/* Exports the emulator's calls under NVIDIA's names. The dynamic linker asks a resolver for each
 * address, so no call's parameters are written a second time. */
#include "emulator/driver/calls.h"

/* Resolvers run before any sanitizer has started. */
#define GSP_EXPORT(name, implementation)                                                           \
    __attribute__((                                                                                \
        used, no_sanitize("address",                                                               \
                          "thread"))) static __typeof__(implementation) *resolve_##name(void) {    \
        return implementation;                                                                     \
    }                                                                                              \
    __typeof__(implementation)(name)                                                               \
        __attribute__((ifunc("resolve_" #name), visibility("default")));

#pragma GCC diagnostic ignored "-Wmissing-prototypes"
GSP_ALL_EXPORTS
