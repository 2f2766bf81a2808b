/* libgpuspec: CUDA kernels specialised to a run-time config.
 *
 * Every call is thread-safe unless its header says otherwise. Option structs start with their
 * size and only grow at the end; their GPUSPEC_ macros fill that in, and zero means default. */
#ifndef GPUSPEC_H
#define GPUSPEC_H

#include <gpuspec/bundle.h>
#include <gpuspec/cache.h>
#include <gpuspec/config.h>
#include <gpuspec/context.h>
#include <gpuspec/error.h>
#include <gpuspec/fields.h>
#include <gpuspec/generator.h>
#include <gpuspec/kernel.h>
#include <gpuspec/launch.h>
#include <gpuspec/memory.h>
#include <gpuspec/program.h>
#include <gpuspec/types.h>

#endif
