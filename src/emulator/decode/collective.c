/* Barriers, and what the lanes of a warp compute together. */
#include "emulator/decode/decoder.h"

/* The last operand names the lanes that take part. */
static gsp_node *add_meeting(gsp_decoder *d, gsp_handler *run, unsigned output_count,
                             unsigned operand_count, const gsp_value *operands) {
    gsp_node *node = gsp_node_add(d, run, output_count, operand_count, operands);
    gsp_node_make_collective(node);
    return node;
}

static gsp_value compare_with_zero(gsp_decoder *d, const char *comparison, gsp_value word) {
    return GSP_APPLY(d, comparison, word, gsp_word_constant(d, 0));
}

static void read_barrier_result(gsp_decoder *d) {
    enum { COUNT, ALL, ANY };
    unsigned reduction = gsp_take_one(d, "popc and or");
    gsp_value yes = gsp_value_new(d, GSP_WORD), no = gsp_value_new(d, GSP_WORD);
    gsp_node_add(d, gsp_run_barrier_result, 2, GSP_VALUES(yes, no));
    gsp_output(d, gsp_take_type(d)->name,
               reduction == COUNT ? yes
               : reduction == ALL ? compare_with_zero(d, "setp_eq_b32", no)
                                  : compare_with_zero(d, "setp_ne_b32", yes));
}

void gsp_decode_barrier(gsp_decoder *d) {
    enum { SYNC, ARRIVE, REDUCE };
    unsigned kind = gsp_take_one(d, "sync arrive red");
    if (gsp_take(d, "warp")) {
        gsp_expect_operands(d, 1, 1);
        gsp_value members = gsp_input(d, 0, "b32");
        add_meeting(d, gsp_run_warp_sync, 0, 1, &members);
        return;
    }
    gsp_take(d, "cta");
    gsp_take(d, "aligned");
    size_t first = kind == REDUCE, fewest = kind == REDUCE ? 3 : 1;
    gsp_expect_operands(d, fewest, fewest + 1);
    bool is_counted = d->statement->operand_count > fewest;
    const gsp_ptx_operand *named = gsp_operand_at(d, first);
    gsp_value number = gsp_input(d, first, "u32");
    gsp_value threads = is_counted ? gsp_input(d, first + 1, "u32") : gsp_word_constant(d, 0);
    gsp_value vote = kind == REDUCE ? gsp_input(d, d->statement->operand_count - 1, "pred")
                                    : gsp_value_constant(d, GSP_MASK, 0);
    gsp_value everyone = gsp_word_constant(d, GSP_ALL_LANES);
    gsp_node *node = add_meeting(d, kind == ARRIVE ? gsp_run_barrier_arrive : gsp_run_barrier, 0,
                                 GSP_VALUES(number, threads, vote, everyone));
    if (kind == SYNC && !is_counted && named->kind == GSP_PTX_CONSTANT && !named->constant.bits)
        node->run = gsp_run_block_sync;
    d->program->has_barriers = true;
    if (kind == REDUCE)
        read_barrier_result(d);
}

/* Which lane to read is worked out apart, since it seldom changes and can then be hoisted. */
void gsp_decode_shuffle(gsp_decoder *d) {
    gsp_take_word(d, "sync");
    gsp_take_word(d, "b32");
    gsp_expect_operands(d, 5, 5);
    const gsp_op *op = gsp_decode_op(d, "shuffle_%s", gsp_take_word(d, "up down bfly idx"));
    const gsp_ptx_operand *in_range, *target = gsp_operand_split(gsp_operand_at(d, 0), &in_range);
    gsp_value value = gsp_input(d, 1, "b32"), lane = gsp_input(d, 2, "b32");
    gsp_value source = GSP_APPLY_OP(d, op, lane, gsp_input(d, 3, "b32"));
    gsp_value members = gsp_input(d, 4, "b32"), result = gsp_value_new(d, GSP_WORD);
    add_meeting(d, gsp_run_shuffle, 1, GSP_VALUES(result, value, source, members));
    gsp_operand_write(d, target, gsp_type_named("b32"), result);
    if (in_range)
        gsp_operand_write(d, in_range, gsp_type_named("pred"),
                          GSP_APPLY(d, "setp_le_s32", gsp_word_constant(d, GSP_WARP_SIZE), source));
}

static gsp_value ballot(gsp_decoder *d, bool of_those_against) {
    gsp_value vote = gsp_value_adjust(d, of_those_against, "not", "pred", gsp_input(d, 1, "pred"));
    gsp_value members = gsp_input(d, 2, "b32"), lanes = gsp_value_new(d, GSP_WORD);
    add_meeting(d, gsp_run_ballot, 1, GSP_VALUES(lanes, vote, members));
    return lanes;
}

void gsp_decode_vote(gsp_decoder *d) {
    enum { BALLOT, ANY, ALL, UNANIMOUS };
    unsigned kind = gsp_take_one(d, "ballot any all uni");
    gsp_take_word(d, "sync");
    gsp_expect_operands(d, 3, 3);
    gsp_value result = ballot(d, kind == ALL);
    if (kind == UNANIMOUS)
        result = GSP_APPLY(d, "min_u32", result, ballot(d, true));
    if (kind != BALLOT)
        result = compare_with_zero(d, kind == ANY ? "setp_ne_b32" : "setp_eq_b32", result);
    gsp_output(d, gsp_take_type(d)->name, result);
}

/* For instructions of the form `d, a, members`. */
static gsp_value add_reduction(gsp_decoder *d, gsp_handler *run, const char *type,
                               const void *data) {
    gsp_take_word(d, "sync");
    gsp_expect_operands(d, 3, 3);
    gsp_value value = gsp_input(d, 1, type), members = gsp_input(d, 2, "b32");
    gsp_value result = gsp_value_new(d, GSP_WORD);
    add_meeting(d, run, 1, GSP_VALUES(result, value, members))->data = data;
    return result;
}

void gsp_decode_match(gsp_decoder *d) {
    gsp_handler *run = gsp_take_one(d, "any all") ? gsp_run_match_all : gsp_run_match_any;
    const gsp_ptx_operand *agreed, *target = gsp_operand_split(gsp_operand_at(d, 0), &agreed);
    gsp_value lanes = add_reduction(d, run, gsp_take_one(d, "b32 b64") ? "b64" : "b32", NULL);
    if (agreed)
        gsp_operand_write(d, agreed, gsp_type_named("pred"),
                          compare_with_zero(d, "setp_ne_b32", lanes));
    gsp_operand_write(d, target, gsp_type_named("b32"), lanes);
}

void gsp_decode_redux(gsp_decoder *d) {
    const char *operation = gsp_take_word(d, "add min max and or xor");
    const gsp_combination *combination =
        gsp_combination_find(operation, gsp_take_word(d, "u32 s32 b32"));
    if (!combination)
        gsp_decode_fail(d, "sm_80 has no such reduction");
    gsp_output(d, "b32", add_reduction(d, gsp_run_warp_reduce, "b32", combination));
}

void gsp_decode_active_mask(gsp_decoder *d) {
    gsp_value lanes = gsp_value_new(d, GSP_WORD);
    gsp_take_word(d, "b32");
    gsp_expect_operands(d, 1, 1);
    gsp_node_add(d, gsp_run_active_mask, 1, 1, &lanes);
    gsp_output(d, "b32", lanes);
}
