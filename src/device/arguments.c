#include "device/arguments.h"

#include "config/number.h"

typedef enum verdict { FITS, WRONG_TYPE, OUT_OF_RANGE, OUT_OF_REACH } verdict;

static bool is_reachable(const gsp_device *device, const gpuspec_arg *arg) {
    CUdeviceptr address;
    memcpy(&address, arg->address, sizeof address);
    return (device->reaches_host_memory && arg->kind == GPUSPEC_ARG_POINTER) ||
           gsp_device_knows_address(device, address);
}

/* A u64 is a CUdeviceptr, and NULL in C++ is an i64. */
static bool suits_pointer(const gsp_parameter *parameter, const gpuspec_arg *arg) {
    if (arg->kind == GPUSPEC_ARG_VALUE)
        return arg->type == GPUSPEC_U64 ||
               (arg->type == GPUSPEC_I64 && gsp_number_load(arg->type, arg->address).integer == 0);
    return arg->type == parameter->type || arg->type == parameter->also ||
           arg->type == GPUSPEC_VOID || parameter->type == GPUSPEC_VOID;
}

static verdict convert(const gpuspec_arg *arg, gpuspec_type type, uint64_t *converted) {
    if (!(gsp_type_is_integer(arg->type) && gsp_type_is_integer(type)) &&
        !(arg->type == GPUSPEC_F64 && type == GPUSPEC_F32))
        return WRONG_TYPE;
    gsp_value value = gsp_number_load(arg->type, arg->address);
    return gsp_number_store(&value, type, converted) ? FITS : OUT_OF_RANGE;
}

/* PTX does not say whether an integer has a sign, so either reading may fit. */
static verdict convert_to_width(const gpuspec_arg *arg, size_t size, uint64_t *converted) {
    gpuspec_type with_sign = size == 1   ? GPUSPEC_I8
                             : size == 2 ? GPUSPEC_I16
                             : size == 4 ? GPUSPEC_I32
                                         : GPUSPEC_I64;
    verdict result = convert(arg, with_sign, converted);
    return result == OUT_OF_RANGE ? convert(arg, with_sign + 1, converted) : result;
}

static bool passes_unchanged(const gsp_parameter *parameter, const gpuspec_arg *arg) {
    if (arg->size != parameter->size || arg->kind == GPUSPEC_ARG_UNCHECKED)
        return arg->size == parameter->size;
    bool is_value = arg->kind == GPUSPEC_ARG_VALUE;
    switch (parameter->kind) {
    case GSP_TAKES_POINTER: return suits_pointer(parameter, arg);
    case GSP_TAKES_NUMBER: return is_value && arg->type == parameter->type;
    case GSP_TAKES_BYTES:
        return is_value && (arg->type == GPUSPEC_STRUCT || arg->type == parameter->type ||
                            (arg->type == GPUSPEC_F16 && !parameter->type));
    case GSP_TAKES_INTEGER: return !is_value || gsp_type_is_integer(arg->type);
    default: return true;
    }
}

static verdict check_one(const gsp_device *device, const gsp_parameter *parameter,
                         const gpuspec_arg *arg, bool will_be_used, void **address,
                         uint64_t *converted) {
    *address = (void *)arg->address;
    if (arg->address && arg->type == parameter->type && arg->size == parameter->size &&
        arg->kind == GPUSPEC_ARG_VALUE && parameter->kind == GSP_TAKES_NUMBER)
        return FITS;
    if (!arg->address || (arg->kind == GPUSPEC_ARG_VALUE && gsp_type_is_number(arg->type) &&
                          arg->size != gpuspec_type_size(arg->type)))
        return WRONG_TYPE;
    if (passes_unchanged(parameter, arg)) {
        bool is_pointer = arg->kind == GPUSPEC_ARG_POINTER ||
                          (arg->kind == GPUSPEC_ARG_VALUE && parameter->kind == GSP_TAKES_POINTER);
        return is_pointer && will_be_used && !is_reachable(device, arg) ? OUT_OF_REACH : FITS;
    }
    *address = converted;
    if (arg->kind != GPUSPEC_ARG_VALUE || parameter->kind == GSP_TAKES_POINTER ||
        parameter->kind == GSP_TAKES_BYTES)
        return WRONG_TYPE;
    return parameter->kind == GSP_TAKES_NUMBER ? convert(arg, parameter->type, converted)
                                               : convert_to_width(arg, parameter->size, converted);
}

static void describe_arg(gsp_buffer *text, const gpuspec_arg *arg) {
    const char *type = gpuspec_type_name(arg->type);
    if (!arg->address)
        gsp_buffer_puts(text, "missing");
    else if (arg->kind == GPUSPEC_ARG_POINTER)
        gsp_buffer_printf(text, "a pointer to %s", type);
    else if (arg->kind == GPUSPEC_ARG_VALUE && arg->size == gpuspec_type_size(arg->type))
        gsp_buffer_printf(text, "of type %s", type);
    else
        gsp_buffer_printf(text, "a struct of %zu bytes", arg->size);
}

__attribute__((cold)) static bool refuse(const gsp_function *function, size_t index,
                                         const gpuspec_arg *arg, verdict reason,
                                         gpuspec_error **err) {
    const gsp_parameter *parameter = &function->parameters[index];
    gsp_buffer text = {0};
    if (reason == OUT_OF_REACH) {
        gsp_buffer_puts(&text, "points to host memory that the device cannot reach, or to freed "
                               "memory: use gpuspec_upload or cudaMalloc");
    } else if (reason == OUT_OF_RANGE) {
        gsp_value value = gsp_number_load(arg->type, arg->address);
        gsp_buffer_puts(&text, "is ");
        gsp_number_print(&text, &value);
        gsp_buffer_printf(&text, ", which does not fit in %s", parameter->spelling);
    } else {
        gsp_buffer_puts(&text, "is ");
        describe_arg(&text, arg);
        gsp_buffer_printf(&text, ", but the kernel takes %s", parameter->spelling);
        if (parameter->kind == GSP_TAKES_BYTES && !gsp_is_digit(*parameter->spelling))
            gsp_buffer_printf(&text, " of %zu bytes", parameter->size);
    }
    gpuspec_error_set(err, GPUSPEC_ERROR_ARGUMENT, "argument %zu of %s %s", index + 1,
                      function->entry->name, gsp_buffer_text(&text));
    gsp_buffer_free(&text);
    return false;
}

__attribute__((cold)) static bool refuse_count(const gsp_function *function, size_t count,
                                               gpuspec_error **err) {
    const gsp_entry *entry = function->entry;
    gsp_buffer types = {0};
    for (size_t i = 0; i < entry->parameter_count; i++)
        gsp_buffer_printf(&types, "%s%s", i ? ", " : "", function->parameters[i].spelling);
    gpuspec_error_set(err, GPUSPEC_ERROR_ARGUMENT, "%s(%s) takes %zu arguments, but was given %zu",
                      entry->name, gsp_buffer_text(&types), entry->parameter_count, count);
    gsp_buffer_free(&types);
    return false;
}

bool gsp_arguments_check(const gsp_function *function, const gpuspec_arg *args, size_t count,
                         bool will_be_used, gsp_arguments *checked, gpuspec_error **err) {
    if (count != function->entry->parameter_count)
        return refuse_count(function, count, err);
    if (count > GSP_MOST_ARGUMENTS)
        return gsp_fail(err, GPUSPEC_ERROR_LIMIT,
                        "a launch takes at most %d arguments; put some in a struct",
                        GSP_MOST_ARGUMENTS);
    for (size_t i = 0; i < count; i++) {
        verdict result = check_one(function->device, &function->parameters[i], &args[i],
                                   will_be_used, &checked->addresses[i], &checked->converted[i]);
        if (result != FITS)
            return refuse(function, i, &args[i], result, err);
    }
    return true;
}
