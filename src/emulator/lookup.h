/* The emulator: the CUDA Driver API on the CPU. */
#ifndef GSP_EMULATOR_LOOKUP_H
#define GSP_EMULATOR_LOOKUP_H

/* Answers as dlsym would on libcuda.so.1, by exported name: "cuMemAlloc_v2". NULL if unknown.
 *
 * It also knows "gpuspecEmulatorFault", a `const char *(*)(void)`. That gives the report of the
 * fault that spoilt the current context; else, if this thread's last call failed over a kernel
 * that the emulator does not support or a wrong GPUSPEC_CHECK, the reason; else NULL. */
void *gsp_emulator_lookup(const char *symbol);

#endif
