/* The gpuspec program. It uses the public headers only. */
#ifndef GSP_CLI_CLI_H
#define GSP_CLI_CLI_H

#include <gpuspec/ops.h>
#include <gpuspec/tune.h>

enum { EXIT_USAGE = 2 };

/* Wrong usage is GPUSPEC_ERROR_USAGE. */
#define fail(...) (gpuspec_error_set(__VA_ARGS__), false)
#define misused(err, ...) fail(err, GPUSPEC_ERROR_USAGE, __VA_ARGS__)
#define out_of_memory(err) fail(err, GPUSPEC_ERROR_MEMORY, "out of host memory")

/* Each has room for every word of the command line, and ends with NULL. */
typedef struct word_list {
    const char **words;
    size_t count;
} word_list;

typedef struct command_line {
    word_list operands, settings, config_files, include_dirs, flags, links;
    word_list choices, conditions, answers;
    const char *output, *arch, *kernel, *size;
    const char *block, *tile, *grid, *shared, *cluster;
    const char *budget, *strategy, *seed, *tolerance, *timeout, *report, *t4;
    bool tune, warm_cache, afresh;
    bool cooperative, line_info, lto, help;
} command_line;

/* Groups of options, for a command to say which it takes. */
enum {
    TAKES_VALUES = 1,
    TAKES_SOURCE = 2,
    TAKES_ARCH = 4,
    TAKES_OUTPUT = 8,
    TAKES_LAUNCH = 16,
    TAKES_SEARCH = 32,
    TAKES_SPACE = 64,
    TAKES_TUNE = 128
};

/* command_line.c. argv[0] is the command's name. */
bool command_line_parse(command_line *line, int argc, char **argv, unsigned accepted,
                        gpuspec_error **err);
void command_line_free(command_line *line);
/* Reads whole numbers between separators, and returns their count or -1. */
int parse_extents(const char *text, char separator, int64_t *extents, int most,
                  gpuspec_error **err);

/* inputs.c */
/* Every -c file, or only the one named, and then every -s. */
gpuspec_config *read_config(const command_line *line, const char *only_file, gpuspec_error **err);
gpuspec_program *open_program(gpuspec_context *context, const command_line *line, const char *path,
                              gpuspec_error **err);

typedef bool command_function(gpuspec_context *context, const command_line *line,
                              gpuspec_error **err);
command_function command_info, command_cache, command_render, command_compile, command_bundle,
    command_run, command_tune, command_apply;

/* Returns only if the program cannot start, with the exit status. */
int command_emulate(char **argv);

/* search.c: what tune and apply --tune share. */
bool read_search_options(const command_line *line, gpuspec_tune_options *options,
                         gpuspec_error **err);
/* Prints the closing table and writes the reports. NULL only clears the progress line. */
bool report_tuning(const command_line *line, const gpuspec_tuning *tuning, gpuspec_error **err);

/* team.c. NULL unless mpirun started this process. */
const gpuspec_team *team_join(gpuspec_error **err);
/* One that `failed` just exits, so that mpirun ends the others, which may be waiting for it. */
void team_leave(bool failed);

/* signals.c */
void stop_cleanly_on_signals(gpuspec_context *context);
bool was_signalled(void);
/* For work that stops by itself, and has results to keep. */
void allow_seconds_to_stop(unsigned seconds);
/* Call it before the context is freed. */
void forget_context(void);
void die_of_caught_signal(void);

#endif
