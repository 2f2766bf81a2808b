/* Sorts compiler flags. nvcc hands its arguments to a shell, so paths and macro bodies are taken
 * out to travel by other roads, and the rest must be plain. */
#ifndef GSP_COMPILE_FLAGS_H
#define GSP_COMPILE_FLAGS_H

#include "base/text.h"

typedef struct gsp_flags {
    gsp_texts plain;
    gsp_texts include_dirs, system_dirs; /* absolute; the latter come after all others */
    gsp_buffer macros, includes;         /* lines that stand for flags */
    bool line_info;
    bool hides_inputs; /* a flag reads files that cannot be followed */
} gsp_flags;

/* A flag may hold several words, as in "-Xptxas -v", and a path or a macro's body runs to the next
 * flag of its sort. */
bool gsp_flags_add(gsp_flags *flags, gsp_arena *arena, const char *const *given,
                   gpuspec_error **err);
/* For flags that reach the compiler by themselves: notes what they read, and nothing else. */
void gsp_flags_observe(gsp_flags *flags, gsp_arena *arena, const char *line);
/* Appends the lines that must come before the source. */
void gsp_flags_append_prologue(const gsp_flags *flags, gsp_buffer *text);
bool gsp_flags_ok(const gsp_flags *flags, gpuspec_error **err);
void gsp_flags_free(gsp_flags *flags);

/* Whether a shell would leave the word as it is. */
bool gsp_is_plain_word(const char *word);

#endif
