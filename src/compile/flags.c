#include "compile/flags.h"

#include "base/file.h"

typedef enum flag_role {
    PLAIN,
    DIRECTORY,
    SYSTEM_DIRECTORY,
    MACRO,
    NO_MACRO,
    PRE_INCLUDE
} flag_role;

static const struct valued_flag {
    const char *name;
    flag_role role;
} valued_flags[] = {
    {"--include-path", DIRECTORY},  {"--system-include", SYSTEM_DIRECTORY},
    {"-isystem", SYSTEM_DIRECTORY}, {"-I", DIRECTORY},
    {"--pre-include", PRE_INCLUDE}, {"-include", PRE_INCLUDE},
    {"--define-macro", MACRO},      {"-D", MACRO},
    {"--undefine-macro", NO_MACRO}, {"-U", NO_MACRO},
};

bool gsp_is_plain_word(const char *word) {
    for (; *word; word++)
        if (!gsp_is_word_char(*word) && !strchr("-+=./:,@", *word))
            return false;
    return true;
}

/* *value is "" when it is the next word. */
static flag_role role_of(const char *flag, const char **value) {
    for (size_t i = 0; i < GSP_COUNT(valued_flags); i++)
        if (gsp_starts_with(flag, valued_flags[i].name)) {
            *value = flag + strlen(valued_flags[i].name);
            *value += **value == '=' || **value == ' ';
            return valued_flags[i].role;
        }
    return PLAIN;
}

static void split_words(gsp_arena *arena, const char *line, gsp_texts *words) {
    for (size_t length; (length = strcspn(line = gsp_skip_spaces(line), " \t\n")); line += length)
        gsp_texts_add(words, gsp_arena_copy(arena, line, length));
}

static bool reads_unseen_files(const char *word) {
    static const char *const signs[] = {"-optf",   "-options-file", "@",        "=-I", ",-I",
                                        "-iquote", "-idirafter",    "-imacros", "=-i", ",-i"};
    for (size_t i = 0; i < GSP_COUNT(signs); i++)
        if (strstr(word, signs[i]))
            return true;
    return false;
}

static bool add_plain(gsp_flags *flags, const char *word, gpuspec_error **err) {
    flags->hides_inputs |= reads_unseen_files(word);
    flags->line_info |= gsp_equal(word, "-lineinfo") || gsp_equal(word, "--generate-line-info") ||
                        gsp_equal(word, "-G") || gsp_equal(word, "--device-debug");
    gsp_texts_add(&flags->plain, word);
    return gsp_is_plain_word(word) || gsp_fail(err, GPUSPEC_ERROR_USAGE,
                                               "the flag \"%s\" has characters that nvcc would "
                                               "hand to a shell; only -I, -D and -include may",
                                               word);
}

/* nvcc would split "A=1,B=2" and "A,B", but a list such as "A=1,2" is one body here. */
static bool is_one_macro(const char *value) {
    const char *rest = value + gsp_word_length(value);
    if (rest == value || !strchr("=(", *rest))
        return false;
    for (const char *comma = rest; !strpbrk(rest, "({[\"'") && (comma = strchr(comma, ','));) {
        comma += 1 + gsp_word_length(comma + 1);
        if (*comma == '=' && comma[1] != '=')
            return false;
    }
    return true;
}

static bool add_macro(gsp_flags *flags, gsp_arena *arena, flag_role role, const char *value,
                      gpuspec_error **err) {
    if (role == MACRO ? !is_one_macro(value) : !gsp_is_identifier(value))
        return gsp_fail(err, GPUSPEC_ERROR_USAGE, "\"%s\" is not one macro: give each its own flag",
                        value);
    int name_length = (int)gsp_word_length(value), head_length = (int)strcspn(value, "=");
    /* It may be meant for the headers that nvcc includes first. */
    bool is_plain = gsp_is_plain_word(value) && !strpbrk(value, ",.");
    if (is_plain)
        gsp_texts_add(&flags->plain,
                      gsp_arena_printf(arena, "-%c%s", role == MACRO ? 'D' : 'U', value));
    /* Lines come after plain flags, so once there is one, only lines keep the order. */
    if (is_plain && !flags->macros.size)
        return true;
    gsp_buffer_printf(&flags->macros, "#undef %.*s\n", name_length, value);
    if (role == MACRO)
        gsp_buffer_printf(&flags->macros, "#define %.*s %s\n", head_length, value,
                          value[head_length] ? value + head_length + 1 : "1");
    return true;
}

static bool add_valued(gsp_flags *flags, gsp_arena *arena, flag_role role, const char *value,
                       gpuspec_error **err) {
    if (role == DIRECTORY || role == SYSTEM_DIRECTORY) {
        gsp_texts_add(role == DIRECTORY ? &flags->include_dirs : &flags->system_dirs,
                      gsp_path_absolute(arena, value));
        return true;
    }
    if (strpbrk(value, role == PRE_INCLUDE ? "\n\r\"" : "\n\r"))
        return gsp_fail(err, GPUSPEC_ERROR_USAGE, "\"%s\" cannot be written as one line of source",
                        value);
    if (role != PRE_INCLUDE)
        return add_macro(flags, arena, role, value, err);
    gsp_buffer_printf(&flags->includes, "#include \"%s\"\n",
                      gsp_file_exists(value) ? gsp_path_absolute(arena, value) : value);
    return true;
}

static bool add_words(gsp_flags *flags, gsp_arena *arena, const char *const *words,
                      gpuspec_error **err) {
    bool added = true;
    GSP_EACH_TEXT(word, words) {
        const char *value = NULL;
        flag_role role = role_of(*word, &value);
        if (role != PLAIN && !*value && !(value = *++word))
            return gsp_fail(err, GPUSPEC_ERROR_USAGE, "the flag %s needs a value", word[-1]);
        added &= role == PLAIN ? add_plain(flags, *word, err)
                               : add_valued(flags, arena, role, value, err);
    }
    return added;
}

static void split_valued(gsp_arena *arena, const char *line, gsp_texts *words) {
    const char *value;
    bool is_quoted = false;
    int depth = 0;
    for (const char *at = line; *at; at++) {
        is_quoted ^= *at == '"';
        depth += is_quoted ? 0 : !!strchr("([{", *at) - !!strchr(")]}", *at);
        if (*at == ' ' && !is_quoted && depth <= 0 && role_of(at + 1, &value) != PLAIN) {
            gsp_texts_add(words, gsp_arena_copy(arena, line, (size_t)(at - line)));
            line = at + 1;
        }
    }
    gsp_texts_add(words, line);
}

bool gsp_flags_add(gsp_flags *flags, gsp_arena *arena, const char *const *given,
                   gpuspec_error **err) {
    gsp_texts words = {0};
    GSP_EACH_TEXT(flag, given) {
        const char *value;
        if (flag > given && role_of(flag[-1], &value) != PLAIN && !*value)
            gsp_texts_add(&words, *flag);
        else if (role_of(*flag, &value) != PLAIN)
            split_valued(arena, *flag, &words);
        else
            split_words(arena, *flag, &words);
    }
    return add_words(flags, arena, gsp_texts_finish(&words, arena), err);
}

void gsp_flags_observe(gsp_flags *flags, gsp_arena *arena, const char *line) {
    gsp_flags seen = {0};
    gsp_texts words = {0};
    split_words(arena, line, &words);
    flags->hides_inputs |= !add_words(&seen, arena, gsp_texts_finish(&words, arena), NULL) ||
                           seen.hides_inputs || strpbrk(line, "\"'\\") || seen.includes.size;
    gsp_buffer_append(&flags->include_dirs.items, seen.include_dirs.items.data,
                      seen.include_dirs.items.size);
    gsp_buffer_append(&flags->include_dirs.items, seen.system_dirs.items.data,
                      seen.system_dirs.items.size);
    flags->macros.failed |= !gsp_flags_ok(&seen, NULL);
    gsp_flags_free(&seen);
}

void gsp_flags_append_prologue(const gsp_flags *flags, gsp_buffer *text) {
    gsp_buffer_puts(text, gsp_buffer_text(&flags->macros));
    gsp_buffer_puts(text, gsp_buffer_text(&flags->includes));
}

bool gsp_flags_ok(const gsp_flags *flags, gpuspec_error **err) {
    return gsp_buffer_ok(&flags->plain.items, err) &&
           gsp_buffer_ok(&flags->include_dirs.items, err) &&
           gsp_buffer_ok(&flags->system_dirs.items, err) && gsp_buffer_ok(&flags->macros, err) &&
           gsp_buffer_ok(&flags->includes, err);
}

void gsp_flags_free(gsp_flags *flags) {
    gsp_buffer_free(&flags->plain.items);
    gsp_buffer_free(&flags->include_dirs.items);
    gsp_buffer_free(&flags->system_dirs.items);
    gsp_buffer_free(&flags->macros);
    gsp_buffer_free(&flags->includes);
}
