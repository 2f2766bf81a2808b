/* A value that is defined once, from nothing but constants, parameters and indices, is the same
 * whenever it is computed. Its node moves to the prologue of the bank that it depends on. */
#include "emulator/decode/graph.h"

/* Past these, keeping values would cost more in cache misses, and in work for code that is never
 * reached, than computing them in place. */
static const uint32_t most_bytes[GSP_FRAME_BANK] = {
    [GSP_LAUNCH_BANK] = 1 << 20, [GSP_THREAD_BANK] = 8 << 10, [GSP_BLOCK_BANK] = 16 << 10};

/* All that decides a hoisted value, so that equal ones are shared. It has no padding. */
typedef struct recipe {
    gsp_handler *run, *inner;
    const void *data;
    uint64_t immediate;
    gsp_location inputs[GSP_MOST_OP_INPUTS];
    uint32_t width, size;
} recipe;

typedef struct hoisted {
    recipe recipe;
    gsp_location location;
} hoisted;

static bool move_to_prologue(gsp_decoder *d, const gsp_node *node, gsp_bank bank) {
    gsp_value_info *output = gsp_value_at(d, node->operands[0]);
    recipe wanted = {node->run, node->inner,   node->data,       node->immediate,
                     {0},       output->width, node->access.size};
    for (unsigned i = 1; i < node->operand_count; i++)
        wanted.inputs[i - 1] = gsp_value_at(d, node->operands[i])->location;
    hoisted *known = gsp_map_get(&d->hoisted, &wanted, sizeof wanted);
    if (known) {
        output->location = known->location;
        return true;
    }
    uint32_t *bank_bytes = &d->program->bank_bytes[bank];
    if (node->operand_count > 1 && *bank_bytes >= most_bytes[bank])
        return false;
    output->location = gsp_bank_reserve(bank_bytes, bank, output->width);
    gsp_step step = gsp_node_to_step(d, node);
    gsp_buffer_append(&d->prologues[bank], &step, sizeof step);
    known = gsp_arena_copy(&d->scratch, &(hoisted){wanted, output->location}, sizeof *known);
    if (!known || !gsp_map_put(&d->hoisted, &known->recipe, sizeof wanted, known))
        gsp_decode_fail_memory(d);
    return true;
}

static void hoist(gsp_decoder *d, gsp_node *node) {
    gsp_value_info *output = gsp_value_at(d, node->operands[0]);
    /* The banks are numbered so that this gives the one for all the dependencies together. */
    unsigned bank = node->bank;
    for (unsigned i = 1; i < node->operand_count; i++) {
        const gsp_value_info *input = gsp_value_at(d, node->operands[i]);
        bank |= input->is_hoisted ? input->location % GSP_BANKS : GSP_FRAME_BANK;
    }
    if (output->definition_count != 1 || bank == GSP_FRAME_BANK)
        return;
    if (node->op && gsp_starts_with(node->op->name, "mov_"))
        output->location = gsp_value_at(d, node->operands[1])->location;
    else if (!move_to_prologue(d, node, bank))
        return;
    output->is_hoisted = true;
    node->flow = GSP_FLOW_REMOVED;
}

bool gsp_graph_hoist(gsp_decoder *d, const gsp_graph *graph) {
    GSP_EACH_NODE(node, graph) {
        for (unsigned i = 0; i < node->operand_count; i++) {
            gsp_value_info *value = gsp_value_at(d, node->operands[i]);
            ++*(i < node->output_count ? &value->definition_count : &value->use_count);
        }
    }
    GSP_EACH_NODE(node, graph) {
        if (node->is_pure && !gsp_value_at(d, node->operands[0])->use_count)
            node->flow = GSP_FLOW_REMOVED;
        else if (node->is_pure)
            hoist(d, node);
    }
    return !d->error;
}
