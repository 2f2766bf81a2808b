#include "report/json.h"

#include "report/printable.h"

static gsp_value mended(gsp_arena *arena, const gsp_value *value) {
    gsp_value copy = *value;
    if (gsp_value_has_text(value))
        copy.text = gsp_as_utf8(arena, value->text);
    if (gsp_value_has_items(value)) {
        gsp_value *items = gsp_arena_alloc(arena, value->count, sizeof *items);
        copy.count = items ? value->count : 0;
        copy.items = items;
        for (size_t i = 0; i < copy.count; i++)
            items[i] = mended(arena, &value->items[i]);
    }
    return copy;
}

json_t *gsp_report_json(gsp_arena *arena, const gsp_value *value) {
    gsp_value copy = mended(arena, value);
    return gsp_json_from_value(&copy);
}
