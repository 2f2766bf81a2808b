/* A plain source gets its config as #define lines. */
#ifndef GSP_GENERATE_DEFINES_H
#define GSP_GENERATE_DEFINES_H

#include "generate/writer.h"

void gsp_write_plain_source(gpuspec_writer *writer);

#endif
