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

bool command_apply(gpuspec_context *context, const command_line *line, gpuspec_error **err) {
    if (!line->output)
        return misused(err, "apply needs -o OUT.npy");
    size_t count = line->operands.count - 1;
    gpuspec_array *inputs = calloc(count, sizeof *inputs), result = {0};
    if (!inputs)
        return out_of_memory(err);
    gpuspec_config *config = read_config(line, NULL, err);
    for (size_t i = 0; i < count; i++)
        upload(context, line->operands.words[1 + i], &inputs[i], err);
    if (gpuspec_apply(context, line->operands.words[0], config, &result, inputs, count, NULL,
                      err) &&
        gpuspec_wait(context, NULL, err))
        download(context, &result, line->output, err);
    gpuspec_free(context, result.data);
    for (size_t i = 0; i < count; i++)
        gpuspec_free(context, inputs[i].data);
    free(inputs);
    gpuspec_config_free(config);
    return !*err;
}
