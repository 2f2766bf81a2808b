/* Static libraries, by the system's ar, which also writes the index that host linkers need. */
#include "compile/link.h"

#include "base/file.h"

#define OUTPUT "gpuspec-library.a"

/* Linkers name a member in their messages, so it keeps what is plain in its unit's name. */
static const char *member_name(gsp_workshop *shop, const char *unit, size_t index) {
    const char *base = gsp_path_name(unit);
    size_t length = gsp_word_length(base);
    return gsp_arena_printf(&shop->arena, "%zu/%.*s.o", index, length ? (int)length : 4,
                            length ? base : "unit");
}

bool gsp_make_archive(const gsp_link_input *inputs, size_t count, gsp_patience patience,
                      gsp_buffer *archive, gpuspec_error **err) {
    gsp_workshop shop;
    gsp_buffer log = {0};
    bool made = gsp_workshop_open(&shop, err);
    const char *ar = gsp_path_find_program(&shop.arena, "ar");
    made = made &&
           (ar || gsp_fail(err, GPUSPEC_ERROR_TOOLKIT, "there is no ar on PATH: install binutils"));
    gsp_workshop_add(&shop, (const char *[]){ar, "qcsD", OUTPUT, NULL});
    for (size_t i = 0; made && i < count; i++) {
        const char *name = member_name(&shop, inputs[i].name, i);
        gsp_texts_add(&shop.argv, name);
        made = gsp_workshop_write(&shop, name, inputs[i].bytes, inputs[i].size, err);
    }
    made = made && ((gsp_workshop_run(&shop, patience, &log, err) &&
                     gsp_workshop_read(&shop, OUTPUT, archive, err)) ||
                    gsp_fail(err, GPUSPEC_ERROR_TOOLKIT, "ar failed: %s", gsp_buffer_text(&log)));
    gsp_buffer_free(&log);
    gsp_workshop_close(&shop);
    return made;
}
