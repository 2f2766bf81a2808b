#include "generate/defines.h"

#include "base/neutral.h"
#include "config/number.h"
#include "generate/literal.h"

#define UNROLL_PREFIX "loop_unroll_factor"

/* Follows the source and compares each macro's spelling with what the config gave it: its length,
 * and as much of its text as a compiler will evaluate. */
static const char override_check[] =
    "#line 1 \"gpuspec-config\"\n"
    "#define gpuspec_spell_(...) #__VA_ARGS__\n"
    "#define gpuspec_spell(...) gpuspec_spell_(__VA_ARGS__)\n"
    "__host__ __device__ constexpr bool gpuspec_same(const char *gpuspec_a, const char *gpuspec_b, "
    "int gpuspec_n) {\n"
    "  return gpuspec_n == 1 ? *gpuspec_a == *gpuspec_b : gpuspec_same(gpuspec_a, gpuspec_b, "
    "gpuspec_n / 2) &&\n"
    "    gpuspec_same(gpuspec_a + gpuspec_n / 2, gpuspec_b + gpuspec_n / 2, gpuspec_n - gpuspec_n "
    "/ 2);\n"
    "}\n"
    "#define gpuspec_kept(gpuspec_a, ...) (sizeof gpuspec_spell(gpuspec_a) == sizeof "
    "gpuspec_spell(__VA_ARGS__) && \\\n"
    "  gpuspec_same(gpuspec_spell(gpuspec_a), gpuspec_spell(__VA_ARGS__), \\\n"
    "    sizeof gpuspec_spell(gpuspec_a) < 4096 ? sizeof gpuspec_spell(gpuspec_a) : 4096))\n";

typedef struct definitions {
    gsp_buffer lines, checks;
    gsp_buffer name; /* of the value at hand: "outer_inner" */
} definitions;

static void free_definitions(definitions *all) {
    gsp_buffer_free(&all->lines);
    gsp_buffer_free(&all->checks);
    gsp_buffer_free(&all->name);
}

static bool is_type_keyword(const char *word, size_t length) {
    static const char *const keywords[] = {"signed", "unsigned", "char", "short", "int", "long"};
    for (size_t i = 0; i < GSP_COUNT(keywords); i++)
        if (strlen(keywords[i]) == length && gsp_starts_with(word, keywords[i]))
            return true;
    return false;
}

/* `float`, `ns::T` and `unsigned long` can only name something; any other string is data. */
static bool is_name(const char *text) {
    bool spaced = strchr(text, ' ');
    for (const char *separator = spaced ? " " : "::";; text += strlen(separator)) {
        size_t length = gsp_word_length(text);
        if (!length || gsp_is_digit(*text) || (spaced && !is_type_keyword(text, length)))
            return false;
        text += length;
        if (!gsp_starts_with(text, separator))
            return !*text;
    }
}

static void append_value(gsp_buffer *text, const gsp_value *value) {
    uint64_t bits;
    if (gsp_value_has_items(value)) {
        gsp_buffer_putc(text, '{');
        for (size_t i = 0; i < value->count; i++) {
            gsp_buffer_puts(text, i ? ", " : "");
            append_value(text, &value->items[i]);
        }
        gsp_buffer_putc(text, '}');
    } else if (gsp_number_store(value, gsp_number_type(value), &bits)) {
        gsp_append_literal(text, GSP_CUDA_C, gsp_number_type(value), &bits);
    } else if (is_name(value->text)) {
        gsp_buffer_puts(text, value->text);
    } else {
        gsp_append_string_literal(text, value->text, strlen(value->text));
    }
}

static void define_one(definitions *all, const char *suffix, const gsp_value *value) {
    gsp_buffer spelling = {0};
    append_value(&spelling, value);
    const char *name = gsp_buffer_text(&all->name), *text = gsp_buffer_text(&spelling);
    all->lines.failed |= spelling.failed || all->name.failed;
    /* `#pragma unroll` takes a constant but does not expand a macro. */
    if (gsp_starts_with(name, UNROLL_PREFIX) && value->kind == GSP_INTEGER) {
        gsp_buffer_printf(&all->lines, "constexpr int %s%s = %s;\n", name, suffix, text);
    } else {
        gsp_buffer_printf(&all->lines, "#define %s%s %s\n", name, suffix, text);
        gsp_buffer_printf(
            &all->checks,
            "#ifdef %s%s\nstatic_assert(gpuspec_kept(%s%s, %s), \"the source overrides %s%s, which "
            "the config sets: put its #define inside #ifndef\");\n#endif\n",
            name, suffix, name, suffix, text, name, suffix);
    }
    gsp_buffer_free(&spelling);
}

static bool holds_record(const gsp_value *value) {
    for (size_t i = 0; value->kind == GSP_LIST && i < value->count; i++)
        if (holds_record(&value->items[i]))
            return true;
    return value->kind == GSP_RECORD;
}

/* Records have no order that an initialiser could follow, so their members get names. */
static void define_all(definitions *all, const gsp_value *value) {
    size_t name_length = all->name.size;
    if (value->kind == GSP_LIST)
        define_one(all, "_count",
                   &(gsp_value){.kind = GSP_INTEGER, .integer = (int64_t)value->count});
    if (!holds_record(value)) {
        define_one(all, "", value);
        return;
    }
    for (size_t i = 0; i < value->count; i++) {
        if (value->kind == GSP_LIST)
            gsp_buffer_printf(&all->name, "_%zu", i);
        else
            gsp_buffer_printf(&all->name, "%s%s", name_length ? "_" : "", value->items[i].name);
        define_all(all, &value->items[i]);
        gsp_buffer_truncate(&all->name, name_length);
    }
}

/* A factor of 0 leaves the loop to the compiler. */
static bool is_unroll_by_zero(const char *line, size_t length, const gsp_value *config) {
    if (!memmem(line, length, "#pragma unroll", strlen("#pragma unroll")))
        return false;
    const char *name = memmem(line, length, UNROLL_PREFIX, strlen(UNROLL_PREFIX));
    for (size_t i = 0; name && i < config->count; i++) {
        const gsp_value *value = &config->items[i];
        if (strlen(value->name) == gsp_word_length(name) && gsp_starts_with(name, value->name))
            return value->kind == GSP_INTEGER && value->integer == 0;
    }
    return false;
}

static void write_lines(gpuspec_writer *writer) {
    const gsp_origin *origin = writer->source->origin;
    gsp_append_line_directive(&writer->marked, origin->language, origin->options.name, 1);
    for (const char *line = origin->options.source; *line;) {
        size_t length = strcspn(line, "\n") + 1;
        size_t skipped = is_unroll_by_zero(line, length, &writer->config.record) ? length - 1 : 0;
        gsp_writer_put(writer, NULL, 0, line + skipped, length - skipped);
        line += length;
    }
}

/* Kernel Tuner's names for the block. */
static void take_block_from_config(gpuspec_writer *writer) {
    static const char *const names[] = {"block_size_x", "block_size_y", "block_size_z"};
    gsp_shape shape = {0};
    bool named = false;
    for (size_t axis = 0; axis < GSP_COUNT(names); axis++) {
        const gsp_value *value = gsp_value_find(&writer->config.record, names[axis]);
        if (value && value->kind == GSP_INTEGER && value->integer == 0 && axis > 0)
            value = NULL; /* a member for an axis that is not used */
        if (value &&
            (value->kind != GSP_INTEGER || value->integer < 1 || value->integer > INT32_MAX))
            gpuspec_error_set(&writer->error, GPUSPEC_ERROR_CONFIG,
                              "%s sets the block, so it must be an integer from 1", names[axis]);
        shape.extents[GSP_BLOCK][axis] = value ? value->integer : 1;
        named |= value != NULL;
    }
    if (named)
        gsp_buffer_append(&writer->shapes, &shape, sizeof shape);
}

void gsp_write_plain_source(gpuspec_writer *writer) {
    const gsp_origin *origin = writer->source->origin;
    const gsp_value *config = &writer->config.record;
    if (origin->language == GSP_PTX && config->count) {
        gpuspec_error_set(
            &writer->error, GPUSPEC_ERROR_CONFIG,
            "%s cannot take %s, since PTX has no #define: make it a template (*.ptx.tpl)",
            origin->options.name, config->items[0].name);
        return;
    }
    definitions all = {0};
    define_all(&all, config);
    gsp_writer_put(writer, NULL, 0, gsp_buffer_text(&all.lines), all.lines.size);
    write_lines(writer);
    if (all.checks.size)
        writer->source->epilogue =
            gsp_arena_printf(&writer->source->arena, "\n%s%s", override_check, all.checks.data);
    writer->marked.failed |= all.lines.failed || all.checks.failed;
    take_block_from_config(writer);
    gsp_texts names = {0};
    for (size_t i = 0; i < config->count; i++)
        gsp_texts_add(&names, config->items[i].name);
    writer->source->declared = gsp_texts_finish(&names, &writer->source->arena);
    free_definitions(&all);
}

bool gsp_digest_defines(const gsp_value *config, gsp_digest *digest, gpuspec_error **err) {
    definitions all = {0};
    gsp_neutral outer = gsp_neutral_enter();
    define_all(&all, config);
    gsp_neutral_leave(&outer);
    gsp_digest_add_text(digest, gsp_buffer_text(&all.lines));
    bool digested = gsp_buffer_ok(&all.lines, err);
    free_definitions(&all);
    return digested;
}
