#ifndef GSP_BASE_FILE_H
#define GSP_BASE_FILE_H

#include "base/arena.h"

/* Appends the whole file, which may also be a pipe, to `contents`. */
bool gsp_file_read(const char *path, gsp_buffer *contents, gpuspec_error **err);
/* Creates or overwrites in place: for files that nobody else reads meanwhile. */
bool gsp_file_write(const char *path, const void *bytes, size_t size, gpuspec_error **err);
/* Readers see the old file or the whole new one, never a part. */
bool gsp_file_replace(const char *path, const void *bytes, size_t size, gpuspec_error **err);
/* 0 for a file, ENOENT if we can reach none there, or the errno value that hides the answer. */
int gsp_file_probe(const char *path);
/* True in doubt too, so that reading it names the trouble and no other file is taken for it. */
bool gsp_file_exists(const char *path);
/* Makes the directory and its missing parents, private to the user. */
bool gsp_directory_make(const char *path, gpuspec_error **err);

/* What follows the last slash. */
const char *gsp_path_name(const char *path);

/* These return NULL when memory runs out. */
char *gsp_path_directory(gsp_arena *arena, const char *path);
/* Stays right when the program changes directory. Links are not followed. */
char *gsp_path_absolute(gsp_arena *arena, const char *path);
/* The first program of that name on PATH, or NULL. */
char *gsp_path_find_program(gsp_arena *arena, const char *name);

#endif
