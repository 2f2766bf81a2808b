/* gpuspec info and gpuspec cache. */
#include "cli/cli.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool command_info(gpuspec_context *context, const command_line *line, gpuspec_error **err) {
    (void)line;
    char *text = gpuspec_context_describe(context, err);
    if (text)
        fputs(text, stdout);
    free(text);
    return !*err;
}

bool command_cache(gpuspec_context *context, const command_line *line, gpuspec_error **err) {
    static const char *const names[] = {[GPUSPEC_CACHE_STATS] = "stats",
                                        [GPUSPEC_CACHE_PRUNE] = "prune",
                                        [GPUSPEC_CACHE_CLEAR] = "clear"};
    gpuspec_cache_action action = GPUSPEC_CACHE_STATS;
    while (action <= GPUSPEC_CACHE_CLEAR && strcmp(line->operands.words[0], names[action]) != 0)
        action++;
    if (action > GPUSPEC_CACHE_CLEAR)
        return misused(err, "cache takes stats, prune or clear, not %s", line->operands.words[0]);
    gpuspec_cache_stats stats = {.struct_size = sizeof stats};
    if (!gpuspec_cache_manage(context, action, &stats, err))
        return false;
    printf("directory  %s\nfiles      %" PRIu64 " of %" PRIu64 "\nbytes      %" PRIu64
           " of %" PRIu64 "\n",
           stats.directory, stats.files, stats.max_files, stats.bytes, stats.max_bytes);
    if (action != GPUSPEC_CACHE_STATS)
        printf("removed    %" PRIu64 "\n", stats.removed_files);
    return true;
}
