/* Configs and templates, through the public calls. */
#include "fuzz/readers.h"

#include "base/text.h"
#include "config/config.h"

#include <gpuspec.h>
#include <stdlib.h>

static gpuspec_context_options settings = {.struct_size = sizeof settings, .tuning_dir = "tuning"};

void limit_templates(double seconds, size_t memory, size_t source_bytes) {
    settings.template_seconds = seconds;
    settings.template_memory = memory;
    settings.source_bytes = source_bytes;
}

static char *render(const char *name, const char *source, const gpuspec_config *config,
                    gpuspec_error **err) {
    static gpuspec_context *context;
    if (!context)
        context = gpuspec_context_new(&settings, err);
    gpuspec_program *program =
        gpuspec_program_new(context, GPUSPEC_PROGRAM(.source = source, .name = name), err);
    char *text = gpuspec_program_output(program, GPUSPEC_VARIANT(.values = config, .arch = "sm_80"),
                                        GPUSPEC_SOURCE, NULL, err);
    gpuspec_program_free(program);
    return text;
}

static void check_round_trip(const gpuspec_config *config) {
    gpuspec_config *again = gpuspec_config_new(NULL);
    gpuspec_error *err = NULL;
    char *json = gpuspec_config_to_json(config, NULL);
    MUST(json);
    /* Numbers can grow as they are written, past the limit on a text. */
    if (gpuspec_config_add_json(again, json, &err))
        MUST(gsp_value_matches(&again->record, &config->record));
    else
        MUST(gpuspec_error_code(err) == GPUSPEC_ERROR_LIMIT &&
             strstr(gpuspec_error_message(err), "MiB"));
    gpuspec_error_clear(&err);
    free(json);
    gpuspec_config_free(again);
}

bool read_json_config(const char *bytes, size_t size, gpuspec_error **err) {
    gpuspec_config *config = gpuspec_config_new(err);
    save_input("config.json", bytes, size);
    if (gpuspec_config_add_file(config, "config.json", err)) {
        check_round_trip(config);
        free(render("plain.cu", "#pragma unroll loop_unroll_factor\n", config, err));
    }
    gpuspec_config_free(config);
    return !*err;
}

/* As Notepad would save it. */
static const char *with_mark_and_crlf(gsp_arena *arena, const char *text) {
    gsp_buffer saved = {0};
    gsp_buffer_puts(&saved, "\xef\xbb\xbf");
    gsp_buffer_puts(&saved, text);
    gsp_text_replace(&saved, "\n", "\r\n");
    return gsp_arena_take(arena, &saved);
}

static void check_same_text(gsp_arena *arena, const char *template, const gpuspec_config *config,
                            const char *text) {
    gpuspec_error *err = NULL;
    bool is_clean = !strchr(template, '\r') && !(*template & 0x80);
    char *again =
        render("t.cu.tpl", is_clean ? with_mark_and_crlf(arena, template) : template, config, &err);
    MUST(again ? gsp_equal(again, text) : gpuspec_error_code(err) == GPUSPEC_ERROR_LIMIT);
    gpuspec_error_clear(&err);
    free(again);
}

bool read_template(const char *bytes, size_t size, gpuspec_error **err) {
    gsp_arena arena = {0};
    gpuspec_config *config = gpuspec_config_new(err);
    char *template = gsp_arena_copy(&arena, bytes, size), *json = strchr(template, '\f');
    if (json) {
        *json++ = '\0';
        gpuspec_config_add_json(config, json, err);
    }
    char *text = render("t.cu.tpl", template, config, err);
    if (text)
        check_same_text(&arena, template, config, text);
    free(text);
    gpuspec_config_free(config);
    gsp_arena_free(&arena);
    return !*err;
}
