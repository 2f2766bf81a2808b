/* A program's table of kernels, and the public calls on a kernel. */
#include "core/kernel.h"

#include "base/fork.h"
#include "base/options.h"
#include "config/config.h"
#include "config/fields.h"
#include "core/stored.h"

enum { QUICK_KEY_SIZE = 4096 };

/* The idle list holds the kernels that nobody holds, in order of release. */
static void leave_idle_list(gpuspec_program *program, gpuspec_kernel *kernel) {
    *(kernel->older_idle ? &kernel->older_idle->newer_idle : &program->oldest_idle) =
        kernel->newer_idle;
    *(kernel->newer_idle ? &kernel->newer_idle->older_idle : &program->newest_idle) =
        kernel->older_idle;
    program->idle_count--;
}

static void join_idle_list(gpuspec_program *program, gpuspec_kernel *kernel) {
    kernel->older_idle = program->newest_idle;
    kernel->newer_idle = NULL;
    *(program->newest_idle ? &program->newest_idle->newer_idle : &program->oldest_idle) = kernel;
    program->newest_idle = kernel;
    program->idle_count++;
}

static inline gpuspec_kernel *hold(gpuspec_program *program, gpuspec_kernel *kernel) {
    if (kernel && kernel->holds++ == 0)
        leave_idle_list(program, kernel);
    return kernel;
}

static inline gpuspec_kernel *find(gpuspec_program *program, const void *key, size_t size,
                                   uint64_t trace) {
    gpuspec_kernel **guess =
        &program->guesses[trace * UINT64_C(0x9e3779b97f4a7c15) >> (64 - GSP_GUESS_BITS)];
    gsp_spin_acquire(&program->kernels_lock);
    if (!*guess || (*guess)->key.size != size || memcmp((*guess)->key.data, key, size) != 0)
        *guess = gsp_map_get(&program->kernels, key, size);
    gpuspec_kernel *kernel = hold(program, *guess);
    program->memory_hits += kernel != NULL;
    gsp_spin_release(&program->kernels_lock);
    return kernel;
}

gpuspec_kernel *gsp_kernel_find(gpuspec_program *program, const void *key, size_t size) {
    return find(program, key, size, 0);
}

gpuspec_kernel *gsp_kernel_list(gpuspec_kernel *kernel, gsp_buffer *key, gpuspec_error **err) {
    if (!kernel)
        return NULL;
    gpuspec_program *program = kernel->program;
    kernel->key = *key;
    kernel->holds = 1;
    *key = (gsp_buffer){0};
    gsp_spin_acquire(&program->kernels_lock);
    gpuspec_kernel *listed =
        hold(program, gsp_map_get(&program->kernels, kernel->key.data, kernel->key.size));
    if (!listed && gsp_map_put(&program->kernels, kernel->key.data, kernel->key.size, kernel))
        listed = kernel;
    gsp_spin_release(&program->kernels_lock);
    if (listed != kernel)
        gsp_kernel_free(kernel);
    if (!listed)
        gsp_error_set_no_memory(err);
    return listed;
}

void gpuspec_kernel_release(gpuspec_kernel *kernel) {
    if (!kernel || !gsp_fork_check(NULL))
        return;
    gpuspec_program *program = kernel->program;
    gpuspec_kernel *evicted = NULL;
    gsp_spin_acquire(&program->kernels_lock);
    if (kernel->holds && --kernel->holds == 0)
        join_idle_list(program, kernel);
    if (program->idle_count > program->context->settings.options.idle_kernels) {
        evicted = program->oldest_idle;
        leave_idle_list(program, evicted);
        gsp_map_remove(&program->kernels, evicted->key.data, evicted->key.size);
        memset(program->guesses, 0, sizeof program->guesses);
    }
    gsp_spin_release(&program->kernels_lock);
    gsp_kernel_free(evicted);
}

/* A size matters only where there is something to choose from. */
static void write_size_key(gpuspec_program *program, const gpuspec_size *size, gsp_key *key) {
    if (!program->has_read_results)
        gsp_program_results(program, NULL, NULL);
    if (program->has_results || program->context->bundle.count) {
        gpuspec_size wanted = gsp_size_for_lookup(program, size);
        gsp_key_append(key, "n", 1);
        gsp_key_append(key, wanted.extent, sizeof wanted.extent);
    }
}

/* The name and a zero, then each part that there is, behind a letter of its own. */
static inline bool write_struct_key(gpuspec_program *program, const char *name, const void *config,
                                    const gpuspec_size *size, gsp_key *key) {
    const gpuspec_field *fields = program->origin.options.fields;
    uint32_t tunings = program->tunings;
    gsp_key_append(key, name ? name : "", name ? strlen(name) + 1 : 1);
    if (tunings) {
        gsp_key_append(key, "t", 1);
        gsp_key_append(key, &tunings, sizeof tunings);
    }
    if (size && size->ndim)
        write_size_key(program, size, key);
    gsp_key_append(key, config ? "s" : "-", 1);
    return !config || (fields && gsp_fields_append_key(key, fields, config));
}

/* A struct that cannot be read gets no key here; its order says what is wrong. */
bool gsp_kernel_key(gpuspec_program *program, const gpuspec_variant *given, gsp_buffer *key,
                    gpuspec_error **err) {
    gpuspec_variant variant;
    if (!gsp_fork_check(err) || !GSP_OPTIONS_READ(gpuspec_variant, &variant, given, err))
        return false;
    /* The first round only measures. Another thread's tuning can change the size between rounds. */
    for (gsp_key written = {.size = 1}; written.size != key->size;) {
        size_t room = written.size;
        gsp_buffer_truncate(key, 0);
        written = (gsp_key){.bytes = gsp_buffer_extend(key, room), .capacity = room};
        if (!gsp_buffer_ok(key, err))
            return false;
        if (variant.arch ||
            !write_struct_key(program, variant.kernel, variant.config, &variant.size, &written)) {
            gsp_buffer_truncate(key, 0);
            return true;
        }
    }
    if (variant.values)
        gsp_value_append_key(key, &variant.values->record);
    return gsp_buffer_ok(key, err);
}

static gpuspec_kernel *make_kernel(gpuspec_program *program, const gpuspec_variant *variant,
                                   gpuspec_error **err) {
    gsp_order order;
    bool ordered = gsp_order_init(&order, program, variant, GSP_FOR_LAUNCH, err);
    order.loads_at_once = true;
    gpuspec_kernel *kernel =
        ordered ? gsp_kernel_load(&order, gsp_kernel_resolve(&order, err), err) : NULL;
    gsp_order_destroy(&order);
    return kernel;
}

gpuspec_kernel *gpuspec_kernel_get_variant(gpuspec_program *program, const gpuspec_variant *variant,
                                           gpuspec_error **err) {
    gsp_buffer key = {0};
    gpuspec_kernel *kernel = NULL;
    if (GSP_GIVEN(program, err) && gsp_kernel_key(program, variant, &key, err) &&
        !(kernel = gsp_kernel_find(program, gsp_buffer_text(&key), key.size)))
        kernel = gsp_kernel_list(make_kernel(program, variant, err), &key, err);
    gsp_buffer_free(&key);
    return kernel;
}

__attribute__((noinline)) static gpuspec_kernel *get_slowly(gpuspec_program *program,
                                                            const char *name, const void *config,
                                                            const gpuspec_size *size,
                                                            gpuspec_error **err) {
    return gpuspec_kernel_get_variant(
        program,
        GPUSPEC_VARIANT(.kernel = name, .config = config, .size = size ? *size : (gpuspec_size){0}),
        err);
}

__attribute__((always_inline)) static inline gpuspec_kernel *
get(gpuspec_program *program, const char *name, const void *config, const gpuspec_size *size,
    gpuspec_error **err) {
    char bytes[QUICK_KEY_SIZE];
    gsp_key key = {.bytes = bytes, .capacity = sizeof bytes};
    if (!gsp_fork_check(err))
        return NULL;
    gpuspec_kernel *kernel =
        write_struct_key(program, name, config, size, &key) && key.size <= key.capacity
            ? find(program, bytes, key.size, key.trace)
            : NULL;
    return kernel ? kernel : get_slowly(program, name, config, size, err);
}

gpuspec_kernel *gpuspec_kernel_get(gpuspec_program *program, const char *name, const void *config,
                                   gpuspec_error **err) {
    return GSP_GIVEN(program, err) ? get(program, name, config, NULL, err) : NULL;
}

gpuspec_kernel *gpuspec_kernel_get_sized(gpuspec_program *program, const char *name,
                                         const void *config, const gpuspec_size *size,
                                         gpuspec_error **err) {
    return GSP_GIVEN(program, err) ? get(program, name, config, size, err) : NULL;
}

bool gpuspec_launch(gpuspec_kernel *kernel, const gpuspec_launch_options *options,
                    const gpuspec_arg *args, size_t count, gpuspec_error **err) {
    gpuspec_launch_options resized;
    if (!GSP_GIVEN(kernel, err) || !GSP_GIVEN(options, err) || (count && !GSP_GIVEN(args, err)))
        return false;
    if (options->struct_size == sizeof resized)
        return gsp_function_launch(&kernel->function, options, args, count, err);
    return GSP_OPTIONS_READ(gpuspec_launch_options, &resized, options, err) &&
           gsp_function_launch(&kernel->function, &resized, args, count, err);
}

struct CUfunc_st *gpuspec_kernel_function(gpuspec_kernel *kernel, gpuspec_error **err) {
    return GSP_GIVEN(kernel, err) ? gsp_function_handle(&kernel->function, err) : NULL;
}

void *gpuspec_kernel_variable(gpuspec_kernel *kernel, const char *name, size_t *size,
                              gpuspec_error **err) {
    gsp_scope scope;
    if (!GSP_GIVEN(kernel, err) || !GSP_GIVEN(name, err) ||
        !gsp_device_enter(kernel->function.device, &scope, err))
        return NULL;
    gsp_module *module = kernel->function.module;
    pthread_mutex_lock(&module->lock);
    void *address = gsp_module_variable(module, &scope, name, size, err);
    pthread_mutex_unlock(&module->lock);
    gsp_device_leave(&scope);
    return address;
}

gpuspec_type gpuspec_kernel_variable_type(gpuspec_kernel *kernel, const char *name,
                                          gpuspec_error **err) {
    const gsp_variable *variable =
        GSP_GIVEN(kernel, err) && GSP_GIVEN(name, err)
            ? gsp_interface_find_variable(&kernel->function.module->interface, name, err)
            : NULL;
    return variable ? variable->type : GPUSPEC_VOID;
}

bool gpuspec_kernel_describe(gpuspec_kernel *kernel, gpuspec_kernel_info *info,
                             gpuspec_error **err) {
    gpuspec_kernel_info found;
    return GSP_GIVEN(kernel, err) && GSP_GIVEN(info, err) &&
           gsp_function_describe(&kernel->function, &found, err) &&
           GSP_OPTIONS_WRITE(gpuspec_kernel_info, info, &found, err);
}
