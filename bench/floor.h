/* The same work through the driver, NVRTC and nvcc alone: what no library can beat. */
#ifndef BENCH_FLOOR_H
#define BENCH_FLOOR_H

#include "measure.h"

#include <cuda.h>

/* Returns the driver's function of that name. */
#define DRIVER(name) ((__typeof__(name) *)driver_function(#name))
void (*driver_function(const char *symbol))(void);
/* Makes the primary context current, as the Runtime API would. */
void enter_primary_context(void);

/* Each returns seconds. */
double floor_of_load(const void *image, const char *kernel);
typedef double floor_of_compile(const char *source, int arch);
double floor_of_nvcc(const char *source, int arch);
double floor_of_nvrtc(const char *source, int arch);

#endif
