/* Links compiled units into one program.
 *
 * The result's PTX is all units joined, which tells its kernels and runs on the emulator. For a
 * driver that must do the link itself, each unit's name and own PTX follow, all ended by zeros. */
#ifndef GSP_COMPILE_LINK_H
#define GSP_COMPILE_LINK_H

#include "compile/compile.h"
#include "compile/lto.h"

typedef struct gsp_link_input {
    const char *name;
    bool is_source;
    const gsp_buffer *ptx; /* a source's own, or the result of gsp_list_embedded_ptx */
    const char *bytes;     /* what the toolkit's linker takes; none if only PTX was made */
    size_t size;
} gsp_link_input;

typedef struct gsp_link {
    const char *name;
    const gsp_link_input *inputs;
    size_t input_count;
    const gsp_toolkit *toolkit;
    const gsp_target *target;
    const char *lto_library; /* NULL for an ordinary link */
    gsp_lto_settings lto;
    bool for_emulator, for_bundle;
    gsp_patience patience;
    bool is_partial; /* some unit has no PTX */
    gsp_code code;
    gsp_buffer log;
} gsp_link;

/* Fills `code` and `log`, which the caller frees. */
bool gsp_link_units(gsp_link *link, gpuspec_error **err);
/* The PTX in compiled code: for each source file, its name, its text and why it has none. */
bool gsp_list_embedded_ptx(const gsp_input *input, const gsp_target *target, gsp_buffer *list,
                           gpuspec_error **err);
/* Sets an error from the log of nvlink, nvJitLink or the driver, with C++ names spelt out. */
void gsp_report_link_failure(const char *program, const char *log, gpuspec_error **err);

/* The next of several texts that each end in a zero. */
static inline const char *gsp_next_text(const char *text) {
    return text + strlen(text) + 1;
}

/* These two fill code.cubin. `runtime` is NULL, or the path of the device runtime to add.
 * They are false with no error if the log says why. */
bool gsp_run_nvlink(gsp_link *link, const char *runtime, gpuspec_error **err);
bool gsp_run_nvjitlink(gsp_link *link, const char *runtime, gpuspec_error **err);

/* archive.c: a static library of the inputs, which are objects. */
bool gsp_make_archive(const gsp_link_input *inputs, size_t count, gsp_patience patience,
                      gsp_buffer *archive, gpuspec_error **err);

#endif
