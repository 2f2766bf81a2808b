#include "core/names.h"

#include "base/map.h"

typedef struct checker {
    const gsp_origin *origin;
    const gsp_texts *declared;
    gsp_map whole, outer; /* "a.b" is read whole, and "a" only for its parts */
    gsp_buffer path;
} checker;

static bool learn(checker *self, const char *name) {
    bool learnt = gsp_map_put(&self->whole, name, strlen(name), self);
    for (const char *dot = name; learnt && (dot = strchr(dot, '.')); dot++)
        learnt = gsp_map_put(&self->outer, name, (size_t)(dot - name), self);
    return learnt;
}

static bool refuse(const checker *self, const char *name, gpuspec_error **err) {
    gsp_suggestion near = {.wanted = name};
    for (size_t i = 0; i < gsp_texts_count(self->declared); i++)
        gsp_suggestion_offer(&near, gsp_texts_at(self->declared, i));
    return gsp_fail(err, GPUSPEC_ERROR_CONFIG, "%s has no option %s%s%s%s",
                    self->origin->options.name, name, near.best ? "; did you mean " : "",
                    near.best ? near.best : "", near.best ? "?" : "");
}

static bool check_record(checker *self, const gsp_value *record, gpuspec_error **err);

static bool check_item(checker *self, const gsp_value *item, gpuspec_error **err) {
    const char *name = gsp_buffer_text(&self->path), *launch = self->origin->launch;
    if (gsp_map_get(&self->whole, name, self->path.size) ||
        gsp_text_find_word(launch, launch, name))
        return true;
    if (!gsp_value_has_items(item) || !gsp_map_get(&self->outer, name, self->path.size))
        return refuse(self, name, err);
    return item->kind == GSP_LIST || check_record(self, item, err);
}

static bool check_record(checker *self, const gsp_value *record, gpuspec_error **err) {
    size_t start = self->path.size;
    bool checked = true;
    for (size_t i = 0; checked && i < record->count; i++) {
        gsp_buffer_printf(&self->path, "%s%s", start ? "." : "", record->items[i].name);
        checked = gsp_buffer_ok(&self->path, err) && check_item(self, &record->items[i], err);
        gsp_buffer_truncate(&self->path, start);
    }
    return checked;
}

bool gsp_check_config_names(const gsp_origin *origin, const gsp_value *config,
                            const gsp_texts *declared, gpuspec_error **err) {
    if (!gsp_origin_is_template(origin))
        return true;
    checker self = {.origin = origin, .declared = declared};
    bool checked = true;
    for (size_t i = 0; checked && i < gsp_texts_count(declared); i++)
        checked = learn(&self, gsp_texts_at(declared, i)) || gsp_fail_memory(err);
    checked = checked && check_record(&self, config, err);
    gsp_map_free(&self.whole);
    gsp_map_free(&self.outer);
    gsp_buffer_free(&self.path);
    return checked;
}
