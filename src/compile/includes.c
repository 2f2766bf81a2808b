#include "compile/includes.h"

#include "base/file.h"
#include "base/map.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

typedef struct search {
    gsp_arena *arena;
    const gsp_search_path *path;
    gsp_includes *found;
    gsp_texts texts, directories; /* in step; "" for a text in memory */
    gsp_buffer unmarked;          /* of gpuspec_header */
    gsp_texts unmarked_dirs;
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

static void read_if_there(search *state, const char *directory, const char *name) {
    char path[PATH_MAX], real_directory[PATH_MAX];
    if (!join_existing(path, directory, name))
        return;
    /* The real directory ends a cycle through "..". */
    const char *holder = gsp_path_directory(state->arena, path);
    if (!holder || !realpath(holder, real_directory)) {
        state->found->computed = true;
        return;
    }
    const char *key = gsp_arena_printf(state->arena, "%s%s", real_directory, strrchr(path, '/'));
    gsp_digest_add_text(&state->found->digest, key);
    if (!is_new(state, key))
        return;
    gsp_buffer contents = {0};
    state->found->computed |= !gsp_file_read(path, &contents, NULL);
    const char *bytes = gsp_buffer_text(&contents);
    bool is_wide = gsp_is_utf16(bytes, contents.size),
         is_marked = is_wide || gsp_starts_with(bytes, BYTE_ORDER_MARK);
    const char *text = gsp_text_clean(state->arena, bytes, contents.size, path, NULL);
    state->found->computed |= !text || contents.failed;
    state->found->has_wide_header |= is_wide;
    gsp_buffer_free(&contents);
    holder = gsp_arena_text(state->arena, real_directory);
    if (text && is_marked) {
        gsp_buffer_append(&state->unmarked, &(gpuspec_header){name, text}, sizeof(gpuspec_header));
        gsp_texts_add(&state->unmarked_dirs, holder);
    }
    add_text(state, holder, key, text ? text : "");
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
    read_if_there(state, "/usr/local/include", name);
    stamp_if_there(state, "/usr/include", name);
}

static bool follows_hash(const char *text, const char *word) {
    while (word > text && (word[-1] == ' ' || word[-1] == '\t'))
        word--;
    if (word == text || *--word != '#')
        return false;
    while (word > text && (word[-1] == ' ' || word[-1] == '\t'))
        word--;
    return word == text || word[-1] == '\n' || word[-1] == '\r';
}

/* Takes `#include`, `#include_next` and `__has_include(` alike. */
static void scan(search *state, const char *text, const char *own_directory) {
    for (const char *word = text; (word = strstr(word, "include")); word++) {
        const char *opening = word + gsp_word_length(word);
        opening += strspn(opening, " \t(");
        size_t length = *opening == '"' || *opening == '<'
                            ? strcspn(opening + 1, *opening == '"' ? "\"\n" : ">\n")
                            : 0;
        const char *name = length ? gsp_arena_copy(state->arena, opening + 1, length) : NULL;
        if (name)
            follow(state, own_directory, name);
        else
            state->found->computed |= follows_hash(text, word);
    }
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
    gsp_buffer_append(&state.unmarked, &(gpuspec_header){0}, sizeof(gpuspec_header));
    includes->unmarked = gsp_arena_take(arena, &state.unmarked);
    includes->unmarked_dirs = gsp_texts_finish(&state.unmarked_dirs, arena);
    arena->failed |= state.directories.items.failed;
    gsp_buffer_free(&state.directories.items);
    gsp_map_free(&state.seen);
    return gsp_arena_ok(arena, err);
}
