/* A generator is a C function that writes a variant's source, in place of a template. */
#ifndef GPUSPEC_GENERATOR_H
#define GPUSPEC_GENERATOR_H

#include <gpuspec/config.h>

/* Lives for one call of the generator. It remembers a failure, so emitting needs no checks. */
typedef struct gpuspec_writer gpuspec_writer;

/* `config` is the caller's struct, or NULL if the config came by name. The text must depend only
 * on members in the field table, since those alone tell variants apart. It is called on the thread
 * that asks for the variant, in the "C" locale. It fails by setting *err. */
typedef void gpuspec_generator(gpuspec_writer *writer, const void *config, void *user,
                               gpuspec_error **err);

GPUSPEC_API void gpuspec_emit(gpuspec_writer *writer, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
/* Writes the number at `value` as a bit-exact literal. With GPUSPEC_STRING, `value` is the text. */
GPUSPEC_API void gpuspec_emit_literal(gpuspec_writer *writer, gpuspec_type type, const void *value);

/* The config in either form, to read by name. */
GPUSPEC_API const gpuspec_config *gpuspec_writer_config(const gpuspec_writer *writer);
/* 90 for sm_90. */
GPUSPEC_API int gpuspec_writer_arch(const gpuspec_writer *writer);

#endif
