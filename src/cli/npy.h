/* NumPy's .npy files, versions 1 to 3. */
#ifndef GSP_CLI_NPY_H
#define GSP_CLI_NPY_H

#include "cli/output.h"

enum { NPY_MOST_AXES = 64, NPY_LARGEST_HEADER = 1 << 20 };

/* In C order and the host's byte order. */
typedef struct host_array {
    gpuspec_type type;
    int ndim;
    int64_t shape[NPY_MOST_AXES];
    size_t size; /* in bytes */
    char *data;
    char *mapping; /* holds the data */
    size_t mapping_size;
} host_array;

/* Free the array after a failure too. */
bool npy_read(const char *path, host_array *array, gpuspec_error **err);
void host_array_free(host_array *array);
/* Sets `size` from the type and shape. False if no memory could hold that. */
bool host_array_measure(host_array *array);

/* Opens and writes the file: the type and shape of `array`, and data from the device. */
bool npy_download(gpuspec_context *context, const host_array *array, const void *device_data,
                  const char *path, output_file *file, gpuspec_error **err);

/* npy_header.c */
typedef struct npy_layout {
    size_t data_offset;
    bool fortran_order, swapped;
} npy_layout;

bool npy_parse_header(const char *bytes, size_t size, const char *path, host_array *array,
                      npy_layout *layout, gpuspec_error **err);
bool npy_write_header(output_file *file, const host_array *array, gpuspec_error **err);

#endif
