/* Work whose cost should grow in step with its count. */
#ifndef BENCH_SCALING_JOBS_H
#define BENCH_SCALING_JOBS_H

#include "fuzz/pattern.h"
#include "fuzz/readers.h"

typedef struct job {
    const char *name;
    size_t count; /* the smaller of the two */
    reader_function *read;
    const char *pattern;                            /* as expand() takes it */
    void (*write)(gsp_buffer *input, size_t count); /* in place of a pattern */
} job;

/* Each ends with a job that has no name. */
extern const job text_jobs[], store_jobs[];

#endif
