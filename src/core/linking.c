/* Programs of several units. Each unit is a job of its own, so it is compiled and cached alone. */
#include "core/variant.h"

#include "base/clock.h"
#include "compile/link.h"

/* One unit on its way to the linker. */
typedef struct part {
    gsp_task task; /* first, so that a task is its part */
    gsp_job job;
    const gsp_input *compiled; /* NULL for a source */
    gsp_variant *variant;
    gpuspec_error *error;
} part;

typedef struct plan {
    gsp_order *order;
    size_t count;
    gsp_unit *units; /* zeros for compiled code */
    part *parts;
    gsp_link_input *inputs;
    gsp_buffer holds;
    const char *lto_library;
} plan;

static bool launches_kernels(const char *text, const char *qualifier) {
    for (const char *at = text; (at = gsp_text_find_word(text, at, qualifier));) {
        at += strcspn(at, "{;");
        for (int depth = 0; *at && (depth += (*at == '{') - (*at == '}')) > 0; at++)
            if (gsp_starts_with(at, "<<<"))
                return true;
    }
    return false;
}

bool gsp_order_needs_link(const gsp_order *order) {
    const gsp_source *main = order->sources;
    GSP_EACH_TEXT(flag, main->flags)
    if (strstr(*flag, "-rdc=true") || strstr(*flag, "-relocatable-device-code=true"))
        return true;
    return order->source_count > 1 ||
           (strstr(main->text, "<<<") && (launches_kernels(main->text, "__global__") ||
                                          launches_kernels(main->text, "__device__")));
}

static bool list_embedded_ptx(const gsp_job *job, gsp_code *code, gpuspec_error **err) {
    return gsp_list_embedded_ptx(job->user, &job->order->target, &code->ptx, err);
}

static gsp_job extraction_job(gsp_order *order, const gsp_input *input) {
    gsp_job job = {.order = order,
                   .name = input->name,
                   .key = input->digest,
                   .cacheable = true,
                   .make = list_embedded_ptx,
                   .user = (void *)input};
    gsp_digest_add_text(&job.key, PACKAGE_VERSION);
    gsp_digest_add_text(&job.key, input->name);
    gsp_digest_add_text(&job.key, order->target.name);
    return job;
}

static bool plan_parts(plan *self, const char *probed, gsp_product product, gpuspec_error **err) {
    gsp_order *order = self->order;
    self->units = gsp_arena_alloc(&order->arena, order->source_count, sizeof *self->units);
    self->parts = gsp_arena_alloc(&order->arena, order->source_count, sizeof *self->parts);
    self->inputs = gsp_arena_alloc(&order->arena, order->source_count, sizeof *self->inputs);
    bool planned = gsp_arena_ok(&order->arena, err);
    for (size_t i = 0; planned && i < order->source_count; i++, self->count++) {
        const gsp_source *source = &order->sources[i];
        part *next = &self->parts[i];
        bool lacks_lto =
            source->origin && source->origin->language == GSP_PTX && product == GSP_LTO_INPUT;
        if (!source->origin)
            next->job =
                extraction_job(order, next->compiled = &order->program->origin.inputs[i - 1]);
        else if ((planned = gsp_order_unit(order, source, i ? NULL : probed,
                                           lacks_lto ? GSP_RELOCATABLE_CUBIN : product,
                                           &self->units[i], err)))
            next->job = gsp_compile_job(order, &self->units[i]);
    }
    return planned;
}

static void destroy_plan(plan *self) {
    for (size_t i = 0; i < self->count; i++) {
        gsp_unit_destroy(&self->units[i]);
        gsp_variant_release(self->parts[i].variant);
        gpuspec_error_clear(&self->parts[i].error);
    }
}

static void make_part(gsp_task *task) {
    part *self = (part *)task;
    self->variant = gsp_variant_of_job(&self->job, true, &self->error);
}

/* A GPU can do without a library's PTX, and so without the tool that unpacks it. */
static bool list_input(const part *made, gsp_link_input *input, gpuspec_error **err) {
    static const gsp_code none;
    const gsp_code *code = made->variant ? &made->variant->module.code : &none;
    const gsp_input *compiled = made->compiled;
    *input = (gsp_link_input){made->job.name, !compiled, &code->ptx,
                              compiled ? compiled->bytes : code->cubin.data,
                              compiled ? compiled->size : code->cubin.size};
    if (!made->error || (compiled && gpuspec_error_code(made->error) == GPUSPEC_ERROR_TOOLKIT &&
                         !gsp_order_is_emulated(made->job.order)))
        return true;
    gsp_error_copy(err, made->error);
    return false;
}

/* The threads are its own, since it may itself be running on one of the context's. */
static bool make_parts(plan *self, gpuspec_error **err) {
    gsp_pool pool;
    bool made = true;
    gsp_pool_init(&pool, self->order->program->context->settings.options.build_threads);
    for (size_t i = 1; made && i < self->count; i++) {
        self->parts[i].task.run = make_part;
        made = gsp_pool_submit(&pool, &self->parts[i].task, err);
    }
    make_part(&self->parts->task);
    gsp_pool_destroy(&pool);
    for (size_t i = 0; made && i < self->count; i++)
        made = list_input(&self->parts[i], &self->inputs[i], err);
    return made;
}

static void hand_over_parts(plan *self) {
    gsp_variant **holds = gsp_buffer_extend(&self->holds, self->count * sizeof(gsp_variant *));
    for (size_t i = 0; holds && i < self->count; i++) {
        holds[i] = self->parts[i].variant;
        self->parts[i].variant = NULL;
    }
}

static gsp_variant *link_variant(gsp_order *order, const char *probed, const char *lto_library,
                                 gpuspec_error **err);

/* nvJitLink accepts a symbol that is defined twice. Where a unit has no PTX to show that, nvlink is
 * asked. Its other complaints do not count, since a unit may hold nothing but LTO input. */
static bool check_definitions(gsp_order *order, gpuspec_error **err) {
    gpuspec_error *error = NULL;
    gsp_variant_release(link_variant(order, NULL, NULL, &error));
    bool is_doubled = strstr(gpuspec_error_log(error), "Multiple definition");
    gsp_error_move(is_doubled ? err : NULL, error);
    return !is_doubled;
}

/* False if the sources do not round alike. */
static bool read_lto_settings(const gsp_order *order, gsp_lto_settings *settings) {
    bool agree = true;
    for (size_t i = 0; i < order->source_count; i++)
        if (order->sources[i].origin && order->sources[i].origin->language == GSP_CUDA_C)
            agree &= gsp_lto_settings_add(settings, order->sources[i].flags);
    return agree;
}

static bool link_parts(const gsp_job *job, gsp_code *code, gpuspec_error **err) {
    plan *self = job->user;
    gsp_order *order = job->order;
    gpuspec_context *context = order->program->context;
    if (!make_parts(self, err))
        return false;
    gsp_link link = {.name = job->name,
                     .inputs = self->inputs,
                     .input_count = self->count,
                     .toolkit = &context->toolkit,
                     .target = &order->target,
                     .lto_library = self->lto_library,
                     .for_emulator = gsp_order_is_emulated(order),
                     .for_bundle = !order->for_device,
                     .patience = gsp_order_patience(order)};
    read_lto_settings(order, &link.lto);
    double start = gsp_now();
    bool linked = gsp_link_units(&link, err) &&
                  (!link.is_partial || !self->lto_library || check_definitions(order, err));
    context->counters[GPUSPEC_LINKS]++;
    if (linked)
        gsp_log_write(&context->settings.log, link.log.size ? GPUSPEC_LOG_WARN : GPUSPEC_LOG_INFO,
                      "linked %s in %.0f ms%s%s", job->name, (gsp_now() - start) * 1e3,
                      link.log.size ? ":\n" : "", gsp_buffer_text(&link.log));
    *code = link.code;
    gsp_buffer_free(&link.log);
    hand_over_parts(self);
    return linked;
}

static const char *find_lto_library(gsp_order *order, const gsp_toolkit *toolkit) {
    if (!order->program->origin.options.lto || gsp_order_is_emulated(order))
        return NULL;
    const char *library = gsp_toolkit_library(toolkit, &order->arena, "libnvJitLink.so");
    const char *obstacle = !library ? "the toolkit has no libnvJitLink"
                           : !read_lto_settings(order, &(gsp_lto_settings){0})
                               ? "its units have different flags for floating point"
                               : NULL;
    if (obstacle)
        gsp_log_write(&order->program->context->settings.log, GPUSPEC_LOG_WARN,
                      "%s is linked without optimisation, since %s",
                      order->program->origin.options.name, obstacle);
    return obstacle ? NULL : library;
}

static gsp_job link_job(plan *self, const gsp_toolkit *toolkit) {
    gsp_job job = {.order = self->order,
                   .name = self->order->program->origin.options.name,
                   .cacheable = true,
                   .units = self->units,
                   .unit_count = self->count,
                   .make = link_parts,
                   .user = self,
                   .holds = &self->holds};
    const char *linker = self->lto_library ? self->lto_library : toolkit->nvlink;
    gsp_digest_add_file_stamp(&job.key, linker ? linker : "");
    for (size_t i = 0; i < self->count; i++) {
        gsp_digest_add(&job.key, &self->parts[i].job.key, sizeof job.key);
        job.cacheable &= self->parts[i].compiled || self->units[i].key_is_complete;
    }
    return job;
}

static gsp_variant *link_variant(gsp_order *order, const char *probed, const char *lto_library,
                                 gpuspec_error **err) {
    plan self = {.order = order, .lto_library = lto_library};
    gsp_variant *variant = NULL;
    if (plan_parts(&self, probed, lto_library ? GSP_LTO_INPUT : GSP_RELOCATABLE_CUBIN, err)) {
        gsp_job job = link_job(&self, &order->program->context->toolkit);
        variant = gsp_variant_of_job(&job, false, err);
    }
    destroy_plan(&self);
    return variant;
}

gsp_variant *gsp_variant_link(gsp_order *order, const char *probed, gpuspec_error **err) {
    const gsp_toolkit *toolkit = gsp_context_toolkit(order->program->context, err);
    return toolkit ? link_variant(order, probed, find_lto_library(order, toolkit), err) : NULL;
}

static bool check_members(const gsp_origin *main, gpuspec_format format, gpuspec_error **err) {
    if (format == GPUSPEC_OBJECT && main->input_count)
        return gsp_fail(err, GPUSPEC_ERROR_USAGE,
                        "an object holds one unit; an archive (.a) can hold all %zu",
                        main->input_count + 1);
    for (const gsp_input *input = main->inputs;
         main->input_count && input < main->inputs + main->input_count; input++)
        if (!input->origin && !gsp_ends_with(input->name, ".o"))
            return gsp_fail(err, GPUSPEC_ERROR_USAGE,
                            "an archive is made of sources and objects, so it cannot hold %s",
                            input->name);
    return true;
}

bool gsp_order_library(gsp_order *order, gpuspec_format format, gsp_buffer *output,
                       gpuspec_error **err) {
    plan self = {.order = order};
    bool made = check_members(&order->program->origin, format, err) &&
                gsp_order_generate(order, NULL, err) &&
                plan_parts(&self, gsp_order_instantiation(order), GSP_HOST_OBJECT, err) &&
                make_parts(&self, err);
    if (made && format == GPUSPEC_OBJECT)
        gsp_buffer_append(output, self.inputs->bytes, self.inputs->size);
    else if (made)
        made = gsp_make_archive(self.inputs, self.count, gsp_order_patience(order), output, err);
    destroy_plan(&self);
    return made;
}
