/* gpuspec run: one launch on .npy files. */
#include "cli/job.h"

#include <stdlib.h>

static bool read_launch_options(const command_line *line, gpuspec_launch_options *options,
                                gpuspec_error **err) {
    *options =
        (gpuspec_launch_options){.struct_size = sizeof *options, .cooperative = line->cooperative};
    if (!line->size && !line->grid)
        return misused(err, "run needs --size, or --grid");
    if (line->size)
        options->size.ndim = parse_extents(line->size, ',', options->size.extent, 3, err);
    if (line->cluster)
        parse_extents(line->cluster, ',', options->cluster, 3, err);
    return !*err;
}

static bool read_arguments(const char **texts, argument *args, size_t count, gpuspec_error **err) {
    for (size_t i = 0; i < count && argument_parse(&args[i], texts[i], err); i++)
        for (size_t earlier = 0; args[i].output && earlier < i; earlier++)
            if (args[earlier].output && output_paths_meet(args[earlier].output, args[i].output))
                return misused(err, "two arguments write %s", args[i].output);
    for (size_t i = 0; i < count && !*err; i++)
        if (args[i].input)
            npy_read(args[i].input, &args[i].array, err);
    return !*err;
}

bool job_open(job *self, gpuspec_context *context, const command_line *line, gpuspec_error **err) {
    size_t count = line->operands.count - 1;
    *self = (job){.context = context,
                  .line = line,
                  .args = calloc(count + 1, sizeof *self->args),
                  .passed = calloc(count + 1, sizeof *self->passed)};
    if (!self->args || !self->passed)
        return out_of_memory(err);
    self->count = count;
    if (!read_launch_options(line, &self->options, err) ||
        !read_arguments(line->operands.words + 1, self->args, count, err))
        return false;
    self->program = open_program(context, line, line->operands.words[0], err);
    self->config = read_config(line, NULL, err);
    for (const argument *arg = self->args; arg < self->args + count; arg++)
        if (arg->variable)
            gpuspec_program_set_variable(self->program, arg->variable, arg->array.data,
                                         arg->array.size, err);
    return !*err;
}

void job_close(job *self) {
    for (size_t i = 0; i < self->count; i++)
        argument_free(&self->args[i], self->context);
    gpuspec_config_free(self->config);
    free(self->args);
    free(self->passed);
}

/* A misspelt name is an error here. Bytes suit any type. */
static bool check_variable(gpuspec_kernel *kernel, const argument *arg, gpuspec_error **err) {
    gpuspec_type type = gpuspec_kernel_variable_type(kernel, arg->variable, err);
    return type == GPUSPEC_VOID || type == arg->array.type || arg->array.type == GPUSPEC_U8 ||
           fail(err, GPUSPEC_ERROR_ARGUMENT, "%s holds %s, but the variable %s is of %s",
                arg->input, gpuspec_type_name(arg->array.type), arg->variable,
                gpuspec_type_name(type));
}

static bool launch(job *self, gpuspec_error **err) {
    gpuspec_kernel *kernel = gpuspec_kernel_get_variant(
        self->program,
        GPUSPEC_VARIANT(.kernel = self->line->kernel, .values = self->config,
                        .size = self->options.size),
        err);
    size_t count = 0;
    for (argument *arg = self->args; arg < self->args + self->count; arg++)
        if (arg->variable)
            check_variable(kernel, arg, err);
        else if (argument_upload(arg, self->context, err))
            self->passed[count++] = argument_for_launch(arg, &arg->device_data);
    return gpuspec_launch(kernel, &self->options, self->passed, count, err) &&
           gpuspec_wait(self->context, NULL, err);
}

/* No file is replaced until all are written. */
static bool save_outputs(gpuspec_context *context, argument *args, size_t count,
                         gpuspec_error **err) {
    for (argument *arg = args; arg < args + count; arg++)
        if (arg->output)
            npy_download(context, &arg->array, arg->device_data, arg->output, &arg->file, err);
    for (argument *arg = args; arg < args + count; arg++)
        output_finish(&arg->file, err);
    return !*err;
}

bool job_run(job *self, gpuspec_error **err) {
    return launch(self, err) && save_outputs(self->context, self->args, self->count, err);
}

bool command_run(gpuspec_context *context, const command_line *line, gpuspec_error **err) {
    job work;
    bool ran = job_open(&work, context, line, err) && job_run(&work, err);
    job_close(&work);
    return ran;
}
