/* An output file that replaces the old one only when the whole command has succeeded. */
#ifndef GSP_CLI_OUTPUT_H
#define GSP_CLI_OUTPUT_H

#include "cli/cli.h"

/* Start it as {0}. */
typedef struct output_file {
    const char *name;
    char *target, *partial; /* NULL for a pipe, a device or stdout, which is written directly */
    int descriptor;
    bool open;
} output_file;

bool output_open(output_file *file, const char *path, gpuspec_error **err);
bool output_write(output_file *file, const void *bytes, size_t size, gpuspec_error **err);
/* Ends the writing, which can still fail here. */
bool output_close(output_file *file, gpuspec_error **err);
/* Puts the file in place, unless *err is set. Always call it. */
bool output_finish(output_file *file, gpuspec_error **err);

/* Whether both lead to one file, which need not exist yet. */
bool output_paths_meet(const char *a, const char *b);

/* For a signal handler that is about to end the program. */
void output_remove_partial_files(void);

/* All four steps. */
bool output_save(const char *path, const void *bytes, size_t size, gpuspec_error **err);

#endif
