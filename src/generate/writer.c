#include "generate/writer.h"

#include "config/number.h"
#include "generate/literal.h"

#include <stdio.h>

/* Compilers copy the name into PTX with no escapes, where a quote would end it. */
void gsp_append_line_directive(gsp_buffer *text, gsp_language language, const char *file,
                               int line) {
    gsp_buffer_printf(text, "#line %d \"", line);
    for (const char *c = file; *c; c++) {
        bool plain = (unsigned char)*c >= ' ' &&
                     (language == GSP_CUDA_C || ((unsigned char)*c < 0x7f && *c != '\\'));
        if (plain && *c == '\\')
            gsp_buffer_putc(text, '\\');
        gsp_buffer_putc(text, (char)(*c == '"' ? '\'' : plain ? *c : '_'));
    }
    gsp_buffer_puts(text, "\"\n");
}

/* Returns the place after a string, or after the opening of a raw one. */
static const char *pass_string(gpuspec_writer *writer, const char *line, const char *quote) {
    bool has_prefix = *quote == '"' && quote > line && quote[-1] == 'R';
    size_t tag_length = has_prefix ? strcspn(quote + 1, "( \"") : 0;
    if (has_prefix && quote[1 + tag_length] == '(') {
        snprintf(writer->awaited_end, sizeof writer->awaited_end, ")%.*s\"", (int)tag_length,
                 quote + 1);
        return quote + 2 + tag_length;
    }
    const char *at = quote + 1;
    while (*at && *at != *quote)
        at += *at == '\\' && at[1] ? 2 : 1;
    return *at ? at + 1 : quote + 1;
}

static void follow_comments(gpuspec_writer *writer, const char *line) {
    for (const char *at = line; at && *at;) {
        if (writer->awaited_end[0]) {
            if ((at = strstr(at, writer->awaited_end))) {
                at += strlen(writer->awaited_end);
                writer->awaited_end[0] = '\0';
            }
        } else if (!(at = strpbrk(at, "/\"'")) || gsp_starts_with(at, "//")) {
            return;
        } else if (gsp_starts_with(at, "/*")) {
            memcpy(writer->awaited_end, "*/", sizeof "*/");
            at += 2;
        } else {
            at = *at == '/' ? at + 1 : pass_string(writer, line, at);
        }
    }
}

static void end_line(gpuspec_writer *writer) {
    const char *line = writer->text.data + writer->line_start, *first = gsp_skip_spaces(line);
    follow_comments(writer, line);
    writer->continued = gsp_ends_with(line, "\\\n");
    writer->line_start = writer->text.size;
    writer->marked_line++;
    /* After #else, #elif or #endif: the directives in a skipped group had no effect. */
    if (*first == '#' && *gsp_skip_spaces(first + 1) == 'e')
        writer->marked_file = NULL;
}

static void begin_line(gpuspec_writer *writer, const char *file, int line) {
    if (!file || writer->continued || writer->awaited_end[0] ||
        (file == writer->marked_file && line == writer->marked_line))
        return;
    gsp_append_line_directive(&writer->marked, writer->source->origin->language, file, line);
    writer->marked_file = file;
    writer->marked_line = line;
}

void gsp_writer_put(gpuspec_writer *writer, const char *file, int line, const char *text,
                    size_t size) {
    const gsp_origin *origin = writer->source->origin;
    if (size > origin->limits.output - writer->text.size)
        gpuspec_error_set(&writer->error, GPUSPEC_ERROR_LIMIT,
                          "the generated source passed its limit of %zu bytes (source_bytes in the "
                          "context's options)",
                          origin->limits.output);
    if (memchr(text, 0, size))
        gpuspec_error_set(&writer->error, GPUSPEC_ERROR_TEMPLATE, "source cannot hold a zero byte");
    for (size_t length; size && gsp_writer_ok(writer); text += length, size -= length) {
        const char *newline = memchr(text, '\n', size);
        length = newline ? (size_t)(newline - text) + 1 : size;
        if (writer->line_start == writer->text.size)
            begin_line(writer, file, line);
        gsp_buffer_append(&writer->text, text, length);
        gsp_buffer_append(&writer->marked, text, length);
        if (newline && !writer->text.failed)
            end_line(writer);
    }
}

bool gsp_writer_ok(gpuspec_writer *writer) {
    return gsp_buffer_ok(&writer->text, &writer->error) &&
           gsp_buffer_ok(&writer->marked, &writer->error) && !writer->error;
}

bool gsp_writer_finish(gpuspec_writer *writer, gpuspec_error **err) {
    gsp_source *source = writer->source;
    if (writer->line_start != writer->text.size)
        gsp_writer_put(writer, NULL, 0, "\n", 1);
    source->text = gsp_arena_take(&source->arena, &writer->text);
    source->marked = gsp_arena_take(&source->arena, &writer->marked);
    source->flags = gsp_texts_finish(&writer->flags, &source->arena);
    source->shapes.count = GSP_BUFFER_COUNT(&writer->shapes, gsp_shape);
    source->shapes.items = gsp_arena_take(&source->arena, &writer->shapes);
    if (gsp_arena_ok(&source->arena, &writer->error) && !writer->error)
        return true;
    gsp_error_move(err, writer->error);
    return false;
}

/* Frees `text`. */
static void emit_buffer(gpuspec_writer *writer, gsp_buffer *text) {
    if (gsp_buffer_ok(text, &writer->error))
        gsp_writer_put(writer, NULL, 0, gsp_buffer_text(text), text->size);
    gsp_buffer_free(text);
}

void gpuspec_emit(gpuspec_writer *writer, const char *format, ...) {
    gsp_buffer text = {0};
    GSP_BUFFER_FORMAT_REST(&text, format);
    emit_buffer(writer, &text);
}

void gpuspec_emit_literal(gpuspec_writer *writer, gpuspec_type type, const void *value) {
    gsp_buffer text = {0};
    if (value && type == GPUSPEC_STRING)
        gsp_append_string_literal(&text, value, strlen(value));
    else if (value && gsp_type_is_number(type))
        gsp_append_literal(&text, writer->source->origin->language, type, value);
    else
        gpuspec_error_set(&writer->error, GPUSPEC_ERROR_USAGE,
                          "gpuspec_emit_literal needs the address of a number or a string");
    emit_buffer(writer, &text);
}

const gpuspec_config *gpuspec_writer_config(const gpuspec_writer *writer) {
    return &writer->config;
}

int gpuspec_writer_arch(const gpuspec_writer *writer) {
    return writer->target->arch;
}
