/* A config built by name at run time: from JSON, a command line or a binding.
 *
 * Names are C identifiers; "outer.inner" reaches into a nested record. Setting a name again
 * replaces its value, except that records merge. A call that fails changes nothing. Many threads
 * may read one config, but none while another changes it. The library keeps no pointer to it. */
#ifndef GPUSPEC_CONFIG_H
#define GPUSPEC_CONFIG_H

#include <gpuspec/fields.h>

typedef struct gpuspec_config gpuspec_config;

GPUSPEC_API gpuspec_config *gpuspec_config_new(gpuspec_error **err);
GPUSPEC_API void gpuspec_config_free(gpuspec_config *config);

GPUSPEC_API bool gpuspec_config_set_bool(gpuspec_config *config, const char *name, bool value,
                                         gpuspec_error **err);
GPUSPEC_API bool gpuspec_config_set_int(gpuspec_config *config, const char *name, int64_t value,
                                        gpuspec_error **err);
GPUSPEC_API bool gpuspec_config_set_float(gpuspec_config *config, const char *name, double value,
                                          gpuspec_error **err);
GPUSPEC_API bool gpuspec_config_set_string(gpuspec_config *config, const char *name,
                                           const char *value, gpuspec_error **err);
/* Numbers of any type in row-major order, as nested lists. With `ndim` 0 it is one number. */
GPUSPEC_API bool gpuspec_config_set_array(gpuspec_config *config, const char *name,
                                          gpuspec_type type, const void *data, int ndim,
                                          const int64_t *shape, gpuspec_error **err);
/* A C number, else JSON, else the text as a string. Text that opens with [ or { must be JSON. */
GPUSPEC_API bool gpuspec_config_set_text(gpuspec_config *config, const char *name, const char *text,
                                         gpuspec_error **err);

/* Each of these sets every name in its input. JSON may also hold NaN, Infinity and -Infinity. */
GPUSPEC_API bool gpuspec_config_add_struct(gpuspec_config *config, const gpuspec_field *fields,
                                           const void *values, gpuspec_error **err);
GPUSPEC_API bool gpuspec_config_add_json(gpuspec_config *config, const char *json,
                                         gpuspec_error **err);
GPUSPEC_API bool gpuspec_config_add_file(gpuspec_config *config, const char *path,
                                         gpuspec_error **err);

/* Reads a number as `type`, or a `const char *` with GPUSPEC_STRING, which lives as long as the
 * config. In a name, a number picks from a list: "taps.0". */
GPUSPEC_API bool gpuspec_config_get(const gpuspec_config *config, const char *name,
                                    gpuspec_type type, void *value, gpuspec_error **err);
/* The length of a list, 1 for any other value, 0 for a name that is not set. */
GPUSPEC_API size_t gpuspec_config_count(const gpuspec_config *config, const char *name);
/* One line with sorted names that reads back bit for bit. Release it with free(). */
GPUSPEC_API char *gpuspec_config_to_json(const gpuspec_config *config, gpuspec_error **err);

#endif
