/* Writes a function's steps. */
#include "emulator/decode/graph.h"

gsp_step gsp_node_to_step(gsp_decoder *d, const gsp_node *node) {
    size_t count = node->operand_count;
    gsp_step step = {.run = node->run, .immediate = node->immediate, .access = node->access};
    gsp_step_detail *detail =
        gsp_decode_allocate(d, d->arena, 1, sizeof *detail + count * (sizeof(gsp_location) + 1));
    if (!detail)
        return step;
    gsp_location *operands = (gsp_location *)(detail + 1);
    uint8_t *widths = (uint8_t *)(operands + count);
    for (size_t i = 0; i < count; i++) {
        operands[i] = gsp_value_at(d, node->operands[i])->location;
        widths[i] = (uint8_t)gsp_value_at(d, node->operands[i])->width;
    }
    if (node->op && gsp_value_at(d, node->operands[0])->is_fleeting)
        step.ignored = GSP_ALL_LANES;
    memcpy(step.operands, operands, GSP_MIN(count, GSP_INLINE_OPERANDS) * sizeof *operands);
    *detail = (gsp_step_detail){node->statement, node->inner,        node->data,         operands,
                                widths,          node->output_count, node->operand_count};
    step.detail = detail;
    return step;
}

/* Turns a branch round if that lets the block fall through. */
static void prefer_falling_through(gsp_basic_block *block, const gsp_basic_block *next) {
    if (!next || block->successors[1] != next)
        return;
    block->successors[1] = block->successors[0];
    block->successors[0] = (gsp_basic_block *)next;
    block->end[-1].immediate ^= GSP_ALL_LANES;
}

/* With no `steps`, it only counts them. */
static uint32_t write_block(gsp_decoder *d, const gsp_basic_block *block,
                            const gsp_basic_block *next, gsp_step *steps) {
    uint32_t at = block->first_step;
    for (const gsp_node *node = block->first; node < block->end; node++) {
        if (steps && node->flow != GSP_FLOW_REMOVED)
            steps[at] = gsp_node_to_step(d, node);
        if (steps && node->flow == GSP_FLOW_BRANCH)
            steps[at].target = steps + block->successors[1]->first_step;
        at += node->flow != GSP_FLOW_REMOVED;
    }
    if (!block->successors[0] || block->successors[0] == next)
        return at;
    if (steps) {
        steps[at] = gsp_node_to_step(
            d, &(gsp_node){.run = gsp_run_jump, .statement = block->last_statement});
        steps[at].target = steps + block->successors[0]->first_step;
    }
    return at + 1;
}

bool gsp_graph_assemble(gsp_decoder *d, const gsp_graph *graph) {
    uint32_t count = 0;
    for (size_t i = 0; i < graph->count; i++) {
        const gsp_basic_block *next = i + 1 < graph->count ? graph->order[i + 1] : NULL;
        prefer_falling_through(graph->order[i], next);
        graph->order[i]->first_step = count;
        count = write_block(d, graph->order[i], next, NULL);
    }
    gsp_step *steps = gsp_decode_allocate(d, d->arena, count, sizeof *steps);
    for (size_t i = 0; steps && i < graph->count; i++)
        write_block(d, graph->order[i], i + 1 < graph->count ? graph->order[i + 1] : NULL, steps);
    d->function.routine->steps = steps;
    return !d->error;
}
