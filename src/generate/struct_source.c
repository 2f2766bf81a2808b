/* A host struct, as its field table describes it, written out for device code. */
#include "base/options.h"
#include "base/text.h"
#include "config/fields.h"
#include "config/number.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct member {
    const gpuspec_member_ *at;
    const gpuspec_field *field; /* NULL for a count or a shape */
    size_t length, columns;     /* 0 for no array */
    bool is_pointer;
} member;

static size_t size_of(const member *it) {
    return it->is_pointer ? sizeof(void *)
                          : it->at->size * GSP_MAX(it->length, 1) * GSP_MAX(it->columns, 1);
}

/* A member that has a field of its own comes before its mention as a count. */
static int compare_members(const void *first, const void *second) {
    const member *a = first, *b = second;
    return a->at->offset == b->at->offset  ? !a->field - !b->field
           : a->at->offset < b->at->offset ? -1
                                           : 1;
}

static void list_members(const gpuspec_field *fields, gsp_buffer *members) {
    for (const gpuspec_field *field = fields; field->name; field++) {
        bool is_pointer = field->layout == GPUSPEC_ADDRESSED_ || field->layout >= GPUSPEC_POINTED_;
        member all[] = {
            {&field->data, field, is_pointer ? 0 : field->capacity, field->columns, is_pointer},
            {.at = &field->count},
            {.at = &field->shape, .length = field->capacity}};
        for (size_t i = 0; i < GSP_COUNT(all); i++)
            if (all[i].at->name && gsp_is_identifier(all[i].at->name))
                gsp_buffer_append(members, &all[i], sizeof *all);
    }
    if (members->size)
        qsort(members->data, GSP_BUFFER_COUNT(members, member), sizeof(member), compare_members);
}

static void append_member(gsp_buffer *text, const char *owner, const member *it) {
    gpuspec_type type = it->at->type;
    if (it->field && it->field->fields)
        gsp_buffer_printf(text, "  %s_%s", owner, it->at->name);
    else
        gsp_buffer_printf(text, "  %s",
                          type == GPUSPEC_STRING   ? "const char *"
                          : type == GPUSPEC_CHARS  ? "char"
                          : type == GPUSPEC_STRUCT ? "void"
                                                   : gpuspec_type_c_name(type));
    gsp_buffer_printf(text, " %s%s", it->is_pointer ? "*" : "", it->at->name);
    size_t extents[] = {it->length, it->columns,
                        type == GPUSPEC_CHARS && !it->is_pointer ? it->at->size : 0};
    for (size_t i = 0; i < GSP_COUNT(extents); i++)
        if (extents[i])
            gsp_buffer_printf(text, "[%zu]", extents[i]);
    gsp_buffer_puts(text, ";\n");
}

static void append_gap(gsp_buffer *text, size_t start, size_t end) {
    if (end > start)
        gsp_buffer_printf(text, "  unsigned char gpuspec_gap_%zu[%zu];\n", start, end - start);
}

static void append_enumerators(gsp_buffer *text, const gpuspec_field *fields) {
    for (const gpuspec_field *field = fields; field->name; field++)
        for (const gpuspec_enumerator *it = field->names; it && it->name; it++)
            if (gsp_is_identifier(it->name))
                gsp_buffer_printf(
                    text, "  static constexpr long long %s_%s = (long long)%#" PRIx64 "ULL;\n",
                    field->name, it->name, (uint64_t)it->value);
}

static void append_struct(gsp_buffer *text, const char *name, const gpuspec_field *fields,
                          size_t size, size_t alignment) {
    gsp_buffer members = {0}, checks = {0};
    for (const gpuspec_field *field = fields; field->name; field++)
        if (field->fields) {
            gsp_buffer inner = {0};
            gsp_buffer_printf(&inner, "%s_%s", name, field->name);
            append_struct(text, gsp_buffer_text(&inner), field->fields, field->data.size, 0);
            text->failed |= inner.failed;
            gsp_buffer_free(&inner);
        }
    list_members(fields, &members);
    gsp_buffer_printf(text, alignment ? "struct __align__(%zu) " : "struct ", alignment);
    gsp_buffer_printf(text, "%s {\n", name);
    size_t end = 0;
    for (size_t i = 0; i < GSP_BUFFER_COUNT(&members, member); i++) {
        const member *it = (const member *)members.data + i;
        if (it->at->offset < end)
            continue;
        append_gap(text, end, it->at->offset);
        append_member(text, name, it);
        gsp_buffer_printf(
            &checks,
            "static_assert(GPUSPEC_OFFSET(%s, %s) == %zu, \"%s.%s lies elsewhere on the host\");\n",
            name, it->at->name, it->at->offset, name, it->at->name);
        end = it->at->offset + size_of(it);
    }
    append_gap(text, end, size);
    append_enumerators(text, fields);
    gsp_buffer_printf(
        text, "};\nstatic_assert(sizeof(%s) == %zu, \"%s has another size on the host\");\n%s",
        name, size, name, gsp_buffer_text(&checks));
    text->failed |= members.failed || checks.failed;
    gsp_buffer_free(&members);
    gsp_buffer_free(&checks);
}

static bool uses(const gpuspec_field *fields, gpuspec_type type) {
    for (const gpuspec_field *field = fields; field->name; field++)
        if (field->data.type == type || (field->fields && uses(field->fields, type)))
            return true;
    return false;
}

char *gpuspec_struct_source(const char *name, const gpuspec_field *fields, size_t size,
                            size_t alignment, gpuspec_error **err) {
    gsp_buffer text = {0};
    if (!GSP_GIVEN(name, err) || !GSP_GIVEN(fields, err) || !gsp_fields_check(fields, err) ||
        !(gsp_is_identifier(name) ||
          gsp_fail(err, GPUSPEC_ERROR_USAGE, "\"%s\" cannot be a struct's name", name)))
        return NULL;
    gsp_buffer_printf(&text, "#ifndef GPUSPEC_STRUCT_%s\n#define GPUSPEC_STRUCT_%s\n%s%s", name,
                      name, uses(fields, GPUSPEC_F16) ? "#include <cuda_fp16.h>\n" : "",
                      uses(fields, GPUSPEC_BF16) ? "#include <cuda_bf16.h>\n" : "");
    /* NVRTC has no offsetof of its own, but folds this form. */
    gsp_buffer_puts(&text,
                    "#ifdef __CUDACC_RTC__\n#define GPUSPEC_OFFSET(T, m) ((unsigned long "
                    "long)__INTADDR__(&((T *)0)->m))\n"
                    "#else\n#define GPUSPEC_OFFSET(T, m) __builtin_offsetof(T, m)\n#endif\n");
    append_struct(&text, name, fields, size, alignment);
    gsp_buffer_puts(&text, "#endif\n");
    if (!gsp_buffer_ok(&text, err))
        gsp_buffer_free(&text);
    return text.data;
}
