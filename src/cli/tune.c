/* gpuspec tune: searches on the arrays as they lie in host memory, then runs the winner. */
#include "cli/job.h"

#include <stdlib.h>
#include <string.h>

/* In step with the job's arguments. */
typedef struct extra {
    void *copy;
    host_array answer;
} extra;

static bool read_answer(const job *work, const char *text, extra *extras, gpuspec_error **err) {
    for (size_t i = 0; i < work->count; i++) {
        const argument *arg = &work->args[i];
        size_t length = arg->output ? strlen(arg->output) : 0;
        if (!length || strncmp(text, arg->output, length) != 0 || text[length] != '=' ||
            extras[i].answer.data)
            continue;
        return npy_read(text + length + 1, &extras[i].answer, err) &&
               ((extras[i].answer.type == arg->array.type &&
                 extras[i].answer.size == arg->array.size) ||
                fail(err, GPUSPEC_ERROR_ARGUMENT, "%s differs from %s in type or size",
                     text + length + 1, arg->output));
    }
    return misused(err,
                   "--answer takes OUT=RIGHT.npy once for each OUT that an argument writes, not %s",
                   text);
}

/* An output starts as zeros, as it does for run. A file's data may not be aligned. */
static const void *data_of(const argument *arg, extra *own, gpuspec_error **err) {
    if (arg->input && arg->array.size && (uintptr_t)arg->array.data % sizeof(double) == 0)
        return arg->array.data;
    if (!(own->copy = calloc(arg->array.size + 1, 1)))
        (void)out_of_memory(err);
    else if (arg->input && arg->array.size)
        memcpy(own->copy, arg->array.data, arg->array.size);
    return own->copy;
}

static bool is_float(const argument *arg) {
    return arg->array.type >= GPUSPEC_F16 && arg->array.type <= GPUSPEC_F64;
}

/* Integers beside floats are likely indices, which the tolerance is not meant for. */
static size_t list_arguments(job *work, extra *extras, double tolerance, gpuspec_buffer *buffer,
                             gpuspec_error **err) {
    size_t count = 0;
    bool has_floats = false;
    for (size_t i = 0; i < work->count; i++)
        has_floats |= work->args[i].output && is_float(&work->args[i]);
    for (size_t i = 0; i < work->count; i++) {
        const argument *arg = &work->args[i];
        if (arg->variable)
            continue;
        work->passed[count++] = argument_for_launch(arg, &buffer->data);
        if (arg->input || arg->output)
            *buffer++ = (gpuspec_buffer){data_of(arg, &extras[i], err),
                                         arg->array.type,
                                         arg->array.size / gpuspec_type_size(arg->array.type),
                                         !arg->output ? GPUSPEC_INPUT
                                         : arg->input ? GPUSPEC_INOUT
                                                      : GPUSPEC_OUTPUT,
                                         extras[i].answer.data,
                                         is_float(arg) || !has_floats ? tolerance : 0};
    }
    return count;
}

static gpuspec_tuning *tune(job *work, gpuspec_tune_options *options, gpuspec_error **err) {
    const command_line *line = work->line;
    extra *extras = calloc(work->count + 1, sizeof *extras);
    gpuspec_buffer *buffers = calloc(work->count + 1, sizeof *buffers);
    gpuspec_tuning *tuning = NULL;
    double tolerance = 0;
    if (line->tolerance && gpuspec_type_parse(GPUSPEC_F64, line->tolerance, &tolerance, err) &&
        !(tolerance > 0))
        (void)misused(err, "--tolerance must be above 0");
    if ((extras && buffers) || out_of_memory(err)) {
        for (const char **text = line->answers.words; *text && !*err; text++)
            read_answer(work, *text, extras, err);
        options->kernel = line->kernel;
        options->values = work->config;
        options->launch = &work->options;
        options->args = work->passed;
        options->arg_count = list_arguments(work, extras, tolerance, buffers, err);
        options->buffers = buffers;
        options->choices = line->choices.words;
        options->where = line->conditions.words;
        tuning = gpuspec_tune(work->program, options, err);
    }
    for (size_t i = 0; extras && i < work->count; i++) {
        free(extras[i].copy);
        host_array_free(&extras[i].answer);
    }
    free(extras);
    free(buffers);
    return tuning;
}

static bool run_winner(job *work, const gpuspec_tuning *tuning, gpuspec_error **err) {
    char *winner = gpuspec_config_to_json(tuning->best->values, err);
    bool ran = gpuspec_config_add_json(work->config, winner, err) && job_run(work, err);
    free(winner);
    return ran;
}

bool command_tune(gpuspec_context *context, const command_line *line, gpuspec_error **err) {
    job work = {0};
    gpuspec_tune_options options;
    gpuspec_tuning *tuning =
        read_search_options(line, &options, err) && job_open(&work, context, line, err)
            ? tune(&work, &options, err)
            : NULL;
    bool leads = !options.team || options.team->rank == 0;
    if (leads && report_tuning(line, tuning, err) && tuning && !was_signalled())
        run_winner(&work, tuning, err);
    gpuspec_tuning_free(tuning);
    job_close(&work);
    return !*err;
}
