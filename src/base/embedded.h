/* Files built into the library, so that it needs none at run time. */
#ifndef GSP_BASE_EMBEDDED_H
#define GSP_BASE_EMBEDDED_H

#include <gpuspec/program.h>

/* Each list ends with {NULL, NULL}. embed.sh writes them. */
extern const gpuspec_header gsp_shipped_templates[];
extern const gpuspec_header gsp_nvrtc_headers[];

/* The text of that name in a list, which may be NULL. */
const char *gsp_header_find(const gpuspec_header *headers, const char *name);

#endif
