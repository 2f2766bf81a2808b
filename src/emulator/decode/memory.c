/* Instructions that touch memory, or say where an address is. */
#include "emulator/decode/decoder.h"

#define SCOPES "cta gpu sys"
#define CACHE_HINTS                                                                                \
    "ca cs lu wb nc L1::evict_normal L1::evict_unchanged L1::evict_first L1::evict_last "          \
    "L1::no_allocate L2::evict_normal L2::evict_first L2::evict_last L2::64B L2::128B L2::256B"

/* The width in which a space's addresses are handled. */
static gsp_width address_width(gsp_ptx_space space) {
    return space == GSP_PTX_GENERIC || space == GSP_PTX_GLOBAL ? GSP_WIDE : GSP_WORD;
}

static gsp_address with_base(gsp_decoder *d, gsp_address address) {
    gsp_width width = address_width(address.space);
    address.base =
        address.base ? gsp_value_resize(d, address.base, width) : gsp_value_constant(d, width, 0);
    return address;
}

gsp_address gsp_decode_address(gsp_decoder *d, size_t index, gsp_ptx_space space) {
    return with_base(d, gsp_operand_address(d, gsp_operand_at(d, index), space));
}

void gsp_node_set_access(gsp_decoder *d, gsp_node *node, gsp_address address, unsigned size,
                         unsigned count, gsp_ordering ordering) {
    node->immediate = address.offset;
    node->access = (gsp_access){d->program->access_count++, (uint8_t)address.space, (uint8_t)size,
                                (uint8_t)count, (uint8_t)ordering};
}

/* Returns the number of operands that they add. */
static size_t take_cache_hints(gsp_decoder *d) {
    while (gsp_take(d, CACHE_HINTS))
        ;
    return gsp_take(d, "L2::cache_hint");
}

static gsp_ordering take_ordering(gsp_decoder *d, gsp_ordering otherwise) {
    gsp_take(d, SCOPES);
    gsp_take(d, "mmio");
    if (gsp_take(d, "release acq_rel"))
        return GSP_RELEASING;
    if (gsp_take(d, "volatile relaxed acquire"))
        return GSP_RELAXED;
    return gsp_take(d, "weak") ? GSP_WEAK : otherwise;
}

typedef struct transfer {
    gsp_address address;
    const gsp_ptx_type *type;
    unsigned count;
    gsp_ordering ordering;
    gsp_ptx_operand elements[4];
} transfer;

static bool take_transfer(gsp_decoder *d, bool is_store, transfer *taken) {
    /* These go past the caches that other blocks cannot see, and older code spins on them. */
    bool is_coherent = gsp_take(d, "cg cv wt");
    size_t operand_count = 2 + take_cache_hints(d);
    gsp_ptx_space space = gsp_take_space(d);
    taken->ordering = take_ordering(d, is_coherent ? GSP_RELAXED : GSP_WEAK);
    taken->count = 1U << (gsp_take_any(d, "v2 v4") + 1);
    taken->type = gsp_take_type(d);
    if (taken->type->kind >= GSP_PTX_PREDICATE || taken->type->size * taken->count > 16) {
        gsp_decode_fail(d, "sm_80 cannot load or store this type");
        return false;
    }
    if (taken->type->size == 16) {
        taken->type = gsp_type_named("b64");
        taken->count = 2;
    }
    gsp_expect_operands(d, operand_count, operand_count);
    taken->address = gsp_operand_address(d, gsp_operand_at(d, !is_store), space);
    gsp_operand_elements(d, gsp_operand_at(d, is_store), taken->count, taken->elements);
    return !d->error;
}

static void add_transfer(gsp_decoder *d, gsp_address address, unsigned size, unsigned count,
                         gsp_ordering ordering, bool is_store, const gsp_value *values) {
    gsp_value operands[5];
    address = with_base(d, address);
    memcpy(operands + is_store, values, count * sizeof *values);
    operands[is_store ? 0 : count] = address.base;
    const gsp_moves *moves = gsp_moves_find();
    gsp_handler *run =
        (is_store ? moves->stores : moves->loads)[address_width(address.space) == GSP_WIDE]
                                                 [__builtin_ctz(size)][__builtin_ctz(count)];
    if (ordering != GSP_WEAK)
        run = is_store ? gsp_run_store : gsp_run_load;
    gsp_node *node = gsp_node_add(d, run, is_store ? 0 : count, count + 1, operands);
    gsp_node_set_access(d, node, address, size, count, ordering);
}

void gsp_decode_spill(gsp_decoder *d, gsp_value value, gsp_slot slot, bool is_store) {
    if (gsp_value_at(d, value)->width != (slot.size == 8 ? GSP_WIDE : GSP_WORD) ||
        slot.size & (slot.size - 1) || slot.size - 1 >= 8) {
        gsp_decode_fail(d, "a parameter of this type must be a .param");
        return;
    }
    gsp_address address = {d->function.frame_start, slot.offset, GSP_PTX_LOCAL};
    add_transfer(d, address, slot.size, 1, GSP_WEAK, is_store, &value);
}

static bool is_plain_parameter(const gsp_decoder *d, const transfer *load) {
    uint64_t size = (uint64_t)load->type->size * load->count, offset = load->address.offset;
    return load->address.space == GSP_PTX_PARAM && !load->address.base && offset % size == 0 &&
           offset < d->program->parameter_bytes && offset + size <= d->program->parameter_bytes;
}

void gsp_decode_load(gsp_decoder *d) {
    transfer load;
    gsp_value values[4];
    if (!take_transfer(d, false, &load))
        return;
    bool is_parameter = is_plain_parameter(d, &load);
    for (unsigned i = 0; i < load.count; i++) {
        values[i] = gsp_value_new(d, gsp_type_width(load.type));
        if (!is_parameter)
            continue;
        gsp_node *node = gsp_node_add(d, gsp_run_parameter, 1, 1, &values[i]);
        node->immediate = load.address.offset + (uint64_t)i * load.type->size;
        node->access.size = (uint8_t)load.type->size;
        node->is_pure = true;
    }
    if (!is_parameter)
        add_transfer(d, load.address, load.type->size, load.count, load.ordering, false, values);
    /* A load fills the rest of a word with zeros by itself. */
    bool is_zero_extended = load.type->size < 4 && load.type->kind != GSP_PTX_SIGNED;
    for (unsigned i = 0; i < load.count; i++) {
        gsp_value_at(d, values[i])->is_zero_extended = is_zero_extended;
        gsp_operand_write(d, &load.elements[i], load.type, values[i]);
    }
}

void gsp_decode_store(gsp_decoder *d) {
    transfer store;
    gsp_value values[4];
    if (!take_transfer(d, true, &store))
        return;
    for (unsigned i = 0; i < store.count; i++)
        values[i] = gsp_operand_read(d, &store.elements[i], store.type);
    add_transfer(d, store.address, store.type->size, store.count, store.ordering, true, values);
}

void gsp_decode_atomic(gsp_decoder *d) {
    size_t has_result = gsp_equal(d->opcode, "atom"), hints = take_cache_hints(d);
    gsp_ordering ordering = take_ordering(d, GSP_RELAXED);
    gsp_ptx_space space = gsp_take_space(d);
    const char *operation = gsp_take_word(d, "add and or xor exch cas inc dec min max");
    const gsp_ptx_type *type = gsp_take_type(d);
    const gsp_combination *combination = gsp_combination_find(operation, type->name);
    size_t swaps = gsp_equal(operation, "cas"), operand_count = has_result + 2 + swaps + hints;
    gsp_take(d, "noftz");
    if (!combination)
        gsp_decode_fail(d, "sm_80 has no such atomic operation");
    gsp_expect_operands(d, operand_count, operand_count);
    gsp_address address = gsp_decode_address(d, has_result, space);
    gsp_value operand = gsp_input(d, has_result + 1, type->name);
    gsp_value replacement = swaps ? gsp_input(d, has_result + 2, type->name) : operand;
    gsp_value old = gsp_value_new(d, gsp_type_width(type));
    gsp_node *node =
        gsp_node_add(d, gsp_run_atomic, 1, GSP_VALUES(old, address.base, operand, replacement));
    gsp_node_set_access(d, node, address, type->size, 1, ordering);
    node->data = combination;
    if (has_result)
        gsp_output(d, type->name, old);
}

static gsp_ptx_space take_required_space(gsp_decoder *d) {
    gsp_ptx_space space = gsp_take_space(d);
    if (space == GSP_PTX_GENERIC)
        gsp_decode_fail(d, "a state space is missing");
    return space;
}

void gsp_decode_cvta(gsp_decoder *d) {
    bool leaves_generic = gsp_take(d, "to");
    gsp_address address = {.space = take_required_space(d)};
    const gsp_ptx_type *type = gsp_take_type(d);
    if (type->size != 8)
        gsp_decode_fail(d, "generic addresses have 64 bits");
    gsp_expect_operands(d, 2, 2);
    if (address.space == GSP_PTX_PARAM && !d->function.routine->function->is_kernel)
        address.space = GSP_PTX_LOCAL;
    if (!gsp_operand_variable(d, gsp_operand_at(d, 1), &address))
        address.base = gsp_input(d, 1, type->name);
    uint64_t window = address.space == GSP_PTX_GLOBAL ? 0 : gsp_window(address.space);
    address.offset += leaves_generic ? 0 - window : window;
    gsp_output(d, type->name, gsp_address_value(d, address, GSP_WIDE));
}

void gsp_decode_isspacep(gsp_decoder *d) {
    gsp_ptx_space space = take_required_space(d);
    bool is_global = space == GSP_PTX_GLOBAL;
    gsp_expect_operands(d, 2, 2);
    /* All is global but three adjacent windows: the constant, the shared and the local. */
    gsp_address past_start = {gsp_input(d, 1, "u64"),
                              0 - gsp_window(is_global ? GSP_PTX_CONST : space), space};
    gsp_value offset = gsp_address_value(d, past_start, GSP_WIDE);
    gsp_value size = gsp_value_constant(d, GSP_WIDE, (uint64_t)(is_global ? 3 : 1) << 32);
    gsp_output(d, "pred",
               is_global ? GSP_APPLY(d, "setp_le_u64", size, offset)
                         : GSP_APPLY(d, "setp_lt_u64", offset, size));
}

void gsp_decode_fence(gsp_decoder *d) {
    gsp_take(d, "sc acq_rel acquire release");
    if (gsp_take(d, "proxy"))
        gsp_take_word(d, "alias");
    else
        gsp_take_word(d, SCOPES " gl");
    gsp_expect_operands(d, 0, 0);
    gsp_node_add(d, gsp_run_fence, 0, 0, NULL);
}

static gsp_value add_mbarrier_step(gsp_decoder *d, gsp_handler *run, gsp_width result_width,
                                   gsp_address address, gsp_value operand) {
    gsp_value operands[] = {gsp_value_new(d, result_width), address.base, operand};
    unsigned skipped = run == gsp_run_mbarrier_init;
    gsp_node *node = gsp_node_add(d, run, 1 - skipped, 3 - skipped, operands + skipped);
    gsp_node_set_access(d, node, address, 8, 1, GSP_RELAXED);
    return operands[0];
}

/* Copies are complete at once, so the arrival that waits for them is too. Without .noinc it also
 * adds one to the arrivals expected, and all that is left is that it publishes the copies. */
static void decode_arrival_after_copies(gsp_decoder *d) {
    gsp_take_word(d, "arrive");
    gsp_take_word(d, "b64");
    gsp_expect_operands(d, 1, 1);
    gsp_address address = gsp_decode_address(d, 0, gsp_take_space(d));
    add_mbarrier_step(d, gsp_run_mbarrier_arrive, GSP_WIDE, address,
                      gsp_word_constant(d, gsp_take(d, "noinc")));
}

static gsp_value read_source_size(gsp_decoder *d, gsp_value whole) {
    const gsp_ptx_operand *operand = gsp_operand_at(d, 3);
    unsigned index;
    const gsp_binding *binding = operand->name ? gsp_scope_find(d, operand->name, &index) : NULL;
    if (!binding || !binding->variable || binding->variable->type->kind != GSP_PTX_PREDICATE)
        return gsp_input(d, 3, "u32");
    gsp_value nothing = gsp_word_constant(d, 0);
    return GSP_APPLY(d, "selp_b32", nothing, whole, gsp_input(d, 3, "pred"));
}

void gsp_decode_async_copy(gsp_decoder *d) {
    gsp_take_word(d, "async");
    if (gsp_take(d, "commit_group wait_group wait_all"))
        return;
    if (gsp_take(d, "mbarrier")) {
        decode_arrival_after_copies(d);
        return;
    }
    size_t hints = take_cache_hints(d);
    gsp_take(d, "cg");
    gsp_take_word(d, "shared shared::cta");
    gsp_take_word(d, "global");
    gsp_expect_operands(d, 3 + hints, 4 + hints);
    uint64_t size = gsp_operand_at(d, 2)->constant.bits;
    if (size != 4 && size != 8 && size != 16)
        gsp_decode_fail(d, "the size must be 4, 8 or 16");
    gsp_address to = gsp_decode_address(d, 0, GSP_PTX_SHARED);
    gsp_value from = gsp_address_value(d, gsp_decode_address(d, 1, GSP_PTX_GLOBAL), GSP_WIDE);
    gsp_value read = gsp_word_constant(d, size);
    if (d->statement->operand_count > 3 + hints)
        read = read_source_size(d, read);
    gsp_node *node = gsp_node_add(d, gsp_run_async_copy, 0, GSP_VALUES(to.base, from, read));
    gsp_node_set_access(d, node, to, (unsigned)size, 1, GSP_WEAK);
}

static gsp_value state_field(gsp_decoder *d, size_t operand, unsigned position, unsigned length) {
    gsp_value state = gsp_input(d, operand, "b64"), start = gsp_word_constant(d, position);
    gsp_value field = GSP_APPLY(d, "bfe_u64", state, start, gsp_word_constant(d, length));
    return gsp_value_resize(d, field, GSP_WORD);
}

void gsp_decode_mbarrier(gsp_decoder *d) {
    enum { INIT, INVALIDATE, ARRIVE, DROP, TEST, PENDING_COUNT };
    unsigned operation = gsp_take_one(d, "init inval arrive arrive_drop test_wait pending_count");
    gsp_ptx_space space = gsp_take_space(d);
    take_ordering(d, GSP_RELAXED);
    gsp_take(d, "noComplete");
    gsp_take_word(d, "b64");
    gsp_expect_operands(d, 1, 3);
    if (operation == PENDING_COUNT) {
        gsp_output(d, "u32", state_field(d, 1, 0, GSP_MBARRIER_COUNT_BITS));
        return;
    }
    gsp_address address = gsp_decode_address(d, operation >= ARRIVE, space);
    if (operation < ARRIVE) {
        gsp_value count = operation == INIT ? gsp_input(d, 1, "u32") : gsp_word_constant(d, 0);
        add_mbarrier_step(d, gsp_run_mbarrier_init, GSP_WORD, address, count);
    } else if (operation == TEST) {
        gsp_value parity = gsp_take(d, "parity") ? gsp_input(d, 2, "u32")
                                                 : state_field(d, 2, GSP_MBARRIER_PHASE_BIT, 1);
        gsp_output(d, "pred",
                   add_mbarrier_step(d, gsp_run_mbarrier_test, GSP_MASK, address, parity));
    } else {
        gsp_value count =
            d->statement->operand_count > 2 ? gsp_input(d, 2, "u32") : gsp_word_constant(d, 1);
        gsp_handler *run = operation == DROP ? gsp_run_mbarrier_drop : gsp_run_mbarrier_arrive;
        gsp_output(d, "b64", add_mbarrier_step(d, run, GSP_WIDE, address, count));
    }
}

/* There are no caches and no performance counters to steer. */
void gsp_decode_hint(gsp_decoder *d) {
    d->word_count = 0;
}

void gsp_decode_createpolicy(gsp_decoder *d) {
    gsp_decode_hint(d);
    gsp_output(d, "b64", gsp_value_constant(d, GSP_WIDE, 0));
}
