#include "fuzz/readers.h"

#include "base/file.h"

#include <stdio.h>
#include <stdlib.h>

const reader readers[READER_COUNT] = {
    {"config", read_json_config}, {"template", read_template},   {"ptx", read_ptx},
    {"kernel", read_kernel},      {"container", read_container}, {"npy", read_npy},
    {"cache", read_cache_entry},  {"bundle", read_bundle},       {"result", read_result},
    {"trials", read_trials},
};

void stop_templates_early(void) {
    limit_templates(0.05, 16 << 20, 1 << 20);
}

bool try_reader(const reader *self, const char *bytes, size_t size) {
    gpuspec_error *err = NULL;
    bool accepted = self->read(bytes, size, &err);
    MUST(accepted ? !err : *gpuspec_error_message(err));
    gpuspec_error_clear(&err);
    return accepted;
}

void property_broken(const char *condition, const char *file, int line) {
    fprintf(stderr, "%s:%d: this does not hold: %s\n", file, line, condition);
    abort();
}

/* A file that is written over would make some file systems wait for the disk. */
void save_input(const char *path, const char *bytes, size_t size) {
    (void)remove(path);
    MUST(gsp_file_write(path, bytes, size, NULL));
}
