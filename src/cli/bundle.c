/* gpuspec bundle: every file, with every config, for every architecture. */
#include "cli/output.h"

#include <stdlib.h>
#include <string.h>

static void add_for_each_arch(gpuspec_bundle *bundle, gpuspec_program *program,
                              const command_line *line, const char *config_file,
                              gpuspec_error **err) {
    gpuspec_config *config = read_config(line, config_file, err);
    char *archs = strdup(line->arch), *rest = archs;
    if (!archs)
        (void)out_of_memory(err);
    while (rest)
        gpuspec_bundle_add(
            bundle, program,
            GPUSPEC_VARIANT(.kernel = line->kernel, .values = config, .arch = strsep(&rest, ",")),
            err);
    free(archs);
    gpuspec_config_free(config);
}

bool command_bundle(gpuspec_context *context, const command_line *line, gpuspec_error **err) {
    if (!line->arch || !line->output)
        return misused(err, "bundle needs --arch and -o");
    gpuspec_bundle *bundle = gpuspec_bundle_new(err);
    for (const char **path = line->operands.words; *path; path++) {
        gpuspec_program *program = open_program(context, line, *path, err);
        /* With no -c, the list's closing NULL stands for the one config that -s makes. */
        for (size_t i = 0; i == 0 || i < line->config_files.count; i++)
            add_for_each_arch(bundle, program, line, line->config_files.words[i], err);
    }
    size_t size = 0;
    void *bytes = gpuspec_bundle_bytes(bundle, &size, err);
    gpuspec_bundle_free(bundle);
    output_save(line->output, bytes, size, err);
    free(bytes);
    return !*err;
}
