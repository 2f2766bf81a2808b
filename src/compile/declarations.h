/* What the sources say of a variable and PTX does not: the type of its elements, and that it has an
 * initialiser of zeros, which nvcc drops. It travels in comments at the end of the PTX. */
#ifndef GSP_COMPILE_DECLARATIONS_H
#define GSP_COMPILE_DECLARATIONS_H

#include "compile/interface.h"

bool gsp_note_declarations(gsp_buffer *ptx, const char *const *sources, gpuspec_error **err);
void gsp_read_declarations(gsp_interface *interface, const char *ptx);

#endif
