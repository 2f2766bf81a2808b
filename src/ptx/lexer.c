#include "ptx/lexer.h"

enum { DEEPEST_NESTING = 200, LONGEST_QUOTE = 60 };

void gsp_ptx_error(gpuspec_error **err, gsp_ptx_place place, const char *format, ...) {
    gsp_buffer message = {0};
    if (place.file)
        gsp_buffer_printf(&message, "%s:%u: ", place.file, place.line);
    else
        gsp_buffer_printf(&message, "PTX line %u: ", place.line);
    GSP_BUFFER_FORMAT_REST(&message, format);
    if (gsp_buffer_ok(&message, err))
        gpuspec_error_set(err, GPUSPEC_ERROR_COMPILE, "%s", message.data);
    gsp_buffer_free(&message);
}

static void stop(gsp_lexer *lexer) {
    lexer->at = lexer->end;
    lexer->token = (gsp_token){GSP_TOKEN_END, lexer->end, 0, lexer->token.place};
}

void gsp_lexer_fail(gsp_lexer *lexer, const char *format, ...) {
    gsp_buffer message = {0};
    GSP_BUFFER_FORMAT_REST(&message, format);
    if (gsp_buffer_ok(&message, &lexer->error))
        gsp_ptx_error(&lexer->error, lexer->token.place, "%s", gsp_buffer_text(&message));
    gsp_buffer_free(&message);
    stop(lexer);
}

void gsp_lexer_fail_expected(gsp_lexer *lexer, const char *what) {
    if (gsp_lexer_more(lexer))
        gsp_lexer_fail(lexer, "expected %s, found `%.*s`", what,
                       (int)GSP_MIN(lexer->token.length, LONGEST_QUOTE), lexer->token.text);
    else
        gsp_lexer_fail(lexer, "expected %s, found the end of the text", what);
}

void gsp_lexer_fail_memory(gsp_lexer *lexer) {
    gsp_error_set_no_memory(&lexer->error);
    stop(lexer);
}

static char peek(const gsp_lexer *lexer, size_t ahead) {
    return (char)((size_t)(lexer->end - lexer->at) > ahead ? lexer->at[ahead] : '\0');
}

static bool is_name_char(char c) {
    return gsp_is_word_char(c) || c == '$';
}

static void skip_while(gsp_lexer *lexer, bool (*belongs)(char)) {
    while (lexer->at < lexer->end && belongs(*lexer->at))
        lexer->at++;
}

static bool is_blank(char c) {
    return c == ' ' || c == '\t';
}

static bool is_within_line(char c) {
    return c != '\n';
}

/* False if the line ends first. */
static bool skip_string(gsp_lexer *lexer) {
    for (lexer->at++; lexer->at < lexer->end && *lexer->at != '\n'; lexer->at++) {
        if (*lexer->at == '"') {
            lexer->at++;
            return true;
        }
        if (*lexer->at == '\\' && (peek(lexer, 1) == '"' || peek(lexer, 1) == '\\'))
            lexer->at++;
    }
    return false;
}

static const char *unquote(gsp_lexer *lexer, const char *quoted, size_t length) {
    gsp_buffer text = {0};
    for (size_t i = 1; i + 1 < length; i++) {
        i += quoted[i] == '\\' && (quoted[i + 1] == '\\' || quoted[i + 1] == '"');
        gsp_buffer_putc(&text, quoted[i]);
    }
    const char *copy = gsp_arena_take(lexer->arena, &text);
    return copy ? copy : "";
}

/* `#line N "file"` and the preprocessor's own `# N "file"`. */
static void read_line_directive(gsp_lexer *lexer) {
    lexer->at++;
    skip_while(lexer, is_blank);
    if (lexer->end - lexer->at >= 4 && memcmp(lexer->at, "line", 4) == 0)
        lexer->at += 4;
    skip_while(lexer, is_blank);
    if (!gsp_is_digit(peek(lexer, 0))) {
        gsp_lexer_fail(lexer, "PTX has no preprocessor directive but #line");
        return;
    }
    unsigned line = 0;
    while (gsp_is_digit(peek(lexer, 0)))
        line = 10 * line + (unsigned)(*lexer->at++ - '0');
    skip_while(lexer, is_blank);
    const char *name = lexer->at;
    if (peek(lexer, 0) == '"' && skip_string(lexer))
        lexer->place.file = unquote(lexer, name, (size_t)(lexer->at - name));
    lexer->place.line = line - 1;
    skip_while(lexer, is_within_line);
}

static void skip_block_comment(gsp_lexer *lexer) {
    for (lexer->at += 2; lexer->at < lexer->end; lexer->at++) {
        if (*lexer->at == '*' && peek(lexer, 1) == '/') {
            lexer->at += 2;
            return;
        }
        lexer->place.line += *lexer->at == '\n';
    }
    gsp_lexer_fail(lexer, "this comment never ends");
}

static void skip_space(gsp_lexer *lexer) {
    while (lexer->at < lexer->end) {
        char c = *lexer->at;
        lexer->token.place = lexer->place;
        if (gsp_is_space(c)) {
            lexer->place.line += c == '\n';
            lexer->at++;
        } else if (c == '/' && peek(lexer, 1) == '/') {
            skip_while(lexer, is_within_line);
        } else if (c == '/' && peek(lexer, 1) == '*') {
            skip_block_comment(lexer);
        } else if (c == '#') {
            read_line_directive(lexer);
        } else {
            return;
        }
    }
}

static void skip_number(gsp_lexer *lexer) {
    bool decimal = !(peek(lexer, 0) == '0' && peek(lexer, 1) && strchr("xXfFdDbB", peek(lexer, 1)));
    for (char c; (c = peek(lexer, 0)); lexer->at++) {
        bool exponent_sign = (c == '+' || c == '-') && (lexer->at[-1] | ' ') == 'e';
        if (!gsp_is_word_char(c) && !(decimal && (c == '.' || exponent_sign)))
            return;
    }
}

/* Modifiers such as .shared::cta and .L2::128B are one token. */
static void skip_dotted(gsp_lexer *lexer) {
    lexer->at++;
    skip_while(lexer, is_name_char);
    while (peek(lexer, 0) == ':' && peek(lexer, 1) == ':') {
        lexer->at += 2;
        skip_while(lexer, is_name_char);
    }
}

static void skip_punctuation(gsp_lexer *lexer) {
    char first = *lexer->at, second = peek(lexer, 1);
    if (first <= ' ' || first > '~') {
        gsp_lexer_fail(lexer, "PTX is ASCII text, but the byte 0x%02x is here", first & 0xff);
        return;
    }
    bool pair =
        (second == first && strchr("<>&|", first)) || (second == '=' && strchr("<>=!", first));
    lexer->at += pair ? 2 : 1;
}

static gsp_token_kind scan(gsp_lexer *lexer) {
    char c = *lexer->at, next = peek(lexer, 1);
    bool follows_name = lexer->at > lexer->start && is_name_char(lexer->at[-1]);
    if (gsp_is_digit(c) || (c == '.' && gsp_is_digit(next) && !follows_name)) {
        skip_number(lexer);
        return GSP_TOKEN_NUMBER;
    }
    if (is_name_char(c) || (c == '%' && is_name_char(next))) {
        lexer->at++;
        skip_while(lexer, is_name_char);
        return GSP_TOKEN_NAME;
    }
    if (c == '.' && is_name_char(next)) {
        skip_dotted(lexer);
        return GSP_TOKEN_DOTTED;
    }
    if (c != '"') {
        skip_punctuation(lexer);
        return GSP_TOKEN_PUNCTUATION;
    }
    if (!skip_string(lexer))
        gsp_lexer_fail(lexer, "this string never ends");
    return GSP_TOKEN_STRING;
}

gsp_token gsp_lexer_take(gsp_lexer *lexer) {
    gsp_token taken = lexer->token;
    lexer->taken_end = taken.text + taken.length;
    skip_space(lexer);
    const char *text = lexer->at;
    gsp_token_kind kind = text < lexer->end ? scan(lexer) : GSP_TOKEN_END;
    if (kind == GSP_TOKEN_END || lexer->error)
        stop(lexer);
    else
        lexer->token = (gsp_token){kind, text, (size_t)(lexer->at - text), lexer->place};
    return taken;
}

void gsp_lexer_start(gsp_lexer *lexer, const char *text, size_t size, size_t offset,
                     gsp_ptx_place place, gsp_arena *arena) {
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    if (!offset && size >= strlen(byte_order_mark) && gsp_starts_with(text, byte_order_mark))
        offset = strlen(byte_order_mark);
    *lexer = (gsp_lexer){.start = text,
                         .at = text + offset,
                         .end = text + size,
                         .place = place,
                         .token = {.text = text, .place = place},
                         .arena = arena};
    gsp_lexer_take(lexer);
}

bool gsp_lexer_finish(gsp_lexer *lexer, gpuspec_error **err) {
    if (lexer->arena->failed) {
        gpuspec_error_clear(&lexer->error);
        return gsp_fail_memory(err);
    }
    if (!lexer->error)
        return true;
    gsp_error_move(err, lexer->error);
    return false;
}

bool gsp_lexer_accept(gsp_lexer *lexer, const char *text) {
    if (!gsp_lexer_at(lexer, text))
        return false;
    gsp_lexer_take(lexer);
    return true;
}

void gsp_lexer_expect(gsp_lexer *lexer, const char *text) {
    if (gsp_lexer_accept(lexer, text) || lexer->error)
        return;
    const char *quoted = gsp_arena_printf(lexer->arena, "`%s`", text);
    gsp_lexer_fail_expected(lexer, quoted ? quoted : text);
}

const char *gsp_lexer_copy(gsp_lexer *lexer, const char *text, size_t length) {
    const char *copy = gsp_arena_copy(lexer->arena, text, length);
    if (!copy)
        gsp_lexer_fail_memory(lexer);
    return copy ? copy : "";
}

const char *gsp_lexer_name(gsp_lexer *lexer) {
    if (lexer->token.kind != GSP_TOKEN_NAME)
        gsp_lexer_fail_expected(lexer, "a name");
    gsp_token token = gsp_lexer_take(lexer);
    return gsp_lexer_copy(lexer, token.text, token.length);
}

const char *gsp_lexer_string(gsp_lexer *lexer) {
    if (lexer->token.kind != GSP_TOKEN_STRING)
        gsp_lexer_fail_expected(lexer, "a string");
    gsp_token token = gsp_lexer_take(lexer);
    return unquote(lexer, token.text, token.length);
}

void *gsp_lexer_keep(gsp_lexer *lexer, gsp_buffer *items, size_t item_size, size_t *count) {
    size_t size = items->size;
    void *kept = gsp_arena_take(lexer->arena, items);
    if (!kept)
        gsp_lexer_fail_memory(lexer);
    *count = kept ? size / item_size : 0;
    return kept;
}

bool gsp_lexer_descend(gsp_lexer *lexer) {
    if (lexer->depth == DEEPEST_NESTING) {
        gsp_lexer_fail(lexer, "this is nested more than %d deep", DEEPEST_NESTING);
        return false;
    }
    lexer->depth++;
    return true;
}

void gsp_lexer_ascend(gsp_lexer *lexer) {
    lexer->depth--;
}

void gsp_lexer_skip_group(gsp_lexer *lexer, const char *open, const char *close) {
    gsp_lexer_expect(lexer, open);
    for (size_t depth = 1; gsp_lexer_more(lexer); gsp_lexer_take(lexer)) {
        depth += gsp_lexer_at(lexer, open);
        if (gsp_lexer_at(lexer, close) && --depth == 0)
            break;
    }
    gsp_lexer_expect(lexer, close);
}

void gsp_lexer_skip_past(gsp_lexer *lexer, const char *text) {
    while (gsp_lexer_more(lexer) && !gsp_lexer_at(lexer, text))
        gsp_lexer_take(lexer);
    gsp_lexer_expect(lexer, text);
}
