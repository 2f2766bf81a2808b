/* A header is a magic string, a version, a length and a Python dict:
 * {'descr': '<f4', 'fortran_order': False, 'shape': (3, 4), } */
#include "cli/npy.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAGIC "\x93NUMPY"
#define SPACES " \t\r\n"

enum { MAGIC_SIZE = sizeof MAGIC - 1, LENGTH_OFFSET = MAGIC_SIZE + 2, DATA_ALIGNMENT = 64 };

/* NumPy has no bfloat16, and saves the extension type as two raw bytes. */
static const char *const codes[] = {
    [GPUSPEC_BOOL] = "b1", [GPUSPEC_I8] = "i1",  [GPUSPEC_U8] = "u1",   [GPUSPEC_I16] = "i2",
    [GPUSPEC_U16] = "u2",  [GPUSPEC_I32] = "i4", [GPUSPEC_U32] = "u4",  [GPUSPEC_I64] = "i8",
    [GPUSPEC_U64] = "u8",  [GPUSPEC_F16] = "f2", [GPUSPEC_BF16] = "V2", [GPUSPEC_F32] = "f4",
    [GPUSPEC_F64] = "f8",
};

static const char *value_of(const char *dict, const char *key) {
    const char *at = strstr(dict, key);
    return at ? at + strlen(key) + strspn(at + strlen(key), "'\":" SPACES) : "";
}

static bool read_type(const char *dict, const char *path, host_array *array, npy_layout *layout,
                      gpuspec_error **err) {
    const char *descr = value_of(dict, "descr"), *code = descr + strspn(descr, "<>|=");
    int length = (int)strcspn(code, "'\"");
    layout->swapped = *descr == '>';
    for (gpuspec_type type = GPUSPEC_BOOL; type <= GPUSPEC_F64; type++)
        if (length == 2 && strncmp(code, codes[type], 2) == 0) {
            array->type = type;
            return true;
        }
    if (!*descr)
        return fail(err, GPUSPEC_ERROR_FILE, "%s is damaged: its header names no type", path);
    if (*descr == '[')
        return fail(err, GPUSPEC_ERROR_FILE,
                    "%s holds records; save one field, or a view of plain numbers", path);
    return fail(
        err, GPUSPEC_ERROR_FILE,
        "%s holds the type '%.*s', but only bools, integers and floats of up to 64 bits are read%s",
        path, length, code, *code == 'c' ? "; save a real view of a complex array" : "");
}

static bool refuse_shape(const char *path, gpuspec_error **err) {
    return fail(err, GPUSPEC_ERROR_FILE, "%s is damaged: its header has no possible shape", path);
}

static bool read_shape(const char *dict, const char *path, host_array *array, gpuspec_error **err) {
    const char *at = value_of(dict, "shape");
    if (*at++ != '(')
        return refuse_shape(path, err);
    for (char *end; *(at += strspn(at, SPACES)) != ')'; at = end + strspn(end, "L," SPACES)) {
        long long extent = strtoll(at, &end, 10);
        if (end == at || extent < 0)
            return refuse_shape(path, err);
        if (array->ndim == NPY_MOST_AXES)
            return fail(err, GPUSPEC_ERROR_LIMIT, "%s passes the limit of %d axes", path,
                        NPY_MOST_AXES);
        array->shape[array->ndim++] = extent;
    }
    return host_array_measure(array) ||
           fail(err, GPUSPEC_ERROR_LIMIT, "%s has a shape that passes the limit of 2^62 bytes",
                path);
}

static bool read_dict(const char *dict, const char *path, host_array *array, npy_layout *layout,
                      gpuspec_error **err) {
    const char *order = value_of(dict, "fortran_order");
    layout->fortran_order = strncmp(order, "True", strlen("True")) == 0;
    if (!read_type(dict, path, array, layout, err))
        return false;
    if (!layout->fortran_order && strncmp(order, "False", strlen("False")) != 0)
        return fail(err, GPUSPEC_ERROR_FILE, "%s is damaged: its header has no fortran_order",
                    path);
    return read_shape(dict, path, array, err);
}

bool npy_parse_header(const char *bytes, size_t size, const char *path, host_array *array,
                      npy_layout *layout, gpuspec_error **err) {
    if (size >= 2 && memcmp(bytes, "PK", 2) == 0)
        return fail(err, GPUSPEC_ERROR_FILE,
                    "%s is a zip or .npz archive; unpack the .npy files in it", path);
    if (size < MAGIC_SIZE || memcmp(bytes, MAGIC, MAGIC_SIZE) != 0)
        return fail(err, GPUSPEC_ERROR_FILE, "%s is %s", path, size ? "not a .npy file" : "empty");
    int version = size > MAGIC_SIZE ? (unsigned char)bytes[MAGIC_SIZE] : 1;
    if (version < 1 || version > 3)
        return fail(err, GPUSPEC_ERROR_FILE, "%s is .npy version %d, but only 1 to 3 are read",
                    path, version);
    size_t length_size = version == 1 ? 2 : 4, start = LENGTH_OFFSET + length_size;
    uint32_t length = 0;
    if (size >= start)
        memcpy(&length, bytes + LENGTH_OFFSET, length_size);
    layout->data_offset = start + length;
    if (layout->data_offset > NPY_LARGEST_HEADER)
        return fail(err, GPUSPEC_ERROR_LIMIT,
                    "%s has a header of %zu bytes, and the limit is %d MiB", path,
                    layout->data_offset, NPY_LARGEST_HEADER >> 20);
    if (size < layout->data_offset)
        return fail(err, GPUSPEC_ERROR_FILE, "%s is cut short in its header", path);
    char *dict = strndup(bytes + start, length);
    bool read = dict ? read_dict(dict, path, array, layout, err) : out_of_memory(err);
    free(dict);
    return read;
}

bool npy_write_header(output_file *file, const host_array *array, gpuspec_error **err) {
    enum { DICT_OFFSET = LENGTH_OFFSET + 2, ROOM_BESIDE_SHAPE = 4 * DATA_ALIGNMENT };
    char header[ROOM_BESIDE_SHAPE + NPY_MOST_AXES * sizeof "9223372036854775807, "] = MAGIC "\1";
    char *end = header + DICT_OFFSET;
    end += sprintf(end, "{'descr': '%c%s', 'fortran_order': False, 'shape': (",
                   gpuspec_type_size(array->type) == 1 ? '|' : '<', codes[array->type]);
    for (int axis = 0; axis < array->ndim; axis++)
        end += sprintf(end, "%" PRId64 "%s", array->shape[axis],
                       axis + 1 < array->ndim ? ", "
                       : axis                 ? ""
                                              : ",");
    end += sprintf(end, "), }");
    end += sprintf(end, "%*s\n", (int)(DATA_ALIGNMENT - 1 - (end - header) % DATA_ALIGNMENT), "");
    memcpy(header + LENGTH_OFFSET, &(uint16_t){(uint16_t)(end - header - DICT_OFFSET)}, 2);
    return output_write(file, header, (size_t)(end - header), err);
}
