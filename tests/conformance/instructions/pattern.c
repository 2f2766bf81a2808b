#include "conformance/instructions/pattern.h"

/* The first of `stops` that no parentheses enclose, or the end. */
static const char *find_outer(const char *text, const char *stops) {
    for (int depth = 0; *text && (depth > 0 || !strchr(stops, *text)); text++)
        depth += (*text == '(') - (*text == ')');
    return text;
}

static void append_part(gsp_buffer *text, const char *choice, int part) {
    for (; part > 1; part--)
        choice = find_outer(choice, "/") + 1;
    gsp_buffer_append(text, choice, (size_t)(find_outer(choice, "/|)") - choice));
}

static void append_substituted(gsp_buffer *text, const char *rest, char name, const char *choice) {
    while (*rest) {
        if (name && rest[0] == '$' && rest[1] == name) {
            rest += 2;
            append_part(text, choice, gsp_is_digit(*rest) ? *rest++ - '0' : 1);
        } else {
            gsp_buffer_putc(text, *rest++);
        }
    }
}

void pattern_expand(gsp_arena *arena, const char *pattern, gsp_buffer *forms) {
    const char *open = strchr(pattern, '(');
    if (!open) {
        gsp_buffer_append(forms, &pattern, sizeof pattern);
        return;
    }
    bool named = open > pattern && open[-1] >= 'A' && open[-1] <= 'Z';
    const char *close = find_outer(open + 1, ")");
    for (const char *choice = open + 1; choice <= close; choice = find_outer(choice, "|)") + 1) {
        gsp_buffer text = {0};
        gsp_buffer_append(&text, pattern, (size_t)(open - named - pattern));
        append_part(&text, choice, 1);
        append_substituted(&text, close + 1, (char)(named ? open[-1] : 0), choice);
        pattern_expand(arena, gsp_arena_take(arena, &text), forms);
    }
}
