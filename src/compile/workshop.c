#include "compile/workshop.h"

#include "base/file.h"
#include "base/process.h"
#include "base/scratch_dir.h"

bool gsp_workshop_open(gsp_workshop *shop, gpuspec_error **err) {
    *shop = (gsp_workshop){0};
    shop->directory = gsp_scratch_dir_make(&shop->arena, err);
    return shop->directory;
}

void gsp_workshop_close(gsp_workshop *shop) {
    gsp_scratch_dir_remove(shop->directory);
    gsp_buffer_free(&shop->argv.items);
    gsp_arena_free(&shop->arena);
}

const char *gsp_workshop_path(gsp_workshop *shop, const char *name) {
    return name ? gsp_arena_printf(&shop->arena, "%s/%s", shop->directory, name) : NULL;
}

bool gsp_workshop_write(gsp_workshop *shop, const char *name, const void *bytes, size_t size,
                        gpuspec_error **err) {
    const char *path = gsp_workshop_path(shop, name);
    const char *parent = path ? gsp_path_directory(&shop->arena, path) : NULL;
    return bytes && parent
               ? gsp_directory_make(parent, err) && gsp_file_write(path, bytes, size, err)
               : gsp_fail_memory(err);
}

bool gsp_workshop_read(gsp_workshop *shop, const char *name, gsp_buffer *contents,
                       gpuspec_error **err) {
    const char *path = gsp_workshop_path(shop, name);
    return path ? gsp_file_exists(path) && gsp_file_read(path, contents, err)
                : gsp_fail_memory(err);
}

void gsp_workshop_add(gsp_workshop *shop, const char *const *words) {
    GSP_EACH_TEXT(word, words)
    gsp_texts_add(&shop->argv, *word);
}

bool gsp_workshop_run(gsp_workshop *shop, gsp_patience patience, gsp_buffer *log,
                      gpuspec_error **err) {
    gsp_process process = {.argv = gsp_texts_finish(&shop->argv, &shop->arena),
                           .variables = (const char *[]){"TMPDIR=.", "LC_ALL=C", NULL},
                           .directory = shop->directory,
                           .timeout_seconds = patience.timeout_seconds,
                           .cancel = patience.cancel};
    int status = 0;
    if (!gsp_arena_ok(&shop->arena, err) || !gsp_process_run(&process, log, &status, err))
        return false;
    const char *said = gsp_buffer_text(log);
    return status == GSP_EXIT_UNKNOWN ? !strstr(said, " fatal  ") && !strstr(said, "nvlink error")
                                      : status == 0;
}
