#include "cli/npy.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { FIRST_PIPE_SIZE = NPY_LARGEST_HEADER, DOWNLOAD_CHUNK = 4 << 20, TRANSPOSE_BAND = 64 };

bool host_array_measure(host_array *array) {
    size_t bound = array->size = gpuspec_type_size(array->type);
    for (int axis = 0; axis < array->ndim; axis++) {
        size_t extent = (size_t)array->shape[axis];
        if (__builtin_mul_overflow(bound, extent ? extent : 1, &bound) || bound > INT64_MAX / 2)
            return false;
        array->size *= extent;
    }
    return true;
}

void host_array_free(host_array *array) {
    if (array->mapping)
        munmap(array->mapping, array->mapping_size);
    array->mapping = array->data = NULL;
}

/* A descriptor of -1 gives fresh memory. Changes stay private. */
static bool map(host_array *array, int descriptor, size_t size) {
    void *mapping = mmap(NULL, size, PROT_READ | PROT_WRITE,
                         MAP_PRIVATE | (descriptor < 0 ? MAP_ANONYMOUS : 0), descriptor, 0);
    array->mapping = mapping == MAP_FAILED ? NULL : mapping;
    array->mapping_size = size;
    return array->mapping;
}

/* A stream may be endless, so it is read only a little past what its header promises. */
static bool may_have_more(const char *bytes, size_t size) {
    host_array promised = {0};
    npy_layout layout;
    return npy_parse_header(bytes, size, "", &promised, &layout, NULL) &&
           size <= layout.data_offset + promised.size;
}

static bool read_stream(host_array *array, int descriptor, size_t *size) {
    if (!map(array, -1, FIRST_PIPE_SIZE))
        return false;
    ssize_t got;
    for (*size = 0;
         (got = read(descriptor, array->mapping + *size, array->mapping_size - *size)) > 0;) {
        if ((*size += (size_t)got) < array->mapping_size)
            continue;
        if (!may_have_more(array->mapping, *size))
            return true;
        void *grown =
            mremap(array->mapping, array->mapping_size, 2 * array->mapping_size, MREMAP_MAYMOVE);
        if (grown == MAP_FAILED)
            return false;
        array->mapping = grown;
        array->mapping_size *= 2;
    }
    return got == 0;
}

static bool load(const char *path, host_array *array, size_t *size, gpuspec_error **err) {
    struct stat status;
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    bool loaded = descriptor >= 0 && fstat(descriptor, &status) == 0;
    if (loaded) {
        *size = (size_t)status.st_size;
        loaded = S_ISREG(status.st_mode) && *size ? map(array, descriptor, *size)
                                                  : read_stream(array, descriptor, size);
    }
    if (!loaded)
        gpuspec_error_set(err, GPUSPEC_ERROR_FILE, "cannot read %s: %s", path, strerror(errno));
    if (descriptor >= 0)
        close(descriptor);
    return loaded;
}

/* Always inlined with a constant size, so that an element moves in one instruction. */
#define FOR_ELEMENT_SIZE(size, function, ...)                                                      \
    ((size) == 1   ? function(1, __VA_ARGS__)                                                      \
     : (size) == 2 ? function(2, __VA_ARGS__)                                                      \
     : (size) == 4 ? function(4, __VA_ARGS__)                                                      \
                   : function(8, __VA_ARGS__))

__attribute__((always_inline)) static inline void swap_bytes(size_t element_size, char *data,
                                                             size_t size) {
    for (char *element = data; element < data + size; element += element_size) {
        uint64_t bits = 0;
        memcpy(&bits, element, element_size);
        bits = __builtin_bswap64(bits) >> (64 - 8 * element_size);
        memcpy(element, &bits, element_size);
    }
}

/* Takes a band of the first axis at a time, so that both sides use whole cache lines. */
__attribute__((always_inline)) static inline void reverse_axes(size_t element_size,
                                                               const host_array *array, char *to) {
    size_t first_extent = (size_t)array->shape[0], rest = array->size / element_size / first_extent;
    size_t strides[NPY_MOST_AXES] = {1};
    for (int axis = 1; axis < array->ndim; axis++)
        strides[axis] = strides[axis - 1] * (size_t)array->shape[axis - 1];
    for (size_t band = 0; band < first_extent; band += TRANSPOSE_BAND) {
        int64_t index[NPY_MOST_AXES] = {0};
        for (size_t place = 0, source = 0; place < rest; place++) {
            for (size_t i = band; i < first_extent && i < band + TRANSPOSE_BAND; i++)
                memcpy(to + (i * rest + place) * element_size,
                       array->data + (source + i) * element_size, element_size);
            for (int axis = array->ndim - 1; axis > 0; index[axis--] = 0) {
                source += strides[axis];
                if (++index[axis] < array->shape[axis])
                    break;
                source -= strides[axis] * (size_t)array->shape[axis];
            }
        }
    }
}

static bool make_c_order(host_array *array, gpuspec_error **err) {
    host_array ordered = *array;
    if (!map(&ordered, -1, array->size))
        return out_of_memory(err);
    ordered.data = ordered.mapping;
    FOR_ELEMENT_SIZE(gpuspec_type_size(array->type), reverse_axes, array, ordered.data);
    host_array_free(array);
    *array = ordered;
    return true;
}

bool npy_read(const char *path, host_array *array, gpuspec_error **err) {
    *array = (host_array){0};
    size_t file_size = 0;
    npy_layout layout;
    if (*err || !load(path, array, &file_size, err) ||
        !npy_parse_header(array->mapping, file_size, path, array, &layout, err))
        return false;
    size_t present = file_size - layout.data_offset;
    if (present < array->size)
        return fail(err, GPUSPEC_ERROR_FILE,
                    "%s is cut short: its header promises %zu bytes of data, and it has %zu", path,
                    array->size, present);
    if (present > array->size)
        return fail(
            err, GPUSPEC_ERROR_FILE,
            "%s is damaged, or holds several arrays: it has more than the %zu bytes of data "
            "that its header promises",
            path, array->size);
    array->data = array->mapping + layout.data_offset;
    if (layout.swapped)
        FOR_ELEMENT_SIZE(gpuspec_type_size(array->type), swap_bytes, array->data, array->size);
    return !layout.fortran_order || array->ndim < 2 || !array->size || make_c_order(array, err);
}

/* A chunk stays in the processor's cache between the copy and the write. */
bool npy_download(gpuspec_context *context, const host_array *array, const void *device_data,
                  const char *path, output_file *file, gpuspec_error **err) {
    char *chunk = malloc(DOWNLOAD_CHUNK);
    bool saved = (chunk || out_of_memory(err)) && output_open(file, path, err) &&
                 npy_write_header(file, array, err);
    for (size_t done = 0; saved && done < array->size && !was_signalled(); done += DOWNLOAD_CHUNK) {
        size_t size = array->size - done < DOWNLOAD_CHUNK ? array->size - done : DOWNLOAD_CHUNK;
        saved = gpuspec_copy(context, chunk, (const char *)device_data + done, size, err) &&
                output_write(file, chunk, size, err);
    }
    free(chunk);
    return saved && output_close(file, err);
}
