/* mma, wmma, ldmatrix and movmatrix. */
#include "emulator/ops/matrix.h"
#include "emulator/decode/decoder.h"

#include <stdlib.h>

#define ELEMENT_TYPES "f16 bf16 tf32 f32 f64 s32 s8 u8 s4 u4 b1"

/* In the order of ELEMENT_TYPES, with the shapes in which each can be A or B. */
static const struct element_type {
    gsp_element_kind kind;
    unsigned bits;
    const char *mma_shapes, *sparse_shapes, *wmma_shapes;
} element_types[] = {
#define WIDE_TILES "m16n16k16 m8n32k16 m32n8k16"
#define BYTE_SHAPES "m8n8k16 m16n8k16 m16n8k32", "m16n8k32 m16n8k64", WIDE_TILES
#define NIBBLE_SHAPES "m8n8k32 m16n8k32 m16n8k64", "m16n8k64 m16n8k128", "m8n8k32"
    {GSP_ELEMENT_F16, 16, "m8n8k4 m16n8k8 m16n8k16", "m16n8k16 m16n8k32", WIDE_TILES},
    {GSP_ELEMENT_BF16, 16, "m16n8k8 m16n8k16", "m16n8k16 m16n8k32", WIDE_TILES},
    {GSP_ELEMENT_TF32, 32, "m16n8k4 m16n8k8", "m16n8k8 m16n8k16", "m16n16k8"},
    {GSP_ELEMENT_F32, 32, "", "", ""},
    {GSP_ELEMENT_F64, 64, "m8n8k4", "", "m8n8k4"},
    {GSP_ELEMENT_SIGNED, 32, "", "", ""},
    {GSP_ELEMENT_SIGNED, 8, BYTE_SHAPES},
    {GSP_ELEMENT_UNSIGNED, 8, BYTE_SHAPES},
    {GSP_ELEMENT_SIGNED, 4, NIBBLE_SHAPES},
    {GSP_ELEMENT_UNSIGNED, 4, NIBBLE_SHAPES},
    {GSP_ELEMENT_UNSIGNED, 1, "m8n8k128 m16n8k128 m16n8k256", "", "m8n8k128"},
};

#define WMMA_SHAPES WIDE_TILES " m16n16k8 m8n8k4 m8n8k32 m8n8k128"
#define MMA_SHAPES                                                                                 \
    "m8n8k4 m8n8k16 m8n8k32 m8n8k128 m16n8k4 m16n8k8 m16n8k16 m16n8k32 m16n8k64 m16n8k128 "        \
    "m16n8k256"

typedef struct shape {
    const char *name;
    unsigned m, n, k;
    bool is_wmma, is_sparse;
} shape;

/* The operands of one node. */
typedef struct operand_list {
    gsp_value values[GSP_MOST_OPERANDS];
    unsigned count;
} operand_list;

static shape take_shape(gsp_decoder *d, bool is_wmma) {
    shape taken = {gsp_take_word(d, is_wmma ? WMMA_SHAPES : MMA_SHAPES), .is_wmma = is_wmma};
    char *rest;
    gsp_take_word(d, "sync");
    gsp_take(d, "aligned");
    if (*taken.name) {
        taken.m = (unsigned)strtoul(taken.name + 1, &rest, 10);
        taken.n = (unsigned)strtoul(rest + 1, &rest, 10);
        taken.k = (unsigned)strtoul(rest + 1, NULL, 10);
    }
    return taken;
}

static const struct element_type *take_element_type(gsp_decoder *d) {
    return &element_types[gsp_take_one(d, ELEMENT_TYPES)];
}

static gsp_fragment make_fragment(gsp_decoder *d, shape of, gsp_matrix_role role,
                                  const struct element_type *type) {
    const char *shapes = of.is_wmma     ? type->wmma_shapes
                         : of.is_sparse ? type->sparse_shapes
                                        : type->mma_shapes;
    bool can_be_sum = type->bits >= 16 && type->kind != GSP_ELEMENT_BF16 &&
                      type->kind != GSP_ELEMENT_TF32 && (type->bits < 64 || of.k == 4);
    if (role == GSP_MATRIX_SUM ? !can_be_sum : gsp_word_index(shapes, of.name) < 0)
        gsp_decode_fail(d, "sm_80 has no matrix of this shape and type");
    gsp_fragment fragment = {role, type->kind, type->bits, role == GSP_MATRIX_B ? of.n : of.m,
                             .columns = role == GSP_MATRIX_SUM ? of.n : of.k};
    if (of.is_sparse && role == GSP_MATRIX_A)
        fragment.columns /= 2;
    bool repeats = of.is_wmma && role != GSP_MATRIX_SUM && type->kind == GSP_ELEMENT_F16;
    fragment.register_count =
        repeats ? 8
                : fragment.rows * fragment.columns * GSP_MIN(type->bits, 32) / (32 * GSP_WARP_SIZE);
    return fragment;
}

static const gsp_ptx_type *register_type(const gsp_fragment *fragment) {
    return gsp_type_named(fragment->bits == 64 ? "b64" : "b32");
}

static void add_outputs(gsp_decoder *d, const gsp_fragment *fragment, operand_list *list) {
    for (unsigned i = 0; i < fragment->register_count; i++)
        list->values[list->count++] = gsp_value_new(d, gsp_type_width(register_type(fragment)));
}

enum { MOST_REGISTERS = 8 };

static void add_inputs(gsp_decoder *d, size_t index, const gsp_fragment *fragment,
                       operand_list *list) {
    gsp_ptx_operand elements[MOST_REGISTERS];
    gsp_operand_elements(d, gsp_operand_at(d, index), fragment->register_count, elements);
    for (unsigned i = 0; i < fragment->register_count; i++)
        list->values[list->count++] = gsp_operand_read(d, &elements[i], register_type(fragment));
}

/* The whole warp takes part, and the first operand gets the outputs. */
static void finish(gsp_decoder *d, gsp_handler *run, const void *data, const gsp_fragment *result,
                   operand_list *list, const gsp_address *address) {
    gsp_ptx_operand elements[MOST_REGISTERS];
    unsigned output_count = result ? result->register_count : 0;
    list->values[list->count++] = gsp_word_constant(d, GSP_ALL_LANES);
    gsp_node *node = gsp_node_add(d, run, output_count, list->count, list->values);
    node->data = data;
    gsp_node_make_collective(node);
    if (address)
        gsp_node_set_access(d, node, *address, 16, 1, GSP_WEAK);
    gsp_operand_elements(d, gsp_operand_at(d, 0), output_count, elements);
    for (unsigned i = 0; i < output_count; i++)
        gsp_operand_write(d, &elements[i], register_type(result), list->values[i]);
}

static void stack_quad_pairs(gsp_product *product, bool a_by_columns, bool b_by_columns) {
    gsp_fragment *fragments[] = {&product->d, &product->a, &product->b, &product->c};
    for (size_t i = 0; i < GSP_COUNT(fragments); i++) {
        fragments[i]->rows *= 4;
        fragments[i]->register_count = fragments[i]->columns * fragments[i]->bits / 32;
    }
    product->by_quad_pairs = true;
    product->a.is_transposed = a_by_columns;
    product->b.is_transposed = !b_by_columns;
}

static gsp_product take_product(gsp_decoder *d, shape of) {
    gsp_product product = {.is_sparse = of.is_sparse, .saturates = gsp_take(d, "satfinite")};
    bool a_by_columns = gsp_take_one(d, "row col"), b_by_columns = gsp_take_one(d, "row col");
    product.rounding = gsp_rounding_mode(gsp_take_any(d, GSP_ROUNDINGS));
    product.uses_xor = gsp_take_any(d, "and xor") == 1;
    gsp_take(d, "popc");
    /* wmma leaves out the types of A and B if they are f16. */
    bool names_factors = d->word_count > 2;
    product.d = make_fragment(d, of, GSP_MATRIX_SUM, take_element_type(d));
    product.a =
        make_fragment(d, of, GSP_MATRIX_A, names_factors ? take_element_type(d) : element_types);
    product.b =
        make_fragment(d, of, GSP_MATRIX_B, names_factors ? take_element_type(d) : element_types);
    product.c = make_fragment(d, of, GSP_MATRIX_SUM, take_element_type(d));
    bool is_integer = product.a.kind <= GSP_ELEMENT_SIGNED;
    if (product.a.bits != product.b.bits || is_integer != (product.d.kind <= GSP_ELEMENT_SIGNED) ||
        is_integer != (product.c.kind <= GSP_ELEMENT_SIGNED))
        gsp_decode_fail(d, "these types do not go together");
    if (product.a.bits == 16 && of.k == 4)
        stack_quad_pairs(&product, a_by_columns, b_by_columns);
    else if (!of.is_wmma && (a_by_columns || !b_by_columns))
        gsp_decode_fail(d, "this shape has only the layout .row.col");
    return product;
}

static void decode_product(gsp_decoder *d, shape of) {
    gsp_product product = take_product(d, of);
    operand_list list = {0};
    size_t operand_count = of.is_sparse ? 6 : 4;
    if (!gsp_expect_operands(d, operand_count, operand_count))
        return;
    add_outputs(d, &product.d, &list);
    add_inputs(d, 1, &product.a, &list);
    add_inputs(d, 2, &product.b, &list);
    add_inputs(d, 3, &product.c, &list);
    if (of.is_sparse) {
        list.values[list.count++] = gsp_input(d, 4, "b32");
        product.sparsity_selector = gsp_operand_at(d, 5)->constant.bits % 4;
    }
    finish(d, gsp_run_matrix_product, gsp_decode_keep(d, &product, sizeof product), &product.d,
           &list, NULL);
}

void gsp_decode_mma(gsp_decoder *d) {
    shape of = take_shape(d, false);
    of.is_sparse = gsp_take(d, "sp sp::ordered_metadata");
    decode_product(d, of);
}

static void decode_fragment_move(gsp_decoder *d, shape of, bool is_store) {
    gsp_matrix_role role =
        is_store ? GSP_MATRIX_SUM + gsp_take_one(d, "d") : gsp_take_one(d, "a b c");
    gsp_fragment fragment = make_fragment(d, of, role, take_element_type(d));
    operand_list list = {0};
    fragment.is_transposed = gsp_take_one(d, "row col") != (role == GSP_MATRIX_B);
    if (fragment.is_transposed && fragment.bits < 8)
        gsp_decode_fail(d, "elements of under a byte must lie along k");
    if (!gsp_expect_operands(d, 2, 3))
        return;
    if (!is_store)
        add_outputs(d, &fragment, &list);
    gsp_address address = gsp_decode_address(d, !is_store, gsp_take_space(d));
    list.values[list.count++] = address.base;
    list.values[list.count++] =
        d->statement->operand_count > 2
            ? gsp_input(d, 2, "u32")
            : gsp_word_constant(d, fragment.is_transposed ? fragment.rows : fragment.columns);
    if (is_store)
        add_inputs(d, 1, &fragment, &list);
    finish(d, is_store ? gsp_run_fragment_store : gsp_run_fragment_load,
           gsp_decode_keep(d, &fragment, sizeof fragment), is_store ? NULL : &fragment, &list,
           &address);
}

void gsp_decode_wmma(gsp_decoder *d) {
    enum { LOAD, STORE, MULTIPLY };
    unsigned operation = gsp_take_one(d, "load store mma");
    shape of = take_shape(d, true);
    if (operation == MULTIPLY)
        decode_product(d, of);
    else
        decode_fragment_move(d, of, operation == STORE);
}

/* What ldmatrix and movmatrix have in common. */
static gsp_fragment take_tiles(gsp_decoder *d, unsigned count, operand_list *list) {
    gsp_fragment tiles = {.bits = 16, .register_count = count};
    gsp_take_word(d, "sync");
    gsp_take_word(d, "aligned");
    gsp_take_word(d, "m8n8");
    gsp_take_word(d, "b16");
    gsp_expect_operands(d, 2, 2);
    add_outputs(d, &tiles, list);
    return tiles;
}

void gsp_decode_ldmatrix(gsp_decoder *d) {
    operand_list list = {0};
    gsp_fragment tiles = take_tiles(d, 1U << gsp_take_one(d, "x1 x2 x4"), &list);
    gsp_address address = gsp_decode_address(d, 1, gsp_take_space(d));
    list.values[list.count++] = address.base;
    finish(d, gsp_take(d, "trans") ? gsp_run_row_load_transposed : gsp_run_row_load, NULL, &tiles,
           &list, &address);
}

void gsp_decode_movmatrix(gsp_decoder *d) {
    operand_list list = {0};
    gsp_fragment tile = take_tiles(d, 1, &list);
    gsp_take_word(d, "trans");
    add_inputs(d, 1, &tile, &list);
    finish(d, gsp_run_transpose, NULL, &tile, &list, NULL);
}
