#include "compile/redirect.h"

#include "base/embedded.h"
#include "base/map.h"
#include "generate/writer.h"

/* The body, a header in memory, or a header on disk. */
typedef struct node {
    const char *name, *text, *rewritten;
    const gsp_header_file *file; /* NULL if it is in memory */
    bool is_copied;
    struct node *next;
} node;

typedef struct walk {
    gsp_arena *arena;
    const gsp_unit *unit;
    bool for_nvrtc, has_new_copy;
    gsp_map on_disk, in_memory;
    node *last;
} walk;

static node *find(const gsp_map *nodes, const char *name) {
    return name ? gsp_map_get(nodes, name, strlen(name)) : NULL;
}

static node *add(walk *self, gsp_map *nodes, const char *key, node value) {
    node *added = gsp_arena_copy(self->arena, &value, sizeof value);
    self->arena->failed |= added && !gsp_map_put(nodes, key, strlen(key), added);
    return added;
}

/* NVRTC finds files beside a copy that has the real path; nvcc's copies lie in its workshop. */
static const char *name_copy(walk *self, const char *path) {
    gsp_buffer name = {0};
    gsp_buffer_puts(&name, self->for_nvrtc ? "" : "gpuspec-copies");
    for (; *path; path++)
        gsp_buffer_printf(&name, strchr("\"\\\n\r%", *path) ? "%%%02x" : "%c", *path);
    return gsp_arena_take(self->arena, &name);
}

static void copy(walk *self, node *header) {
    self->has_new_copy |= !header->is_copied;
    header->is_copied = true;
}

static bool has_moved(const node *header) {
    return header->is_copied && !gsp_equal(header->name, header->file->path);
}

/* A file joins the walk when a directive first leads to it. */
static node *reach(walk *self, const char *directory, const char *name) {
    node *header =
        directory ? find(&self->on_disk, gsp_header_path(self->arena, directory, name)) : NULL;
    if (header && !header->name) {
        header->name = name_copy(self, header->file->path);
        self->last = self->last->next = header;
        if (header->file->is_wide || (header->file->is_marked && self->for_nvrtc))
            copy(self, header);
    }
    return header;
}

/* `directory` is "" or ends with a slash. */
static node *find_in_memory(walk *self, const char *directory, const char *name) {
    gsp_buffer path = {0};
    if (!self->in_memory.count || *name == '/')
        return NULL;
    gsp_buffer_puts(&path, directory);
    for (size_t length; *name; name += length) {
        length = strcspn(name, "/");
        length += name[length] == '/';
        if (gsp_starts_with(name, "../") && path.size > 1 && !gsp_ends_with(path.data, "../")) {
            const char *slash = memrchr(path.data, '/', path.size - 1);
            gsp_buffer_truncate(&path, slash ? (size_t)(slash + 1 - path.data) : 0);
        } else if (!gsp_starts_with(name, "./")) {
            gsp_buffer_append(&path, name, length);
        }
    }
    node *found = find(&self->in_memory, gsp_buffer_text(&path));
    self->arena->failed |= path.failed;
    gsp_buffer_free(&path);
    return found;
}

static node *find_beside(walk *self, const node *from, const char *name) {
    if (from->file)
        return reach(self, from->file->directory, name);
    const char *slash = strrchr(from->name, '/'),
               *directory =
                   slash ? gsp_arena_copy(self->arena, from->name, (size_t)(slash + 1 - from->name))
                         : NULL;
    return directory ? find_in_memory(self, directory, name) : NULL;
}

/* NULL for a header of the toolkit or the system. *is_missed says that the compiler would not get
 * there by itself: NVRTC looks in memory first, by the name as it is written, and knows the
 * source's directory only as the body's own. */
static node *resolve(walk *self, const node *from, const char *name, bool is_quoted,
                     bool *is_missed) {
    node *found = NULL;
    bool is_hidden = self->for_nvrtc &&
                     (find(&self->in_memory, name) || gsp_header_find(gsp_nvrtc_headers, name));
    *is_missed = is_hidden;
    if (is_quoted && (found = find_beside(self, from, name))) {
        *is_missed |= from->file ? has_moved(from) : self->for_nvrtc;
        return found;
    }
    if ((found = find_in_memory(self, "", name))) {
        *is_missed = self->for_nvrtc && !gsp_equal(found->name, name);
        return found;
    }
    if (*name == '/')
        return reach(self, "", name);
    if (is_quoted && (found = reach(self, self->unit->own_dir, name))) {
        *is_missed |= self->for_nvrtc && *from->name;
        return found;
    }
    /* The system's own C headers are not for NVRTC. */
    GSP_EACH_TEXT(directory, self->unit->include_dirs)
    if (!(is_hidden && gsp_starts_with(*directory, "/usr/include")) &&
        (found = reach(self, *directory, name)))
        break;
    return found;
}

static void rewrite(walk *self, node *from) {
    gsp_buffer text = {0};
    const char *done = from->text;
    for (gsp_directive at = {0}; gsp_next_directive(from->text, &at);) {
        const char *name = at.kind == GSP_NAMED_INCLUDE
                               ? gsp_arena_copy(self->arena, at.opening + 1, at.length)
                               : NULL;
        bool is_missed = false;
        node *target = name ? resolve(self, from, name, *at.opening == '"', &is_missed) : NULL;
        if (!target || !target->name || !(is_missed || target->is_copied))
            continue;
        if (target->file)
            copy(self, target);
        if (from->file)
            copy(self, from);
        gsp_buffer_append(&text, done, (size_t)(at.opening - done));
        gsp_buffer_printf(&text, "\"%s\"", target->name);
        done = at.opening + at.length + 2;
    }
    if (done == from->text) {
        from->rewritten = done;
        return;
    }
    gsp_buffer_puts(&text, done);
    from->rewritten = gsp_arena_take(self->arena, &text);
}

/* These directives depend on where their file lies. */
static bool check_movable(const node *header, gpuspec_error **err) {
    for (gsp_directive at = {0}; gsp_next_directive(header->text, &at);)
        if (at.kind == GSP_INCLUDE_NEXT || (at.kind == GSP_COMPUTED_INCLUDE && has_moved(header)))
            return gsp_fail(err, GPUSPEC_ERROR_COMPILE,
                            "%s has %s, so the compiler must read it in place: save the headers "
                            "around it as UTF-8 with no byte-order mark, under names that differ",
                            header->file->path,
                            at.kind == GSP_INCLUDE_NEXT ? "an #include_next"
                                                        : "an #include of a macro");
    return true;
}

static bool list_headers(walk *self, const node *first, gsp_buffer *headers, gpuspec_error **err) {
    for (const node *header = first; header && !self->arena->failed; header = header->next) {
        gpuspec_header item = {header->name, header->rewritten};
        if (header->is_copied) {
            if (!check_movable(header, err))
                return false;
            gsp_buffer text = {0};
            gsp_append_line_directive(&text, GSP_CUDA_C, header->file->path, 1);
            gsp_buffer_puts(&text, header->rewritten);
            item.text = gsp_arena_take(self->arena, &text);
        }
        if (header->is_copied || !header->file)
            gsp_buffer_append(headers, &item, sizeof item);
    }
    gsp_buffer_append(headers, &(gpuspec_header){0}, sizeof(gpuspec_header));
    return true;
}

bool gsp_redirect_includes(gsp_arena *arena, const gsp_unit *unit, gsp_redirected *redirected,
                           gpuspec_error **err) {
    node body = {.name = "", .text = unit->body};
    walk self = {arena, unit, unit->request.compiler == GSP_NVRTC, .last = &body};
    for (const gsp_header_file *file = unit->includes.files; file->path; file++)
        add(&self, &self.on_disk, file->path, (node){.text = file->text, .file = file});
    for (const gpuspec_header *header = unit->search.headers; header->name; header++) {
        node *added = add(&self, &self.in_memory, header->name,
                          (node){.name = header->name, .text = header->text});
        self.last = added ? self.last->next = added : self.last;
    }
    /* A new copy changes the texts that name it, which are then copies too. */
    do {
        self.has_new_copy = false;
        for (node *from = &body; from && !arena->failed; from = from->next)
            rewrite(&self, from);
    } while (self.has_new_copy);
    gsp_buffer headers = {0};
    bool listed = list_headers(&self, body.next, &headers, err);
    *redirected = (gsp_redirected){body.rewritten, gsp_arena_take(arena, &headers)};
    gsp_map_free(&self.on_disk);
    gsp_map_free(&self.in_memory);
    return listed && gsp_arena_ok(arena, err);
}
