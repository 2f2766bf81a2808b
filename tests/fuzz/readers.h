/* One entry point for each of the project's readers, for the fuzzer, the tests and the scaling
 * benchmark. Each takes any bytes, and gives the reader's error if it refuses them. It aborts if
 * what was read breaks a property, such as reading back the same after it is written.
 * Some leave files in the working directory. */
#ifndef TESTS_FUZZ_READERS_H
#define TESTS_FUZZ_READERS_H

#include "base/arena.h"

typedef bool reader_function(const char *bytes, size_t size, gpuspec_error **err);

/* generation.c */
reader_function read_json_config;
/* A form feed ends the template, and its config follows as JSON. */
reader_function read_template;
/* Before the first template, to replace the default limits. */
void limit_templates(double seconds, size_t memory, size_t source_bytes);

/* ptx.c */
reader_function read_ptx;       /* as a launch does, and then as the emulator loads it */
reader_function read_kernel;    /* links it, loads it and runs its kernels */
reader_function read_container; /* a fat binary, an object or an archive */

/* npy.c */
reader_function read_npy;

/* store.c. The first two put the right checksum in, so that damage gets past it. */
reader_function read_cache_entry, read_bundle, read_result, read_trials;

/* readers.c */
typedef struct reader {
    const char *name; /* also of the folder with its seeds */
    reader_function *read;
} reader;

enum { READER_COUNT = 10 };
extern const reader readers[READER_COUNT];

/* Changed templates are often endless. */
void stop_templates_early(void);
/* Reads, and checks that the reader gave an error if and only if it refused. */
bool try_reader(const reader *self, const char *bytes, size_t size);

/* For a reader that takes a path. */
void save_input(const char *path, const char *bytes, size_t size);

#define MUST(condition) ((condition) ? (void)0 : property_broken(#condition, __FILE__, __LINE__))
_Noreturn void property_broken(const char *condition, const char *file, int line);

#endif
