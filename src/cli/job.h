/* The launch that run and tune describe. */
#ifndef CLI_JOB_H
#define CLI_JOB_H

#include "cli/argument.h"

typedef struct job {
    gpuspec_context *context;
    const command_line *line;
    gpuspec_launch_options options;
    argument *args;
    gpuspec_arg *passed; /* room for all */
    size_t count;
    gpuspec_program *program;
    gpuspec_config *config;
} job;

/* Reads all inputs, and sets the variables. Close it after a failure too. */
bool job_open(job *self, gpuspec_context *context, const command_line *line, gpuspec_error **err);
/* Launches it and saves the outputs. */
bool job_run(job *self, gpuspec_error **err);
void job_close(job *self);

#endif
