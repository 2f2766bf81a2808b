/* The command line's .npy files. */
#include "fuzz/readers.h"

#include "cli/npy.h"

#include <fcntl.h>
#include <unistd.h>

static void check_round_trip(const host_array *array) {
    gpuspec_error *err = NULL;
    host_array again;
    unlink("again.npy");
    output_file file = {"again.npy", .descriptor = creat("again.npy", 0600), .open = true};
    MUST(npy_write_header(&file, array, &err) &&
         output_write(&file, array->data, array->size, &err) && output_close(&file, &err) &&
         npy_read("again.npy", &again, &err));
    MUST(again.type == array->type && again.ndim == array->ndim && again.size == array->size);
    MUST(memcmp(again.shape, array->shape, sizeof again.shape) == 0 &&
         memcmp(again.data, array->data, again.size) == 0);
    host_array_free(&again);
}

bool read_npy(const char *bytes, size_t size, gpuspec_error **err) {
    host_array array = {0};
    /* The file is mapped, where AddressSanitizer would miss a read past its end. */
    if (!npy_parse_header(bytes, size, "input.npy", &array, &(npy_layout){0}, err))
        return false;
    save_input("input.npy", bytes, size);
    if (npy_read("input.npy", &array, err))
        check_round_trip(&array);
    host_array_free(&array);
    return !*err;
}
