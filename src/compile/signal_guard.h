/* While it compiles, NVRTC takes over SIGINT and SIGTERM with a handler that exits the process, and
 * afterwards it restores the program's handlers without their flags. It has no option against that.
 */
#ifndef GSP_COMPILE_SIGNAL_GUARD_H
#define GSP_COMPILE_SIGNAL_GUARD_H

/* Makes this library's own calls of signal() do nothing. `library` is from dlopen. */
void gsp_guard_signals_from(void *library);

#endif
