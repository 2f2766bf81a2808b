#include "core/code.h"

#include "base/clock.h"
#include "base/file.h"
#include "config/json.h"
#include "device/image.h"
#include "store/lease.h"

enum { DUMP_KEY_LENGTH = 12 };

bool gsp_order_unit(gsp_order *order, const gsp_source *source, const char *probed,
                    gsp_product product, gsp_unit *unit, gpuspec_error **err) {
    *unit = (gsp_unit){0};
    gpuspec_context *context = order->program->context;
    const gpuspec_context_options *options = &context->settings.options;
    gsp_unit_request request = {.source = source,
                                .toolkit = gsp_context_toolkit(context, err),
                                .target = &order->target,
                                .kernel = probed,
                                .compiler = context->settings.compiler,
                                .product = product,
                                .for_device = order->for_device,
                                .wants_lines = gsp_order_is_emulated(order),
                                .keep_dir =
                                    options->dump_dir ? options->dump_dir : options->cache_dir};
    if (!request.toolkit)
        return false;
    /* With no device to load it, only assembling can tell whether PTX, inline too, is right. */
    request.wants_cubin =
        order->for_device
            ? !request.wants_lines && (!context->settings.loads_ptx || product != GSP_WHOLE_CUBIN)
            : order->purpose == GSP_FOR_CUBIN || source->origin->language == GSP_CUDA_C ||
                  request.toolkit->ptxas;
    return gsp_unit_prepare(unit, &request, err);
}

static void save_for_people(gpuspec_context *context, const char *path, const char *text) {
    gsp_arena arena = {0};
    gpuspec_error *error = NULL;
    const char *directory = path ? gsp_path_directory(&arena, path) : NULL;
    if (directory && !(gsp_directory_make(directory, &error) &&
                       gsp_file_replace(path, text, strlen(text), &error)))
        gsp_log_write(&context->settings.log, GPUSPEC_LOG_WARN, "%s", gpuspec_error_message(error));
    gpuspec_error_clear(&error);
    gsp_arena_free(&arena);
}

static void dump_as(gpuspec_context *context, const char *name, const gsp_digest *key,
                    const char *suffix, const char *text) {
    const char *directory = context->settings.options.dump_dir;
    const char *base = gsp_path_name(name);
    gsp_arena arena = {0};
    if (directory)
        save_for_people(context,
                        gsp_arena_printf(&arena, "%s/%.*s-%.*s.%s", directory,
                                         (int)strcspn(base, "."), base, DUMP_KEY_LENGTH,
                                         gsp_digest_to_hex(key).text, suffix),
                        text);
    gsp_arena_free(&arena);
}

static void dump(gpuspec_context *context, const gsp_unit *unit, const char *suffix,
                 const char *text) {
    dump_as(context, unit->request.source->origin->options.name, &unit->key, suffix, text);
}

void gsp_dump_config(const gsp_order *order) {
    gpuspec_context *context = order->program->context;
    if (!context->settings.options.dump_dir)
        return;
    gsp_buffer text = {0};
    gsp_digest digest = {0};
    bool has_types = gsp_origin_takes_defines(&order->program->origin);
    gsp_json_append(&text, gsp_json_with_suffixes(&order->given,
                                                  has_types ? GSP_ALL_SUFFIXES : GSP_NO_SUFFIXES));
    gsp_digest_add_text(&digest, text.data);
    if (!text.failed)
        dump_as(context, order->program->origin.options.name, &digest, "json", text.data);
    gsp_buffer_free(&text);
}

static void keep_for_debuggers(gpuspec_context *context, const gsp_unit *unit) {
    if (!unit->kept_path || gsp_file_exists(unit->kept_path))
        return;
    save_for_people(context, unit->kept_path, unit->request.source->text);
    if (!context->settings.options.dump_dir)
        gsp_cache_account(&context->cache, strlen(unit->request.source->text));
}

/* It saves starting ptxas. */
static bool assemble_by_driver(void *device, gsp_code *code) {
    gsp_scope scope;
    if (!gsp_device_enter(device, &scope, NULL))
        return false;
    bool assembled = gsp_assemble_image(&scope.device->driver, code);
    gsp_device_leave(&scope);
    return assembled;
}

static bool compile(const gsp_job *job, gsp_code *code, gpuspec_error **err) {
    gsp_order *order = job->order;
    const gsp_unit *unit = job->units;
    gpuspec_context *context = order->program->context;
    const gsp_log *log = &context->settings.log;
    const char *name = job->name;
    gsp_compilation compilation = {.unit = unit,
                                   .precompiled = &context->precompiled,
                                   .farm = &context->farm,
                                   .patience = gsp_order_patience(order),
                                   .assemble = order->loads_at_once ? assemble_by_driver : NULL,
                                   .user = &context->device};
    double start = gsp_now();
    bool compiled = gsp_compile(&compilation, err);
    double seconds = gsp_now() - start;
    context->counters[GPUSPEC_COMPILES]++;
    context->counters[GPUSPEC_COMPILE_NANOSECONDS] += (uint64_t)(seconds * 1e9);
    const char *said = gsp_buffer_text(&compilation.log);
    if (compiled)
        gsp_log_write(log, GPUSPEC_LOG_INFO, "compiled %s for %s with %s in %.0f ms", name,
                      order->target.name,
                      unit->language == GSP_PTX             ? "the assembler"
                      : unit->request.compiler == GSP_NVRTC ? "NVRTC"
                                                            : "nvcc",
                      seconds * 1e3);
    if (compiled && *said)
        gsp_log_write(log, strstr(said, "warning") ? GPUSPEC_LOG_WARN : GPUSPEC_LOG_INFO,
                      "compiling %s:\n%s", name, said);
    *code = compilation.code;
    gsp_buffer_free(&compilation.log);
    return compiled;
}

gsp_job gsp_compile_job(gsp_order *order, const gsp_unit *unit) {
    return (gsp_job){.order = order,
                     .name = unit->request.source->origin->options.name,
                     .key = unit->key,
                     .cacheable = unit->key_is_complete &&
                                  (unit->language == GSP_CUDA_C || unit->request.wants_cubin),
                     .units = unit,
                     .unit_count = 1,
                     .make = compile};
}

static void announce(gpuspec_context *context, const gsp_unit *unit) {
    const gsp_source *source = unit->request.source;
    if (!unit->key_is_complete)
        gsp_log_write(
            &context->settings.log, GPUSPEC_LOG_INFO,
            "%s is not kept on disk, since an #include of a macro, or a flag, hides what it reads",
            source->origin->options.name);
    dump(context, unit, unit->language == GSP_PTX ? "ptx" : "cu", source->text);
    keep_for_debuggers(context, unit);
}

static bool is_current(const gsp_job *job) {
    for (size_t i = 0; i < job->unit_count; i++)
        if (job->units[i].body && !gsp_unit_is_current(&job->units[i]))
            return false;
    return true;
}

bool gsp_job_run(const gsp_job *job, gsp_code *code, bool *from_disk, gpuspec_error **err) {
    gsp_order *order = job->order;
    gpuspec_context *context = order->program->context;
    gsp_lease *lease = NULL;
    for (size_t i = 0; i < job->unit_count; i++)
        if (job->units[i].body)
            announce(context, &job->units[i]);
    *from_disk = job->cacheable && !order->skips_disk &&
                 gsp_cache_get_or_lease(&context->cache, &job->key, &order->cancel, code, &lease);
    context->counters[GPUSPEC_DISK_HITS] += *from_disk;
    if (*from_disk)
        gsp_log_write(&context->settings.log, GPUSPEC_LOG_DEBUG, "found %s on disk as %s",
                      job->name, gsp_digest_to_hex(&job->key).text);
    bool made =
        *from_disk || (gsp_cancelled(&order->cancel)
                           ? gsp_fail(err, GPUSPEC_ERROR_CANCELLED, "the build was cancelled")
                           : job->make(job, code, err));
    if (made && !*from_disk && job->cacheable && is_current(job))
        gsp_cache_put(&context->cache, &job->key, code);
    gsp_lease_release(lease);
    if (made && job->make == compile && job->units->language == GSP_CUDA_C)
        dump(context, job->units, "ptx", gsp_buffer_text(&code->ptx));
    return made;
}
