#include "cli/argument.h"

#include <stdlib.h>
#include <string.h>

/* Ends the text at a colon and returns what follows. NULL passes through. */
static char *cut_at(char *colon) {
    if (colon)
        *colon++ = '\0';
    return colon;
}

/* A path may hold colons, so the type and shape are taken from the end. */
static bool parse_out(argument *arg, char *rest, const char *whole, gpuspec_error **err) {
    const char *shape = cut_at(strrchr(rest, ':')), *type = cut_at(strrchr(rest, ':'));
    arg->output = rest;
    arg->array.type = gpuspec_type_named(type);
    if (shape && type && *rest && arg->array.type == GPUSPEC_VOID)
        return misused(
            err, "in %s, %s is not a type: use i8 u8 i16 u16 i32 u32 i64 u64 f16 f32 f64 or bool",
            whole, type);
    if (!shape || arg->array.type == GPUSPEC_VOID || !*rest)
        return misused(err, "%s needs a file, a type and a shape, as in out:B.npy:f32:1024x768",
                       whole);
    arg->array.ndim = parse_extents(shape, 'x', arg->array.shape, NPY_MOST_AXES, err);
    return arg->array.ndim >= 0 &&
           (host_array_measure(&arg->array) || misused(err, "the shape of %s is too large", whole));
}

static bool parse_inout(argument *arg, char *rest, const char *whole, gpuspec_error **err) {
    char *extension = strcasestr(rest, ".npy:");
    arg->input = rest;
    arg->output = cut_at(extension ? extension + strlen(".npy") : strchr(rest, ':'));
    return (arg->output && *arg->output) ||
           misused(err, "%s needs two files, as in inout:A.npy:B.npy", whole);
}

static bool parse_var(argument *arg, char *rest, const char *whole, gpuspec_error **err) {
    char *colon = strchr(rest, ':');
    while (colon && colon[1] == ':') /* ns::name */
        colon = strchr(colon + 2, ':');
    arg->variable = rest;
    arg->input = cut_at(colon);
    return arg->input || misused(err, "%s needs a name and a file, as in var:NAME:A.npy", whole);
}

bool argument_parse(argument *arg, const char *text, gpuspec_error **err) {
    char *kind = arg->text = strdup(text);
    if (!kind)
        return out_of_memory(err);
    char *rest = cut_at(strchr(kind, ':'));
    if (rest && strcmp(kind, "in") == 0)
        return (arg->input = rest);
    if (rest && strcmp(kind, "out") == 0)
        return parse_out(arg, rest, text, err);
    if (rest && strcmp(kind, "inout") == 0)
        return parse_inout(arg, rest, text, err);
    if (rest && strcmp(kind, "var") == 0)
        return parse_var(arg, rest, text, err);
    arg->array.type = gpuspec_type_named(kind);
    if (!rest || arg->array.type == GPUSPEC_VOID)
        return misused(
            err, "the argument %s must start with in:, out:, inout:, var: or a type, as in i32:5",
            text);
    return gpuspec_type_parse(arg->array.type, rest, &arg->number, err);
}

static bool is_array(const argument *arg) {
    return arg->input || arg->output;
}

bool argument_upload(argument *arg, gpuspec_context *context, gpuspec_error **err) {
    if (!is_array(arg))
        return !*err;
    arg->device_data = gpuspec_alloc(context, arg->array.size, err);
    return arg->input
               ? gpuspec_copy(context, arg->device_data, arg->array.data, arg->array.size, err)
               : gpuspec_fill_async(context, arg->device_data, 0, arg->array.size, NULL, err);
}

gpuspec_arg argument_for_launch(const argument *arg, const void *data) {
    if (is_array(arg))
        return (gpuspec_arg){GPUSPEC_ARG_POINTER, arg->array.type, sizeof(void *), data};
    return (gpuspec_arg){GPUSPEC_ARG_VALUE, arg->array.type, gpuspec_type_size(arg->array.type),
                         &arg->number};
}

void argument_free(argument *arg, gpuspec_context *context) {
    gpuspec_free(context, arg->device_data);
    host_array_free(&arg->array);
    free(arg->text);
}
