/* Probes are functions, appended to a source, that make the compiler say what PTX alone does not.
 * A probe's name spells a kernel's, its one parameter lists that kernel's parameter types, and its
 * body instantiates the kernel if that is a template. Nothing calls them, so no cubin has them. */
#ifndef GSP_COMPILE_PROBE_H
#define GSP_COMPILE_PROBE_H

#include "base/text.h"

/* The file that errors in probes are reported in. nvcc would put TMPDIR before a relative name. */
#define GSP_PROBE_FILE "/gpuspec-probe"

/* Whether the name needs a probe to exist at all, as `ns::k<float, 4>` does. */
bool gsp_is_instantiation(const char *kernel);
bool gsp_check_kernel_name(const char *kernel, gpuspec_error **err);

/* Adds what seem to be the names of the text's __global__ functions. */
void gsp_list_declared_kernels(gsp_arena *arena, const char *text, gsp_texts *names);

/* A plain name that turns out to be no kernel does no harm. */
void gsp_append_probes(gsp_buffer *text, const gsp_texts *kernels);

/* Reads a probe's demangled name. False if it is no probe, or found no kernel. */
bool gsp_read_probe(gsp_arena *arena, const char *signature, const char **kernel,
                    const char **parameter_types);

#endif
