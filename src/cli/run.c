/* gpuspec run: one launch on .npy files. */
#include "cli/argument.h"

#include <stdlib.h>
#include <string.h>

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
            if (args[earlier].output && strcmp(args[earlier].output, args[i].output) == 0)
                return misused(err, "two arguments write %s", args[i].output);
    for (size_t i = 0; i < count && !*err; i++)
        if (args[i].input)
            npy_read(args[i].input, &args[i].array, err);
    return !*err;
}

static bool set_variable(gpuspec_program *program, gpuspec_kernel *kernel, const argument *arg,
                         gpuspec_error **err) {
    return gpuspec_kernel_variable(kernel, arg->variable, NULL, err) &&
           gpuspec_program_set_variable(program, arg->variable, arg->array.data, arg->array.size,
                                        err);
}

static bool launch(gpuspec_context *context, const command_line *line,
                   const gpuspec_launch_options *options, argument *args, size_t count,
                   gpuspec_error **err) {
    gpuspec_arg *passed = calloc(count + 1, sizeof *passed);
    if (!passed)
        return out_of_memory(err);
    gpuspec_program *program = open_program(context, line, line->operands.words[0], err);
    gpuspec_config *config = read_config(line, NULL, err);
    gpuspec_kernel *kernel = gpuspec_kernel_get_variant(
        program, GPUSPEC_VARIANT(.kernel = line->kernel, .values = config, .size = options->size),
        err);
    size_t passed_count = 0;
    for (argument *arg = args; arg < args + count; arg++)
        if (arg->variable)
            set_variable(program, kernel, arg, err);
        else if (argument_upload(arg, context, err))
            passed[passed_count++] = argument_for_launch(arg);
    gpuspec_launch(kernel, options, passed, passed_count, err);
    gpuspec_config_free(config);
    free(passed);
    return gpuspec_wait(context, NULL, err);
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

bool command_run(gpuspec_context *context, const command_line *line, gpuspec_error **err) {
    size_t count = line->operands.count - 1;
    argument *args = calloc(count + 1, sizeof *args);
    if (!args)
        return out_of_memory(err);
    gpuspec_launch_options options;
    bool ran = read_launch_options(line, &options, err) &&
               read_arguments(line->operands.words + 1, args, count, err) &&
               launch(context, line, &options, args, count, err) &&
               save_outputs(context, args, count, err);
    for (size_t i = 0; i < count; i++)
        argument_free(&args[i], context);
    free(args);
    return ran;
}
