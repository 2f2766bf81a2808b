#include "cli/cli.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] =
    "usage: gpuspec COMMAND ...\n"
    "\n"
    "  info                         driver, devices, compilers, directories, and what is wrong\n"
    "  render  FILE [CONFIG] [--arch sm_90]                      source to stdout\n"
    "  compile FILE [CONFIG] [--arch sm_90] [-o OUT.ptx|.cubin|.o|.a]  else PTX to stdout\n"
    "  run     FILE [CONFIG] [--kernel NAME] --size X[,Y[,Z]] [SHAPE] ARG...\n"
    "  tune    (as run) [SPACE] [SEARCH]          find, store and run the fastest config\n"
    "  apply   OP [CONFIG] IN.npy... -o OUT.npy [--tune [SEARCH]]\n"
    "  bundle  FILE... [CONFIG] --arch A[,B] -o OUT              each -c is one config\n"
    "  cache   stats|prune|clear\n"
    "  emulate PROGRAM [ARG...]     run a CUDA program on the CPU\n"
    "\n"
    "CONFIG  -s NAME=VALUE (a C number, JSON, @FILE.npy, else a string)   -c FILE.json\n"
    "        -I DIR   --flag FLAG   --line-info   --link FILE   --lto\n"
    "SHAPE   --block X[,Y[,Z]]   --tile ... (default: the block)   --grid ...   --shared BYTES\n"
    "        each a Lua expression over the config;   --cluster X[,Y[,Z]]   --cooperative\n"
    "ARG     in:A.npy   out:B.npy:f32:1024x768   inout:A.npy:B.npy   var:NAME:A.npy\n"
    "        i32:5   i64:5   f32:2.5 ...\n"
    "SPACE   --try NAME=V1,V2,...   --where LUA   --answer B.npy=RIGHT.npy   --tolerance 1e-4\n"
    "SEARCH  --budget 30s|5m|TRIES   --strategy model|random|exhaustive   --seed N   --timeout 5s\n"
    "        --warm-cache   --afresh   --report OUT.html   --t4 OUT.json\n"
    "\n"
    "With no GPU, set GPUSPEC_DEVICE=cpu. Exit status: 0 done, 1 failed, 2 wrong usage.\n";

static const struct command {
    const char *name;
    command_function *run;
    unsigned accepted;
    size_t fewest_operands, most_operands;
    const char *operands;
} commands[] = {
    {"info", command_info, 0, 0, 0, "no operand"},
    {"render", command_render, TAKES_VALUES | TAKES_SOURCE | TAKES_ARCH, 1, 1, "one FILE"},
    {"compile", command_compile, TAKES_VALUES | TAKES_SOURCE | TAKES_ARCH | TAKES_OUTPUT, 1, 1,
     "one FILE"},
    {"run", command_run, TAKES_VALUES | TAKES_SOURCE | TAKES_LAUNCH, 1, SIZE_MAX,
     "a FILE and the kernel's arguments"},
    {"tune", command_tune, TAKES_VALUES | TAKES_SOURCE | TAKES_LAUNCH | TAKES_SEARCH | TAKES_SPACE,
     1, SIZE_MAX, "a FILE and the kernel's arguments"},
    {"apply", command_apply, TAKES_VALUES | TAKES_OUTPUT | TAKES_SEARCH | TAKES_TUNE, 2, SIZE_MAX,
     "an operation and its inputs"},
    {"bundle", command_bundle, TAKES_VALUES | TAKES_SOURCE | TAKES_ARCH | TAKES_OUTPUT, 1, SIZE_MAX,
     "at least one FILE"},
    {"cache", command_cache, 0, 1, 1, "stats, prune or clear"},
    {NULL, NULL, 0, 0, 0, NULL},
};

static void run_command(const struct command *command, int argc, char **argv, gpuspec_error **err) {
    command_line line;
    if (command_line_parse(&line, argc, argv, command->accepted, err) && line.help) {
        fputs(usage, stdout);
    } else if (line.operands.count < command->fewest_operands ||
               line.operands.count > command->most_operands) {
        gpuspec_error_set(err, GPUSPEC_ERROR_USAGE, "%s takes %s", command->name,
                          command->operands);
    } else if (!*err) {
        gpuspec_context *context = gpuspec_context_new(NULL, err);
        stop_cleanly_on_signals(context);
        if (context)
            command->run(context, &line, err);
        forget_context();
        gpuspec_context_free(context);
    }
    command_line_free(&line);
}

static void dispatch(int argc, char **argv, gpuspec_error **err) {
    const struct command *command = commands;
    while (command->name && strcmp(command->name, argv[0]) != 0)
        command++;
    if (command->name)
        run_command(command, argc, argv, err);
    else if (strcmp(argv[0], "--version") == 0)
        printf("gpuspec %s\n", gpuspec_version());
    else if (strcmp(argv[0], "--help") == 0 || strcmp(argv[0], "-h") == 0 ||
             strcmp(argv[0], "help") == 0)
        fputs(usage, stdout);
    else
        gpuspec_error_set(err, GPUSPEC_ERROR_USAGE, "%s is not a command", argv[0]);
}

static int report(const gpuspec_error *error) {
    const char *log = gpuspec_error_log(error);
    fprintf(stderr, "gpuspec: %s\n%s%s", gpuspec_error_message(error), log,
            *log && log[strlen(log) - 1] != '\n' ? "\n" : "");
    if (gpuspec_error_code(error) != GPUSPEC_ERROR_USAGE)
        return EXIT_FAILURE;
    fputs("Try gpuspec --help.\n", stderr);
    return EXIT_USAGE;
}

int main(int argc, char **argv) {
    if (argc < 2) {
        fputs(usage, stderr);
        return EXIT_USAGE;
    }
    if (strcmp(argv[1], "emulate") == 0)
        return command_emulate(argv + 2);
    gpuspec_error *err = NULL;
    dispatch(argc - 1, argv + 1, &err);
    die_of_caught_signal();
    if (fflush(stdout) != 0 || ferror(stdout))
        gpuspec_error_set(&err, GPUSPEC_ERROR_FILE, "cannot write the output: %s", strerror(errno));
    int status = err ? report(err) : EXIT_SUCCESS;
    gpuspec_error_clear(&err);
    team_leave(status != EXIT_SUCCESS);
    return status;
}
