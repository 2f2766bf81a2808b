/* For tests of the library. Each test is its own process, so these start fresh in each. */
#ifndef TESTS_SUPPORT_LIBRARY_H
#define TESTS_SUPPORT_LIBRARY_H

#include "support/harness.h"

#include <gpuspec/ops.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

extern gpuspec_error *err;
/* All that the context has logged. */
extern char logged[1 << 16];

/* The test's context, with its cache in ./cache. */
gpuspec_context *context(void);
/* Replaces it with a new one, as a new process would have. `options` may be NULL. */
gpuspec_context *renew_context(const gpuspec_context_options *given);
uint64_t count(gpuspec_counter counter);

#define PROGRAM(...) gpuspec_program_new(context(), GPUSPEC_PROGRAM(__VA_ARGS__), &err)
#define TEMPLATE(text) PROGRAM(.source = (text), .name = "t.cu.tpl")

/* These take the config as JSON, or NULL. The texts live until the test ends. */
const gpuspec_config *config_of(const char *json);
const char *render(gpuspec_program *program, const char *json);
const char *ptx_of(gpuspec_program *program, const char *json);
gpuspec_kernel *kernel_of(gpuspec_program *program, const char *name, const char *json);

/* A kernel that stores one int, and what such a kernel stores. */
#define STORES(value) "extern \"C\" __global__ void k(int *out) { *out = " value "; }\n"
int result_of(gpuspec_kernel *kernel);

/* Zeroed device memory, and a host copy of some. Both live until the test ends. */
void *device_zeros(size_t size);
void *fetch(const void *device, size_t size);

void need_gpu(void);
void need_nvrtc(void);
/* Switches to a locale with a decimal comma. */
void use_german_locale(void);
/* Runs a shell command and returns its exit status. */
int shell(const char *command);

#endif
