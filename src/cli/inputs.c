/* The config and the program that a command line names. */
#include "cli/cli.h"
#include "cli/npy.h"

#include <stdlib.h>
#include <string.h>

static bool set_from_file(gpuspec_config *config, const char *name, const char *path,
                          gpuspec_error **err) {
    host_array array;
    bool set = npy_read(path, &array, err) &&
               gpuspec_config_set_array(config, name, array.type, array.data, array.ndim,
                                        array.shape, err);
    host_array_free(&array);
    return set;
}

static bool apply_setting(gpuspec_config *config, const char *setting, gpuspec_error **err) {
    const char *equals = strchr(setting, '=');
    if (!equals)
        return misused(err, "-s takes NAME=VALUE, not \"%s\"", setting);
    char *name = strndup(setting, (size_t)(equals - setting));
    bool set = !name              ? out_of_memory(err)
               : equals[1] == '@' ? set_from_file(config, name, equals + 2, err)
                                  : gpuspec_config_set_text(config, name, equals + 1, err);
    free(name);
    return set;
}

gpuspec_config *read_config(const command_line *line, const char *only_file, gpuspec_error **err) {
    gpuspec_config *config = gpuspec_config_new(err);
    for (const char **path = only_file ? (const char *[]){only_file, NULL}
                                       : line->config_files.words;
         *path; path++)
        gpuspec_config_add_file(config, *path, err);
    for (const char **setting = line->settings.words; *setting && !*err; setting++)
        apply_setting(config, *setting, err);
    return config;
}

gpuspec_program *open_program(gpuspec_context *context, const command_line *line, const char *path,
                              gpuspec_error **err) {
    gpuspec_unit *units = calloc(line->links.count + 1, sizeof *units);
    if (!units)
        (void)out_of_memory(err);
    for (size_t i = 0; units && i < line->links.count; i++)
        units[i].name = line->links.words[i];
    gpuspec_program *program = gpuspec_program_new(
        context,
        GPUSPEC_PROGRAM(.path = path, .include_dirs = line->include_dirs.words,
                        .flags = line->flags.words, .block = line->block, .tile = line->tile,
                        .grid = line->grid, .shared = line->shared, .line_info = line->line_info,
                        .link = units, .lto = line->lto),
        err);
    free(units);
    return program;
}
