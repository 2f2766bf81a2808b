#include "tune/rig.h"

#include "base/options.h"
#include "config/number.h"
#include "device/arguments.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

/* A region keeps its place within a page, since alignment affects speed. */
enum { PAGE = 4096, GUARD = 4 * PAGE, GUARD_BYTE = 0xa5 };

/* NOLINTBEGIN(bugprone-macro-parentheses): it declares `it` */
#define EACH_BUFFER(it, rig)                                                                       \
    for (const gpuspec_buffer *it = (rig)->options->buffers; it && (it->data || it->type); it++)   \
        if (it->data)
/* NOLINTEND(bugprone-macro-parentheses) */

static uint64_t size_of(const gpuspec_buffer *buffer) {
    return buffer->count * gpuspec_type_size(buffer->type);
}

static const gsp_region *region_at(const gsp_rig *rig, uint64_t address) {
    return gsp_find_region((const gsp_region *)rig->regions.data,
                           GSP_BUFFER_COUNT(&rig->regions, gsp_region), address);
}

static uint64_t offset_of(const gsp_rig *rig, const gpuspec_buffer *buffer) {
    const gsp_region *region = region_at(rig, (uintptr_t)buffer->data);
    return region->offset + ((uintptr_t)buffer->data - region->address);
}

static int compare_regions(const void *a, const void *b) {
    uint64_t first = ((const gsp_region *)a)->address, second = ((const gsp_region *)b)->address;
    return (first > second) - (first < second);
}

/* Buffers that touch share a region, so that pointers between them keep their distance. */
static void lay_out(gsp_rig *rig) {
    gsp_region *regions = (gsp_region *)rig->regions.data;
    size_t count = GSP_BUFFER_COUNT(&rig->regions, gsp_region), kept = 0;
    if (count)
        qsort(regions, count, sizeof *regions, compare_regions);
    for (size_t i = 0; i < count; i++) {
        gsp_region *last = kept ? &regions[kept - 1] : NULL;
        if (last && regions[i].address <= last->address + last->size)
            last->size = GSP_MAX(last->size, regions[i].address + regions[i].size - last->address);
        else
            regions[kept++] = regions[i];
    }
    gsp_buffer_truncate(&rig->regions, kept * sizeof *regions);
    rig->setup.arena_size = GUARD;
    for (size_t i = 0; i < kept; i++) {
        regions[i].offset = rig->setup.arena_size + regions[i].address % PAGE;
        rig->setup.arena_size = gsp_round_up(regions[i].offset + regions[i].size, PAGE) + GUARD;
    }
}

static bool is_only_written(const gsp_rig *rig, const gpuspec_buffer *buffer) {
    uintptr_t start = (uintptr_t)buffer->data;
    EACH_BUFFER(other, rig)
    if (other != buffer && (uintptr_t)other->data < start + size_of(buffer) &&
        start < (uintptr_t)other->data + size_of(other))
        return false;
    return buffer->role == GPUSPEC_OUTPUT;
}

/* Each leaves room for sums in another order, and for fused multiplies. */
static double tolerance_of(const gpuspec_buffer *buffer) {
    static const double by_type[GPUSPEC_STRUCT] = {
        [GPUSPEC_F16] = 4e-3, [GPUSPEC_BF16] = 3e-2, [GPUSPEC_F32] = 1e-4, [GPUSPEC_F64] = 1e-10};
    return buffer->tolerance > 0 ? buffer->tolerance : by_type[buffer->type];
}

static void list_spans(gsp_rig *rig) {
    rig->has_all_answers = true;
    EACH_BUFFER(it, rig) {
        gsp_span span = {.offset = offset_of(rig, it),
                         .count = it->count,
                         .answer_offset = rig->setup.answers_size,
                         .type = it->type,
                         .tolerance = tolerance_of(it),
                         .number = (int)(it - rig->options->buffers) + 1,
                         .is_checked = it->role != GPUSPEC_SCRATCH,
                         .has_answer = it->answer,
                         .may_be_poisoned = is_only_written(rig, it)};
        gsp_digest_add(
            &rig->digest,
            (double[]){it->type, (double)it->count, it->role, span.tolerance, span.has_answer},
            5 * sizeof(double));
        if (it->role == GPUSPEC_INPUT)
            continue;
        gsp_buffer_append(&rig->spans, &span, sizeof span);
        rig->setup.answers_size += span.is_checked ? gsp_round_up(size_of(it), PAGE) : 0;
        rig->has_all_answers &= span.has_answer || !span.is_checked;
    }
}

static bool check_buffers(gsp_rig *rig, gpuspec_error **err) {
    bool has_output = false;
    EACH_BUFFER(it, rig) {
        if (!gsp_type_is_number(it->type) || (size_t)it->role > GPUSPEC_SCRATCH ||
            it->count > UINT64_C(1) << 48 || (uintptr_t)it->data % gpuspec_type_size(it->type))
            return gsp_fail(err, GPUSPEC_ERROR_USAGE,
                            "buffer %d needs a number type that it is aligned to, a count and a "
                            "role; use u8 for structs",
                            (int)(it - rig->options->buffers) + 1);
        has_output |= it->role == GPUSPEC_OUTPUT || it->role == GPUSPEC_INOUT;
        gsp_buffer_append(&rig->regions, &(gsp_region){(uintptr_t)it->data, size_of(it), 0},
                          sizeof(gsp_region));
    }
    return gsp_buffer_ok(&rig->regions, err) &&
           (has_output ||
            gsp_fail(err, GPUSPEC_ERROR_USAGE,
                     "tuning needs an output buffer, to tell right candidates from wrong ones"));
}

static void digest_arguments(gsp_rig *rig) {
    const gpuspec_launch_options *launch = &rig->setup.launch;
    for (const gpuspec_arg *arg = rig->options->args;
         rig->options->arg_count && arg < rig->options->args + rig->options->arg_count; arg++)
        if (arg->address && arg->kind == GPUSPEC_ARG_VALUE && gsp_type_is_number(arg->type) &&
            !(arg->size == sizeof(uint64_t) && region_at(rig, *(const uint64_t *)arg->address)))
            gsp_digest_add(&rig->digest, arg->address, arg->size);
    const int64_t *extents[] = {launch->grid, launch->block, launch->tile, launch->cluster};
    for (size_t i = 0; i < GSP_COUNT(extents); i++)
        gsp_digest_add(&rig->digest, extents[i], sizeof launch->grid);
    gsp_digest_add_number(&rig->digest, (int64_t)launch->shared_bytes * 2 + rig->setup.warm_cache);
}

bool gsp_rig_init(gsp_rig *rig, const gpuspec_tune_options *options, gpuspec_error **err) {
    *rig = (gsp_rig){.options = options,
                     .setup = {.release = PACKAGE_VERSION, .warm_cache = options->warm_cache}};
    if (!GSP_OPTIONS_READ(gpuspec_launch_options, &rig->setup.launch, options->launch, err) ||
        !check_buffers(rig, err))
        return false;
    if ((unsigned)rig->setup.launch.size.ndim > 3)
        return gsp_fail(err, GPUSPEC_ERROR_USAGE, "a size has up to three extents");
    lay_out(rig);
    list_spans(rig);
    digest_arguments(rig);
    return gsp_buffer_ok(&rig->spans, err);
}

void gsp_rig_destroy(gsp_rig *rig) {
    if (rig->memory > 0)
        close(rig->memory);
    gsp_buffer_free(&rig->regions);
    gsp_buffer_free(&rig->spans);
}

/* Host memory needs no CUDA context, which would take long to start. */
static bool fetch(const gsp_rig *rig, gpuspec_context *context, char *to, const void *from,
                  size_t size, gpuspec_error **err) {
    unsigned memory_type;
    if (context->device.driver.PointerGetAttribute(&memory_type, CU_POINTER_ATTRIBUTE_MEMORY_TYPE,
                                                   (CUdeviceptr)from) == CUDA_SUCCESS)
        return gpuspec_wait(context, rig->setup.launch.stream, err) &&
               gpuspec_copy(context, to, from, size, err);
    memcpy(to, from, size);
    return true;
}

static bool copy_into(gsp_rig *rig, gpuspec_context *context, char *memory, gpuspec_error **err) {
    const gsp_region *regions = (const gsp_region *)rig->regions.data;
    for (size_t i = 0, count = GSP_BUFFER_COUNT(&rig->regions, gsp_region); i <= count; i++) {
        uint64_t start = i ? regions[i - 1].offset + regions[i - 1].size : 0;
        memset(memory + start, GUARD_BYTE,
               (i < count ? regions[i].offset : rig->setup.arena_size) - start);
    }
    bool copied = true;
    EACH_BUFFER(it, rig)
    copied = copied && fetch(rig, context, memory + offset_of(rig, it), it->data, size_of(it), err);
    for (size_t i = 0; copied && i < GSP_BUFFER_COUNT(&rig->spans, gsp_span); i++) {
        const gsp_span *span = (const gsp_span *)rig->spans.data + i;
        const gpuspec_buffer *buffer = &rig->options->buffers[span->number - 1];
        char *answer = memory + rig->setup.arena_size + span->answer_offset;
        if (span->is_checked && span->has_answer &&
            (copied = fetch(rig, context, answer, buffer->answer, size_of(buffer), err)))
            gsp_digest_add(&rig->answers_digest, answer, size_of(buffer));
    }
    return copied;
}

bool gsp_rig_fill(gsp_rig *rig, gpuspec_context *context, gpuspec_error **err) {
    size_t size = rig->setup.arena_size + rig->setup.answers_size;
    int file = memfd_create("gpuspec-buffers", MFD_CLOEXEC);
    rig->memory = fcntl(file, F_DUPFD_CLOEXEC, GSP_WORKER_MEMORY + 1);
    char *memory = rig->memory > 0 && ftruncate(file, (off_t)size) == 0
                       ? mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)
                       : MAP_FAILED;
    bool filled = memory != MAP_FAILED
                      ? copy_into(rig, context, memory, err)
                      : gsp_fail_errno(err, GPUSPEC_ERROR_MEMORY, errno,
                                       "cannot hold a copy of the buffers, %zu bytes", size);
    if (memory != MAP_FAILED)
        munmap(memory, size);
    if (file >= 0)
        close(file);
    return filled;
}

bool gsp_rig_pack_arguments(const gsp_rig *rig, const gsp_function *function, gsp_buffer *part,
                            gpuspec_error **err) {
    static const char padding[sizeof(gsp_argument_head)];
    gsp_arguments checked;
    if (!gsp_arguments_check(function, rig->options->args, rig->options->arg_count, false, &checked,
                             err))
        return false;
    for (size_t i = 0; i < rig->options->arg_count; i++) {
        const gsp_parameter *parameter = &function->parameters[i];
        uint64_t address = 0;
        if (parameter->kind == GSP_TAKES_POINTER ||
            rig->options->args[i].kind == GPUSPEC_ARG_POINTER)
            memcpy(&address, checked.addresses[i], sizeof address);
        if (address && !region_at(rig, address))
            return gsp_fail(err, GPUSPEC_ERROR_ARGUMENT,
                            "argument %zu of %s points into none of the buffers, so it cannot be "
                            "copied for tuning",
                            i + 1, function->entry->name);
        gsp_buffer_append(
            part, &(gsp_argument_head){parameter->size, parameter->kind != GSP_TAKES_NUMBER},
            sizeof(gsp_argument_head));
        gsp_buffer_append(part, checked.addresses[i], parameter->size);
        gsp_buffer_append(part, padding, -parameter->size % sizeof padding);
    }
    return gsp_buffer_ok(part, err);
}
