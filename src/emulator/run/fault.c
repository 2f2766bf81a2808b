/* The report of a fault: what happened, in which thread, and at which line. */
#include "base/demangle.h"
#include "emulator/run/machine.h"
#include "ptx/link.h"

enum { MOST_CALLERS = 12 };

static void describe_place(gsp_ptx_place place, gsp_buffer *text) {
    gsp_buffer_printf(text, "%s%s%u", place.file ? place.file : "PTX line ", place.file ? ":" : "",
                      place.line);
}

void gsp_describe_line(const gsp_ptx_statement *statement, gsp_buffer *text) {
    const gsp_ptx_source *source = statement->source;
    if (!source)
        describe_place(statement->place, text);
    for (unsigned depth = 0; source && depth < MOST_CALLERS; source = source->caller, depth++)
        gsp_buffer_printf(text, "%s%s:%u", depth ? ", inlined at " : "", source->file,
                          source->line);
}

void gsp_describe_thread(const gsp_grid *grid, unsigned thread, gsp_buffer *text) {
    unsigned index[3];
    gsp_coordinates(thread, grid->request.block, index);
    gsp_buffer_printf(text, "thread (%u,%u,%u)", index[0], index[1], index[2]);
}

static void describe_function(const gsp_routine *routine, gsp_buffer *text) {
    gsp_arena arena = {0};
    const char *name = gsp_demangle(&arena, routine->function->name);
    gsp_buffer_puts(text, name ? name : routine->function->name);
    gsp_arena_free(&arena);
}

static void describe_whereabouts(const gsp_warp *warp, const gsp_step *step, unsigned lane,
                                 gsp_buffer *text) {
    const gsp_ptx_statement *statement = step->detail->statement;
    const unsigned *block = warp->block->index;
    gsp_buffer_puts(text, "\n  in kernel ");
    describe_function(gsp_warp_request(warp)->program->kernel, text);
    gsp_buffer_printf(text, ", block (%u,%u,%u), ", block[0], block[1], block[2]);
    gsp_describe_thread(warp->worker->grid, warp->index * GSP_WARP_SIZE + lane, text);
    gsp_buffer_puts(text, "\n  at ");
    gsp_describe_line(statement, text);
    gsp_buffer_printf(text, " (%s", statement->name ? statement->name : "end of the function");
    if (statement->source) {
        gsp_buffer_puts(text, ", ");
        describe_place(statement->place, text);
    } else if (!statement->place.file ||
               gsp_starts_with(statement->place.file, GSP_PTX_UNIT_PREFIX)) {
        gsp_buffer_puts(text, "; compile with -lineinfo for the source line");
    }
    gsp_buffer_putc(text, ')');
    const gsp_frame *frame = warp->frame;
    for (unsigned i = 0; frame && frame->caller && i < MOST_CALLERS; frame = frame->caller, i++) {
        gsp_buffer_puts(text, "\n  in ");
        describe_function(frame->routine, text);
        gsp_buffer_puts(text, ", called at ");
        gsp_describe_line(frame->call->detail->statement, text);
    }
}

/* Takes over `report`. Of faults on several workers, the one in the lowest block is kept. */
static void record(gsp_grid *grid, CUresult code, uint64_t block, gsp_buffer *report) {
    pthread_mutex_lock(&grid->lock);
    if (grid->fault == CUDA_SUCCESS || block < grid->faulted_block) {
        gsp_buffer earlier = *grid->report;
        *grid->report = *report;
        *report = earlier;
        grid->fault = code;
        grid->faulted_block = block;
    }
    pthread_mutex_unlock(&grid->lock);
    atomic_store(&grid->stopped, true);
    gsp_buffer_free(report);
}

const gsp_step *gsp_warp_fault(gsp_warp *warp, const gsp_step *step, unsigned lane, CUresult code,
                               const char *format, ...) {
    gsp_buffer report = {0};
    GSP_BUFFER_FORMAT_REST(&report, format);
    describe_whereabouts(warp, step, lane, &report);
    record(warp->worker->grid, code, warp->block->number, &report);
    warp->state = GSP_WARP_DONE;
    return GSP_STOP;
}

void gsp_grid_fail_memory(gsp_grid *grid) {
    record(grid, CUDA_ERROR_OUT_OF_MEMORY, UINT64_MAX, &(gsp_buffer){0});
}
