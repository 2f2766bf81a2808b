/* A plain source gets its config as #define lines. */
#ifndef GSP_GENERATE_DEFINES_H
#define GSP_GENERATE_DEFINES_H

#include "generate/writer.h"

void gsp_write_plain_source(gpuspec_writer *writer);
/* Adds the lines that the config becomes. */
bool gsp_digest_defines(const gsp_value *config, gsp_digest *digest, gpuspec_error **err);

#endif
