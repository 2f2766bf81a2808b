#include "compile/includes.h"

#include "base/embedded.h"
#include "base/file.h"
#include "base/map.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define LOCAL_HEADERS "/usr/local/include"
#define SYSTEM_HEADERS "/usr/include"

typedef struct search {
    gsp_arena *arena;
    const gsp_search_path *path;
    gsp_includes *found;
    gsp_texts texts, directories; /* in step; "" for a text in memory */
    gsp_buffer files;             /* of gsp_header_file */
    gsp_map seen;
} search;

static bool join_existing(char path[PATH_MAX], const char *directory, const char *name) {
    int length = *name == '/' ? snprintf(path, PATH_MAX, "%s", name)
                              : snprintf(path, PATH_MAX, "%s/%s", directory, name);
    return length < PATH_MAX && gsp_file_exists(path);
}

static bool is_new(search *state, const char *key) {
    if (!key || gsp_map_get(&state->seen, key, strlen(key)))
        return false;
    state->arena->failed |= !gsp_map_put(&state->seen, key, strlen(key), state);
    return true;
}

static void add_text(search *state, const char *directory, const char *name, const char *text) {
    gsp_digest_add_text(&state->found->digest, name);
    gsp_digest_add_text(&state->found->digest, text);
    gsp_texts_add(&state->texts, text);
    gsp_texts_add(&state->directories, directory);
}

/* The real directory ends a cycle through "..". */
const char *gsp_header_path(gsp_arena *arena, const char *directory, const char *name) {
    char path[PATH_MAX], real_directory[PATH_MAX];
    if (!join_existing(path, directory, name))
        return NULL;
    const char *holder = gsp_path_directory(arena, path);
    if (holder && realpath(holder, real_directory))
        return gsp_arena_printf(arena, "%s%s", real_directory, strrchr(path, '/'));
    /* Passing over it could take a namesake in its place. */
    arena->failed |= errno != ENOENT && errno != ENOTDIR;
    return NULL;
}

static void read_if_there(search *state, const char *directory, const char *name) {
    const char *path = gsp_header_path(state->arena, directory, name);
    if (path)
        gsp_digest_add_text(&state->found->digest, path);
    if (!is_new(state, path))
        return;
    gsp_buffer contents = {0};
    bool is_read = gsp_file_read(path, &contents, NULL);
    const char *bytes = gsp_buffer_text(&contents);
    gsp_header_file file = {path, gsp_path_directory(state->arena, path),
                            gsp_text_clean(state->arena, bytes, contents.size, path, NULL),
                            .is_wide = gsp_is_utf16(bytes, contents.size)};
    file.is_marked = file.is_wide || gsp_starts_with(bytes, BYTE_ORDER_MARK);
    is_read = is_read && file.text && !contents.failed;
    gsp_buffer_free(&contents);
    state->found->computed |= !is_read;
    /* One that cannot be read is still listed, so that it hides later ones and the compiler
     * reports it. */
    if (!is_read)
        file = (gsp_header_file){path, file.directory, .text = ""};
    gsp_buffer_append(&state->files, &file, sizeof file);
    add_text(state, file.directory, path, file.text);
}

static bool stamp_if_there(search *state, const char *directory, const char *name) {
    char path[PATH_MAX];
    bool there = join_existing(path, directory, name);
    if (there)
        gsp_digest_add_file_stamp(&state->found->digest, path);
    return there;
}

static void follow(search *state, const char *own_directory, const char *name) {
    if (*own_directory || *name == '/')
        read_if_there(state, own_directory, name);
    if (!is_new(state, name))
        return;
    GSP_EACH_TEXT(directory, state->path->user_dirs)
    read_if_there(state, *directory, name);
    GSP_EACH_TEXT(directory, state->path->toolkit_dirs)
    if (stamp_if_there(state, *directory, name))
        return;
    read_if_there(state, LOCAL_HEADERS, name);
    stamp_if_there(state, SYSTEM_HEADERS, name);
}

static bool comes_after(const char *text, const char *at, const char *before) {
    return (size_t)(at - text) >= strlen(before) && gsp_starts_with(at - strlen(before), before);
}

static bool follows_hash(const char *text, const char *word) {
    while (word > text && (word[-1] == ' ' || word[-1] == '\t'))
        word--;
    if (word == text || *--word != '#')
        return false;
    while (word > text && (word[-1] == ' ' || word[-1] == '\t'))
        word--;
    return word == text || word[-1] == '\n' || word[-1] == '\r' || comes_after(text, word, "*/");
}

/* As in `#define HAS(x) __has_include(x)`, and in the `#define __has_include(x)` of a fallback. */
static bool is_parameter(const char *text, const char *name) {
    const char *line = memrchr(text, '\n', (size_t)(name - text));
    line = line ? line + 1 : text;
    const char *define = memmem(line, (size_t)(name - line), "define ", strlen("define "));
    if (!define)
        return false;
    const char *macro = gsp_skip_spaces(define + strlen("define")),
               *list = macro + gsp_word_length(macro);
    return *list == '(' && gsp_word_length(list + 1) == gsp_word_length(name) &&
           strncmp(list + 1, name, gsp_word_length(name)) == 0;
}

bool gsp_next_directive(const char *text, gsp_directive *at) {
    for (const char *word = at->opening ? at->opening : text; (word = strstr(word, "include"));
         word++) {
        const char *opening = word + gsp_word_length(word);
        opening += strspn(opening, " \t(");
        char closing = *opening == '"' ? '"' : '>';
        size_t length = *opening == '"' || *opening == '<'
                            ? strcspn(opening + 1, (char[]){closing, '\n', '\0'})
                            : 0;
        bool has_hash = follows_hash(text, word), is_query = comes_after(text, word, "__has_");
        bool asks_by_macro = is_query && gsp_is_word_char(*opening) &&
                             *gsp_skip_spaces(word + gsp_word_length(word)) == '(' &&
                             !is_parameter(text, opening);
        if (!length && !has_hash && !asks_by_macro)
            continue;
        *at = (gsp_directive){GSP_NAMED_INCLUDE, opening, length};
        if (!length)
            at->kind = GSP_COMPUTED_INCLUDE;
        else if (!(has_hash || is_query) || opening[length + 1] != closing)
            at->kind = GSP_LIKE_AN_INCLUDE;
        else if (gsp_starts_with(word, "include_next"))
            at->kind = GSP_INCLUDE_NEXT;
        return true;
    }
    return false;
}

static void note_presence(search *state, const char *const *directories, const char *name) {
    char path[PATH_MAX];
    GSP_EACH_TEXT(directory, directories)
    if (join_existing(path, *directory, name))
        gsp_digest_add_text(&state->found->digest, path);
}

/* The length of what could be a header's name after `at`, or 0. */
static size_t possible_name_length(const char *at) {
    if (*at != '"' && *at != '<')
        return 0;
    size_t length = strcspn(at + 1, "\"<>\n");
    bool is_likely = at[-1] == '(' && *at == '<';
    is_likely |= memchr(at + 1, '.', length) || memchr(at + 1, '/', length);
    return is_likely && at[length + 1] == (*at == '"' ? '"' : '>') ? length : 0;
}

/* A macro can hand any name in an #if or a #define to __has_include, which sees only that the file
 * is there. */
static void scan_conditions(search *state, const char *text, const char *own_directory) {
    const char *const others[] = {LOCAL_HEADERS, SYSTEM_HEADERS,
                                  *own_directory ? own_directory : NULL, NULL};
    for (const char *at = text; (at = strchr(at, '#'));) {
        at += 1 + strspn(at + 1, " \t");
        if (!gsp_starts_with(at, "if") && !gsp_starts_with(at, "elif") &&
            !gsp_starts_with(at, "define"))
            continue;
        for (; *at && (*at != '\n' || at[-1] == '\\'); at++) {
            size_t length = possible_name_length(at);
            const char *name = length ? gsp_arena_copy(state->arena, at + 1, length) : NULL;
            if (!name)
                continue;
            note_presence(state, state->path->user_dirs, name);
            note_presence(state, state->path->toolkit_dirs, name);
            note_presence(state, others, name);
            at += length + 1;
        }
    }
}

static void scan(search *state, const char *text, const char *own_directory) {
    scan_conditions(state, text, own_directory);
    for (gsp_directive at = {0}; gsp_next_directive(text, &at);) {
        const char *name =
            at.length ? gsp_arena_copy(state->arena, at.opening + 1, at.length) : NULL;
        if (name)
            follow(state, own_directory, name);
        else
            state->found->computed = true;
    }
}

static bool is_in_any(const char *const *directories, const char *name) {
    char path[PATH_MAX];
    GSP_EACH_TEXT(directory, directories)
    if (join_existing(path, *directory, name))
        return true;
    return false;
}

bool gsp_is_users_header(const gsp_search_path *path, const char *name) {
    return gsp_header_find(path->headers, name) ||
           ((is_in_any(path->user_dirs, name) ||
             is_in_any((const char *[]){LOCAL_HEADERS, NULL}, name)) &&
            !is_in_any(path->toolkit_dirs, name));
}

bool gsp_find_includes(gsp_arena *arena, const char *text, const gsp_search_path *path,
                       gsp_includes *includes, gpuspec_error **err) {
    *includes = (gsp_includes){0};
    search state = {.arena = arena, .path = path, .found = includes};
    add_text(&state, "", "", text);
    for (const gpuspec_header *header = path->headers; header && header->name; header++)
        add_text(&state, "", header->name, header->text);
    for (size_t i = 0; !arena->failed && !state.texts.items.failed &&
                       !state.directories.items.failed && i < gsp_texts_count(&state.texts);
         i++)
        scan(&state, gsp_texts_at(&state.texts, i), gsp_texts_at(&state.directories, i));
    includes->texts = gsp_texts_finish(&state.texts, arena);
    gsp_buffer_append(&state.files, &(gsp_header_file){0}, sizeof(gsp_header_file));
    includes->files = gsp_arena_take(arena, &state.files);
    arena->failed |= state.directories.items.failed;
    gsp_buffer_free(&state.directories.items);
    gsp_map_free(&state.seen);
    return gsp_arena_ok(arena, err);
}
