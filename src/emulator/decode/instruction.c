/* Which decoder an opcode has, and the modifiers that they take from it. */
#include "emulator/decode/decoder.h"

static void refuse_textures(gsp_decoder *d) {
    gsp_decode_refuse(d, "textures and surfaces");
}

/* The commonest come first. */
static const struct {
    const char *opcodes;
    gsp_instruction_decoder *decode;
} decoders[] = {
    {"mov", gsp_decode_mov},
    {"ld ldu", gsp_decode_load},
    {"st", gsp_decode_store},
    {"add mul mad fma sub shl shr and or xor not min max div rem neg abs addc subc madc mul24 "
     "mad24 sad cnot popc clz bfind fns brev bfe bfi bmsk szext dp4a dp2a lop3 shf prmt testp "
     "copysign rcp sqrt rsqrt sin cos lg2 ex2 tanh",
     gsp_decode_arithmetic},
    {"setp", gsp_decode_setp},
    {"bra", gsp_decode_branch},
    {"cvt", gsp_decode_cvt},
    {"cvta", gsp_decode_cvta},
    {"selp", gsp_decode_select},
    {"call", gsp_decode_call},
    {"ret", gsp_decode_return},
    {"bar barrier", gsp_decode_barrier},
    {"shfl", gsp_decode_shuffle},
    {"vote", gsp_decode_vote},
    {"match", gsp_decode_match},
    {"redux", gsp_decode_redux},
    {"activemask", gsp_decode_active_mask},
    {"atom red", gsp_decode_atomic},
    {"membar fence", gsp_decode_fence},
    {"set", gsp_decode_set},
    {"slct", gsp_decode_select_by_sign},
    {"isspacep", gsp_decode_isspacep},
    {"cp", gsp_decode_async_copy},
    {"mbarrier", gsp_decode_mbarrier},
    {"createpolicy", gsp_decode_createpolicy},
    {"prefetch prefetchu applypriority discard pmevent", gsp_decode_hint},
    {"brx", gsp_decode_indexed_branch},
    {"exit", gsp_decode_exit},
    {"trap brkpt", gsp_decode_trap},
    {"nanosleep", gsp_decode_sleep},
    {"alloca", gsp_decode_alloca},
    {"stacksave", gsp_decode_stack_save},
    {"stackrestore", gsp_decode_stack_restore},
    {"mma", gsp_decode_mma},
    {"wmma", gsp_decode_wmma},
    {"ldmatrix", gsp_decode_ldmatrix},
    {"movmatrix", gsp_decode_movmatrix},
    {"vadd vsub vabsdiff vmin vmax vshl vshr vmad vset vadd2 vsub2 vavrg2 vabsdiff2 vmin2 vmax2 "
     "vset2 vadd4 vsub4 vavrg4 vabsdiff4 vmin4 vmax4 vset4",
     gsp_decode_video},
    {"tex tld4 txq istypep suld sust sured suq", refuse_textures},
};

static void split_name(gsp_decoder *d) {
    char *name = gsp_arena_text(&d->function.arena, d->statement->name);
    d->opcode = name ? name : "";
    d->word_count = 0;
    if (!name)
        gsp_decode_fail_memory(d);
    while (name && d->word_count < GSP_MOST_WORDS && (name = strchr(name, '.'))) {
        *name++ = '\0';
        d->words[d->word_count++] = name;
    }
}

static void decode_unguarded(gsp_decoder *d) {
    size_t i = 0;
    while (i < GSP_COUNT(decoders) && gsp_word_index(decoders[i].opcodes, d->opcode) < 0)
        i++;
    if (i == GSP_COUNT(decoders)) {
        gsp_decode_fail(d, "sm_80, which the emulator presents, has no such instruction");
        return;
    }
    d->allows_wider_registers = gsp_word_index("ld ldu st cvt", d->opcode) >= 0;
    decoders[i].decode(d);
    if (d->word_count)
        gsp_decode_fail(d, "the modifier .%s does not belong here on sm_80", d->words[0]);
}

/* Any instruction but a branch is guarded by a branch around it. */
void gsp_decode_instruction(gsp_decoder *d) {
    const gsp_ptx_operand *guard = d->statement->guard;
    split_name(d);
    if (!guard || gsp_equal(d->opcode, "bra")) {
        decode_unguarded(d);
        return;
    }
    gsp_label after = d->function.label_count++;
    gsp_decode_branch_if(d, guard, false, after);
    decode_unguarded(d);
    gsp_node_add_flow(d, GSP_FLOW_LABEL, after);
}

static const char *remove_word(gsp_decoder *d, size_t index) {
    const char *word = d->words[index];
    memmove(d->words + index, d->words + index + 1, (--d->word_count - index) * sizeof *d->words);
    return word;
}

static const char *take_listed(gsp_decoder *d, const char *list) {
    for (size_t i = 0; i < d->word_count; i++)
        if (gsp_word_index(list, d->words[i]) >= 0)
            return remove_word(d, i);
    return NULL;
}

int gsp_take_any(gsp_decoder *d, const char *list) {
    const char *word = take_listed(d, list);
    return word ? gsp_word_index(list, word) : -1;
}

bool gsp_take(gsp_decoder *d, const char *list) {
    return take_listed(d, list) != NULL;
}

const char *gsp_take_word(gsp_decoder *d, const char *list) {
    const char *word = take_listed(d, list);
    if (!word)
        gsp_decode_fail(d, "a modifier is missing (%s)", list);
    return word ? word : "";
}

unsigned gsp_take_one(gsp_decoder *d, const char *list) {
    int index = gsp_word_index(list, gsp_take_word(d, list));
    return (unsigned)GSP_MAX(index, 0);
}

const gsp_ptx_type *gsp_take_type(gsp_decoder *d) {
    for (size_t i = 0; i < d->word_count; i++)
        if (gsp_type_named(d->words[i]))
            return gsp_type_named(remove_word(d, i));
    gsp_decode_fail(d, "a type is missing");
    return gsp_type_named("b32");
}

gsp_ptx_space gsp_take_space(gsp_decoder *d) {
    const char *word =
        take_listed(d, "global shared param local const shared::cta param::entry param::func");
    return word ? gsp_ptx_space_find(word, strcspn(word, ":")) : GSP_PTX_GENERIC;
}

bool gsp_expect_operands(gsp_decoder *d, size_t fewest, size_t most) {
    size_t count = d->statement->operand_count;
    if (count < fewest || count > most)
        gsp_decode_fail(d, "expected %zu operands, found %zu", count < fewest ? fewest : most,
                        count);
    return !d->error;
}
