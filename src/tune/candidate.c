#include "tune/candidate.h"

#include "base/clock.h"
#include "config/config.h"
#include "config/fields.h"

#include <errno.h>
#include <inttypes.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <unistd.h>

enum { MOST_THREADS = 1024 };

bool gsp_yard_init(gsp_yard *yard, gpuspec_program *program, const gsp_rig *rig,
                   gpuspec_error **err) {
    *yard =
        (gsp_yard){.program = program, .rig = rig, .bell = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)};
    gsp_pool_init(&yard->pool, program->context->settings.options.build_threads);
    return yard->bell >= 0 ||
           gsp_fail_errno(err, GPUSPEC_ERROR_FILE, errno, "cannot start the tuner");
}

void gsp_yard_cancel_all(gsp_yard *yard) {
    for (gsp_candidate *it = yard->first; it; it = it->next)
        it->order.cancel.requested = true;
    while (yard->first)
        gsp_candidate_free(yard->first);
}

void gsp_yard_destroy(gsp_yard *yard) {
    if (!yard->program)
        return;
    gsp_yard_cancel_all(yard);
    gsp_pool_destroy(&yard->pool);
    if (yard->bell >= 0)
        close(yard->bell);
}

static bool write_members(gpuspec_program *program, void *config, const char *prefix,
                          const gsp_value *record, gpuspec_error **err) {
    bool written = true;
    for (size_t i = 0; written && i < record->count; i++) {
        gsp_buffer path = {0};
        gsp_buffer_printf(&path, "%s%s%s", prefix, record->items[i].name,
                          record->items[i].kind == GSP_RECORD ? "." : "");
        /* A `const char *` member needs text that lasts. */
        pthread_mutex_lock(&program->results_lock);
        gsp_value value = record->items[i].kind == GSP_TEXT
                              ? gsp_value_copy(&program->results_arena, &record->items[i])
                              : record->items[i];
        written = gsp_buffer_ok(&path, err) && gsp_arena_ok(&program->results_arena, err);
        program->results_arena.failed = false;
        pthread_mutex_unlock(&program->results_lock);
        written = written &&
                  (value.kind == GSP_RECORD ? write_members(program, config, path.data, &value, err)
                                            : gsp_fields_write(program->origin.options.fields,
                                                               config, path.data, &value, err));
        gsp_buffer_free(&path);
    }
    return written;
}

bool gsp_yard_write_config(const gsp_yard *yard, const gsp_value *values, gpuspec_error **err) {
    void *config = yard->rig->options->config;
    return !config || write_members(yard->program, config, "", values, err);
}

void gsp_yard_restore_config(const gsp_yard *yard, const char *const *names,
                             const gsp_value *original) {
    gsp_arena arena = {0};
    GSP_EACH_TEXT(name, names) {
        const gsp_value *found = gsp_value_find(original, *name);
        gsp_value value = found ? *found : (gsp_value){0};
        if (found && gsp_value_wrap(&arena, *name, &value, NULL))
            gsp_yard_write_config(yard, &value, NULL);
    }
    gsp_arena_free(&arena);
}

/* A generator reads the struct itself, which so must hold the values while it runs. */
bool gsp_yard_order(const gsp_yard *yard, const gsp_value *values, gsp_order *order,
                    gpuspec_error **err) {
    const gpuspec_tune_options *options = yard->rig->options;
    bool reads_struct = yard->program->origin.options.generator;
    gpuspec_config named = {0};
    *order = (gsp_order){0};
    named.record = gsp_value_merge(&named.arena, &yard->fixed, values);
    bool ordered = gsp_arena_ok(&named.arena, err) &&
                   (!reads_struct || gsp_yard_write_config(yard, values, err)) &&
                   gsp_order_init(order, yard->program,
                                  GPUSPEC_VARIANT(.kernel = options->kernel,
                                                  .config = reads_struct ? options->config : NULL,
                                                  .values = &named),
                                  GSP_FOR_TRIAL, err);
    gsp_arena_free(&named.arena);
    return ordered;
}

/* What the shape alone rules out need not be compiled. */
static bool may_fit(const gsp_order *order, const gpuspec_launch_options *launch,
                    gpuspec_error **err) {
    gsp_shape shape = order->shapes.count == 1 && !order->shapes.items->kernel
                          ? *order->shapes.items
                          : (gsp_shape){0};
    if (!gsp_evaluate_shape(&order->program->origin, &order->config, &order->shapes, &shape, err))
        return false;
    const int64_t *block = shape.extents[GSP_BLOCK];
    double threads = (double)block[0] * (double)block[1] * (double)block[2];
    return (launch->block[0] || threads <= MOST_THREADS ||
            gsp_fail(err, GPUSPEC_ERROR_LIMIT,
                     "a block of %.0f threads is too large; the limit is %d", threads,
                     MOST_THREADS)) &&
           (launch->shared_bytes || shape.shared_bytes <= order->target.shared_per_block ||
            gsp_fail(err, GPUSPEC_ERROR_LIMIT,
                     "it needs %" PRId64 " bytes of shared memory, but a block can have %d",
                     shape.shared_bytes, order->target.shared_per_block));
}

static void identify_code(gsp_candidate *self) {
    const gsp_function *function = &self->kernel->function;
    const gsp_code *code = &function->module->code;
    const gsp_buffer *image = code->cubin.size ? &code->cubin : &code->ptx;
    gsp_digest_add(&self->code, image->data, image->size);
    gsp_digest_add(&self->code, function->shape.extents, sizeof function->shape.extents);
    gsp_digest_add_number(&self->code,
                          2 * function->shape.shared_bytes + function->shape.cooperative);
}

static gpuspec_verdict make(gsp_candidate *self) {
    const gsp_rig *rig = self->yard->rig;
    gsp_order *order = &self->order;
    if (self->error || !gsp_order_generate(order, NULL, &self->error))
        return gpuspec_error_code(self->error) == GPUSPEC_ERROR_CONFIG ? GPUSPEC_CONSTRAINED
                                                                       : GPUSPEC_NOT_COMPILED;
    if (!gsp_order_content(order, &self->content, &self->error))
        return GPUSPEC_NOT_COMPILED;
    if (!may_fit(order, &rig->setup.launch, &self->error))
        return GPUSPEC_TOO_LARGE;
    if (!(self->kernel = gsp_kernel_resolve(order, &self->error)))
        return strstr(gpuspec_error_log(self->error), "uses too much") ? GPUSPEC_TOO_LARGE
                                                                       : GPUSPEC_NOT_COMPILED;
    identify_code(self);
    return gsp_rig_pack_arguments(rig, &self->kernel->function, &self->arguments, &self->error)
               ? GPUSPEC_MEASURED
               : GPUSPEC_NOT_COMPILED;
}

static void build(gsp_task *task) {
    gsp_candidate *self = (gsp_candidate *)task;
    int bell = self->yard->bell;
    double start = gsp_now();
    self->verdict = make(self);
    self->compile_seconds = gsp_now() - start;
    self->is_built = true;
    eventfd_write(bell, 1);
}

gsp_candidate *gsp_candidate_start(gsp_yard *yard, const gsp_value *values, gpuspec_error **err) {
    gsp_candidate *self = malloc(sizeof *self), **last = &yard->first;
    if (!self) {
        gsp_error_set_no_memory(err);
        return NULL;
    }
    *self = (gsp_candidate){.task = {.run = build}, .yard = yard, .values = *values};
    while (*last)
        last = &(*last)->next;
    *last = self;
    yard->count++;
    gsp_yard_order(yard, values, &self->order, &self->error);
    if (gsp_pool_submit(&yard->pool, &self->task, err))
        return self;
    self->is_built = true;
    gsp_candidate_free(self);
    return NULL;
}

void gsp_yard_wait(const gsp_yard *yard, int milliseconds) {
    poll(&(struct pollfd){.fd = yard->bell, .events = POLLIN}, 1, milliseconds);
    eventfd_read(yard->bell, &(eventfd_t){0});
}

void gsp_candidate_free(gsp_candidate *self) {
    if (!self)
        return;
    gsp_yard *yard = self->yard;
    self->order.cancel.requested = true;
    if (!self->is_built && !gsp_pool_withdraw(&yard->pool, &self->task))
        while (!self->is_built)
            poll(NULL, 0, 1);
    gsp_candidate **link = &yard->first;
    while (*link != self)
        link = &(*link)->next;
    *link = self->next;
    yard->count--;
    gsp_kernel_free(self->kernel);
    gpuspec_error_clear(&self->error);
    gsp_buffer_free(&self->arguments);
    gsp_order_destroy(&self->order);
    free(self);
}
