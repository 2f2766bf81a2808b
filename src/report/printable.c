#include "report/printable.h"

#define REPLACEMENT "\xef\xbf\xbd"
#define CUT_MARK "..."

enum { NOT_UTF8 = -1 };

typedef struct character {
    int32_t code;
    size_t size;
} character;

/* What to write in place of a character, or NULL to keep it. */
typedef const char *substitution(int32_t code);

static character decode(const char *text) {
    static const int32_t least_of_size[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)text;
    const character invalid = {NOT_UTF8, 1};
    if (bytes[0] < 0x80)
        return (character){bytes[0], 1};
    if (bytes[0] < 0xc0 || bytes[0] >= 0xf8)
        return invalid;
    size_t size = bytes[0] < 0xe0 ? 2 : bytes[0] < 0xf0 ? 3 : 4;
    int32_t code = bytes[0] & (0x7f >> size);
    for (size_t i = 1; i < size; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return invalid;
        code = code << 6 | (bytes[i] & 0x3f);
    }
    bool surrogate = code >= 0xd800 && code <= 0xdfff;
    return code < least_of_size[size] || code > 0x10ffff || surrogate ? invalid
                                                                      : (character){code, size};
}

/* Unicode's line breaks and changes of direction also disturb the text around them. */
static bool is_control(int32_t code) {
    return code < ' ' || (code >= 0x7f && code <= 0x9f) || (code >= 0x2028 && code <= 0x202e) ||
           (code >= 0x2066 && code <= 0x2069);
}

static const char *for_utf8(int32_t code) {
    return code == NOT_UTF8 ? REPLACEMENT : NULL;
}

static const char *for_line(int32_t code) {
    if (code >= '\t' && code <= '\r')
        return " ";
    return is_control(code) ? REPLACEMENT : NULL;
}

static const char *for_html(int32_t code) {
    switch (code) {
    case '&': return "&amp;";
    case '<': return "&lt;";
    case '>': return "&gt;";
    case '"': return "&quot;";
    case '\'': return "&#39;";
    case '\n':
    case '\t': return NULL;
    default: return for_line(code);
    }
}

static const char *convert(gsp_arena *arena, const char *text, size_t limit,
                           substitution *substitute) {
    if (!text)
        return "";
    gsp_buffer result = {0};
    bool cut = gsp_character_count(text) > limit;
    for (size_t left = cut ? limit - GSP_MIN(limit, strlen(CUT_MARK)) : limit; *text && left;
         left--) {
        character next = decode(text);
        const char *other = substitute(next.code);
        gsp_buffer_append(&result, other ? other : text, other ? strlen(other) : next.size);
        text += next.size;
    }
    gsp_buffer_puts(&result, cut ? CUT_MARK : "");
    return gsp_kept(arena, &result);
}

const char *gsp_kept(gsp_arena *arena, gsp_buffer *text) {
    const char *kept = gsp_arena_take(arena, text);
    return kept ? kept : "";
}

const char *gsp_phrase(gsp_arena *arena, const char *format, ...) {
    gsp_buffer text = {0};
    GSP_BUFFER_FORMAT_REST(&text, format);
    return gsp_kept(arena, &text);
}

const char *gsp_as_utf8(gsp_arena *arena, const char *text) {
    return convert(arena, text, SIZE_MAX, for_utf8);
}

const char *gsp_as_line(gsp_arena *arena, const char *text, size_t limit) {
    return convert(arena, text, limit, for_line);
}

const char *gsp_as_html(gsp_arena *arena, const char *text, size_t limit) {
    return convert(arena, text, limit, for_html);
}

size_t gsp_character_count(const char *text) {
    size_t count = 0;
    for (; *text; text += decode(text).size)
        count++;
    return count;
}
