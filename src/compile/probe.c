#include "compile/probe.h"

#include <stdlib.h>

#define PROBE_PREFIX "gpuspec_probe_"
#define TYPES_PREFIX "(gpuspec_types<"

static const char common_text[] =
    "\n\n#line 1 \"" GSP_PROBE_FILE "\"\n"
    "template <class... gpuspec_P> struct gpuspec_types {};\n"
    "template <class... gpuspec_P> __device__ gpuspec_types<gpuspec_P...> gpuspec_types_of(int, "
    "void (*)(gpuspec_P...));\n";

bool gsp_is_instantiation(const char *kernel) {
    return kernel && gsp_ends_with(kernel, ">");
}

bool gsp_check_kernel_name(const char *kernel, gpuspec_error **err) {
    for (const char *c = kernel; *c; c++)
        if (!gsp_is_word_char(*c) && !strchr(" :<>,*&()[]+-.$", *c))
            return gsp_fail(err, GPUSPEC_ERROR_USAGE, "\"%s\" is not a kernel's name", kernel);
    return true;
}

static bool is_keyword(const char *word, size_t length) {
    static const char *const keywords[] = {"void",     "noexcept", "throw", "requires",
                                           "decltype", "alignas",  "sizeof"};
    for (size_t i = 0; i < GSP_COUNT(keywords); i++)
        if (strlen(keywords[i]) == length && gsp_starts_with(word, keywords[i]))
            return true;
    return gsp_starts_with(word, "__") || gsp_is_digit(*word);
}

/* The last word before a parenthesis, outside any other, up to the body. */
static const char *declared_name(const char *at) {
    const char *name = NULL;
    for (int depth = 0; *at && !strchr("{};#\"", *at);) {
        size_t length = gsp_word_length(at);
        if (length && depth == 0 && *gsp_skip_spaces(at + length) == '(' && !is_keyword(at, length))
            name = at;
        depth += (*at == '(') - (*at == ')');
        at += gsp_starts_with(at, "//") ? strcspn(at, "\n") : GSP_MAX(length, 1);
    }
    return name;
}

static bool is_in_comment(const char *text, const char *at) {
    const char *line = at;
    while (line > text && line[-1] != '\n')
        line--;
    return memmem(line, (size_t)(at - line), "//", 2) || *gsp_skip_spaces(line) == '*' ||
           gsp_starts_with(gsp_skip_spaces(line), "/*");
}

void gsp_list_declared_kernels(gsp_arena *arena, const char *text, gsp_texts *names) {
    for (const char *at = text; (at = gsp_text_find_word(text, at, "__global__")); at++) {
        const char *word = is_in_comment(text, at) ? NULL : declared_name(at);
        const char *name = word ? gsp_arena_copy(arena, word, gsp_word_length(word)) : NULL;
        if (name && !gsp_texts_contain(names, name))
            gsp_texts_add(names, name);
    }
}

/* It is inline, since two units of one program may probe the same kernel. */
static void append_probe_head(gsp_buffer *text, const char *kernel) {
    gsp_buffer_puts(text, "inline __device__ __attribute__((used)) void *" PROBE_PREFIX);
    for (const char *c = kernel; *c; c++)
        gsp_buffer_printf(text, "%02x", (unsigned char)*c);
}

static void append_instantiation(gsp_buffer *text, const char *kernel) {
    append_probe_head(text, kernel);
    gsp_buffer_printf(text, "(decltype(gpuspec_types_of(0, %s))) { return (void *)%s; }\n", kernel,
                      kernel);
}

/* `::name` finds the enumerator only if nothing global has that name, and overload resolution
 * turns anything but one kernel into `int`. */
static void append_attempt(gsp_buffer *text, const char *kernel, size_t index) {
    gsp_buffer_printf(
        text,
        "#ifndef %s\nnamespace gpuspec_absent { enum { %s }; } using namespace gpuspec_absent;\n"
        "template <class gpuspec_T> __device__ auto gpuspec_try_%zu(gpuspec_T gpuspec_t) -> "
        "decltype(gpuspec_types_of(gpuspec_t, ::%s));\n"
        "__device__ int gpuspec_try_%zu(...);\n",
        kernel, kernel, index, kernel, index);
    append_probe_head(text, kernel);
    gsp_buffer_printf(text, "(decltype(gpuspec_try_%zu(0))) { return 0; }\n#endif\n", index);
}

void gsp_append_probes(gsp_buffer *text, const gsp_texts *kernels) {
    size_t count = gsp_texts_count(kernels);
    if (count)
        gsp_buffer_puts(text, common_text);
    /* The attempts' enumerators would make these names ambiguous, so they come first. */
    for (size_t i = 0; i < count; i++)
        if (!gsp_is_identifier(gsp_texts_at(kernels, i)))
            append_instantiation(text, gsp_texts_at(kernels, i));
    for (size_t i = 0; i < count; i++)
        if (gsp_is_identifier(gsp_texts_at(kernels, i)))
            append_attempt(text, gsp_texts_at(kernels, i), i);
}

bool gsp_read_probe(gsp_arena *arena, const char *signature, const char **kernel,
                    const char **parameter_types) {
    if (!gsp_starts_with(signature, PROBE_PREFIX))
        return false;
    const char *hex = signature + strlen(PROBE_PREFIX), *types = hex + gsp_word_length(hex);
    size_t length = (size_t)(types - hex) / 2;
    char *name = gsp_starts_with(types, TYPES_PREFIX) && gsp_ends_with(types, ">)")
                     ? gsp_arena_alloc(arena, length + 1, 1)
                     : NULL;
    if (!name)
        return false;
    for (size_t i = 0; i < length; i++)
        name[i] = (char)strtoul((const char[]){hex[2 * i], hex[2 * i + 1], '\0'}, NULL, 16);
    types += strlen(TYPES_PREFIX);
    *kernel = name;
    *parameter_types = gsp_arena_copy(arena, types, strlen(types) - strlen(">)"));
    return *parameter_types;
}
