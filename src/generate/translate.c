#include "generate/translate.h"

static const char *skip_lua_string(const char *quote) {
    const char *at = quote + 1;
    while (*at != *quote && *at != '\n')
        at += *at == '\\' && at[1] != '\n' ? 2 : 1;
    return at + (*at != '\n');
}

/* The `}` that closes an expression, or NULL if the line has none. */
static const char *expression_end(const char *at) {
    for (int depth = 0; *at != '\n';
         at = *at == '"' || *at == '\'' ? skip_lua_string(at) : at + 1) {
        depth += (*at == '{') - (*at == '}');
        if (depth < 0)
            return at;
    }
    return NULL;
}

/* Writes the text up to the next expression, or through the newline, and returns what follows. */
static const char *translate_text(const char *at, int line, gsp_buffer *chunk) {
    gsp_buffer_printf(chunk, "__text(%d,\"", line);
    while (!gsp_starts_with(at, "${")) {
        size_t plain = strcspn(at, "$\"\\\n");
        gsp_buffer_append(chunk, at, plain);
        at += plain;
        if (*at == '\n') {
            gsp_buffer_puts(chunk, "\\n\");");
            return NULL;
        }
        if (gsp_starts_with(at, "$${")) {
            gsp_buffer_puts(chunk, "${");
            at += 3;
        } else if (!gsp_starts_with(at, "${")) {
            gsp_buffer_puts(chunk, *at == '$' ? "" : "\\");
            gsp_buffer_putc(chunk, *at++);
        }
    }
    gsp_buffer_puts(chunk, "\");");
    return at + 2;
}

static bool translate_line(const char *text, const char *name, int line, gsp_buffer *chunk,
                           gpuspec_error **err) {
    const char *first = text + strspn(text, " \t");
    if (gsp_starts_with(first, "$\xc2\xa0"))
        return gsp_fail(err, GPUSPEC_ERROR_TEMPLATE,
                        "%s:%d: a no-break space follows $; a line of Lua needs a plain one", name,
                        line);
    /* Editors strip the space from an empty line of Lua. */
    if (*first == '$' && gsp_is_space(first[1])) {
        gsp_buffer_append(chunk, first + 1, strcspn(first + 1, "\n"));
        return true;
    }
    for (const char *end; (text = translate_text(text, line, chunk)); text = end + 1) {
        if (!(end = expression_end(text)))
            return gsp_fail(err, GPUSPEC_ERROR_TEMPLATE,
                            "%s:%d: ${ has no closing } on its line; $${ writes a plain ${", name,
                            line);
        gsp_buffer_printf(chunk, "__value(%d,(%.*s));", line, (int)(end - text), text);
    }
    return true;
}

bool gsp_translate_template(const char *template, const char *name, gsp_buffer *chunk,
                            gpuspec_error **err) {
    gsp_buffer_puts(chunk, "local __text, __value = ...;");
    for (int line = 1; *template; line++, template = strchr(template, '\n') + 1) {
        gsp_buffer_puts(chunk, line > 1 ? "\n" : "");
        if (!translate_line(template, name, line, chunk, err))
            return false;
    }
    return gsp_buffer_ok(chunk, err);
}
