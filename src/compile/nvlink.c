/* The ordinary device link. */
#include "compile/link.h"

#define OUTPUT "gpuspec-linked.cubin"

/* nvlink tells the kind of a file by its ending. */
static const char *file_name(gsp_workshop *shop, const gsp_link *link, size_t index) {
    const gsp_link_input *input = &link->inputs[index];
    return gsp_arena_printf(&shop->arena, "gpuspec-unit-%zu%s", index,
                            input->is_source ? ".cubin" : strrchr(input->name, '.'));
}

bool gsp_run_nvlink(gsp_link *link, const char *runtime, gpuspec_error **err) {
    gsp_workshop shop;
    bool linked = gsp_workshop_open(&shop, err);
    gsp_workshop_add(&shop, (const char *[]){link->toolkit->nvlink, "-arch", link->target->name,
                                             "-o", OUTPUT, NULL});
    for (size_t i = 0; linked && i < link->input_count; i++) {
        const char *name = file_name(&shop, link, i);
        gsp_texts_add(&shop.argv, name);
        linked = gsp_workshop_write(&shop, name, link->inputs[i].bytes, link->inputs[i].size, err);
    }
    gsp_workshop_add(&shop, (const char *[]){runtime, NULL});
    linked = linked && gsp_workshop_run(&shop, link->patience, &link->log, err) &&
             gsp_workshop_read(&shop, OUTPUT, &link->code.cubin, err);
    for (size_t i = 0; i < link->input_count; i++) {
        const char *name = file_name(&shop, link, i);
        if (name)
            gsp_text_replace(&link->log, name, link->inputs[i].name);
    }
    gsp_workshop_close(&shop);
    return linked;
}
