/* gpuspec render and gpuspec compile. */
#include "cli/output.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool translate(gpuspec_context *context, const command_line *line, gpuspec_format format,
                      gpuspec_error **err) {
    gpuspec_program *program = open_program(context, line, line->operands.words[0], err);
    gpuspec_config *config = read_config(line, NULL, err);
    size_t size;
    char *result = gpuspec_program_output(
        program, GPUSPEC_VARIANT(.kernel = line->kernel, .values = config, .arch = line->arch),
        format, &size, err);
    if (result && line->output)
        output_save(line->output, result, size, err);
    else if (result)
        fwrite(result, 1, size, stdout);
    free(result);
    gpuspec_config_free(config);
    return !*err;
}

bool command_render(gpuspec_context *context, const command_line *line, gpuspec_error **err) {
    return translate(context, line, GPUSPEC_SOURCE, err);
}

bool command_compile(gpuspec_context *context, const command_line *line, gpuspec_error **err) {
    static const char *const endings[] = {[GPUSPEC_PTX] = ".ptx",
                                          [GPUSPEC_CUBIN] = ".cubin",
                                          [GPUSPEC_OBJECT] = ".o",
                                          [GPUSPEC_ARCHIVE] = ".a"};
    const char *ending = line->output ? strrchr(line->output, '.') : ".ptx";
    for (gpuspec_format format = GPUSPEC_PTX; ending && format <= GPUSPEC_ARCHIVE; format++)
        if (strcasecmp(ending, endings[format]) == 0)
            return translate(context, line, format, err);
    return misused(err, "-o %s must end in .ptx, .cubin, .o or .a", line->output);
}
