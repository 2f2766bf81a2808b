/* gpuspec apply: a shipped operation on .npy files. */
#include "cli/npy.h"

#include <stdlib.h>
#include <string.h>

static bool upload(gpuspec_context *context, const char *path, gpuspec_array *input,
                   gpuspec_error **err) {
    host_array array;
    if (npy_read(path, &array, err) &&
        (array.ndim <= GPUSPEC_MOST_AXES ||
         fail(err, GPUSPEC_ERROR_LIMIT, "%s has %d axes, but the limit is %d", path, array.ndim,
              GPUSPEC_MOST_AXES))) {
        *input = (gpuspec_array){.data = gpuspec_upload(context, array.data, array.size, err),
                                 .type = array.type,
                                 .ndim = array.ndim};
        memcpy(input->shape, array.shape, sizeof input->shape);
    }
    host_array_free(&array);
    return !*err;
}

static bool download(gpuspec_context *context, const gpuspec_array *result, const char *path,
                     gpuspec_error **err) {
    host_array array = {.type = result->type, .ndim = result->ndim};
    output_file file = {0};
    memcpy(array.shape, result->shape, sizeof result->shape);
    host_array_measure(&array);
    npy_download(context, &array, result->data, path, &file, err);
    return output_finish(&file, err);
}

/* False with no error if there is nothing for this process to save. */
static bool apply(gpuspec_context *context, const command_line *line, const gpuspec_config *config,
                  gpuspec_array *result, const gpuspec_array *inputs, gpuspec_error **err) {
    const char *name = line->operands.words[0];
    size_t count = line->operands.count - 1;
    gpuspec_tune_options search;
    if (!line->tune)
        return gpuspec_apply(context, name, config, result, inputs, count, NULL, err);
    if (!read_search_options(line, &search, err))
        return false;
    gpuspec_tuning *tuning =
        gpuspec_apply_tuned(context, name, config, result, inputs, count, &search, err);
    bool saves = (!search.team || search.team->rank == 0) && report_tuning(line, tuning, err) &&
                 !was_signalled();
    gpuspec_tuning_free(tuning);
    return saves;
}

bool command_apply(gpuspec_context *context, const command_line *line, gpuspec_error **err) {
    if (!line->output)
        return misused(err, "apply needs -o OUT.npy");
    if (!line->tune && (line->budget || line->strategy || line->seed || line->timeout ||
                        line->report || line->t4 || line->warm_cache || line->afresh))
        return misused(err, "the options of a search need --tune");
    size_t count = line->operands.count - 1;
    gpuspec_array *inputs = calloc(count, sizeof *inputs), result = {0};
    if (!inputs)
        return out_of_memory(err);
    gpuspec_config *config = read_config(line, NULL, err);
    for (size_t i = 0; i < count; i++)
        upload(context, line->operands.words[1 + i], &inputs[i], err);
    if (apply(context, line, config, &result, inputs, err) && gpuspec_wait(context, NULL, err))
        download(context, &result, line->output, err);
    gpuspec_free(context, result.data);
    for (size_t i = 0; i < count; i++)
        gpuspec_free(context, inputs[i].data);
    free(inputs);
    gpuspec_config_free(config);
    return !*err;
}
