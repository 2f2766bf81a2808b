/* Writes a query as a kernel: wide loads of just the columns that it names, all in flight together,
 * and then one line for each node, with no branch. */
#include "engine.h"

static const char *const symbols[] = {
    [NOT] = "!",      [NEGATE] = "-",   [OR] = "|",        [AND] = "&",    [LESS] = "<",
    [AT_MOST] = "<=", [GREATER] = ">",  [AT_LEAST] = ">=", [EQUAL] = "==", [UNEQUAL] = "!=",
    [ADD] = "+",      [SUBTRACT] = "-", [MULTIPLY] = "*",  [DIVIDE] = "/",
};

static void emit_loads(gpuspec_writer *out, const struct query *query) {
    for (int i = 0; i < COLUMNS; i++)
        if (query_reads(query, i))
            gpuspec_emit(out, "  const group<%s> %s(table.at[%d], index);\n",
                         gpuspec_type_c_name(columns[i].type), columns[i].name, i);
}

/* Node i becomes the variable v<i>. */
static void emit_nodes(gpuspec_writer *out, const struct query *query) {
    int pending[MAX_NODES] = {0}, count = 0;
    for (int i = 0; i < query->count; i++) {
        const struct node *node = &query->nodes[i];
        count -= operand_count(node->op);
        gpuspec_emit(out, "    const auto v%d = ", i);
        if (node->op == NUMBER)
            gpuspec_emit_literal(out, GPUSPEC_F32, &node->number);
        else if (node->op == COLUMN)
            gpuspec_emit(out, "%s[row]", columns[node->column].name);
        else if (operand_count(node->op) == 1)
            gpuspec_emit(out, "%sv%d", symbols[node->op], pending[count]);
        else
            gpuspec_emit(out, "v%d %s v%d", pending[count], symbols[node->op], pending[count + 1]);
        gpuspec_emit(out, ";\n");
        pending[count++] = i;
    }
}

static void generate(gpuspec_writer *out, const void *config, void *user, gpuspec_error **err) {
    const struct query *query = config;
    (void)user, (void)err;
    gpuspec_emit(out, "#include \"columns.cuh\"\n"
                      "__global__ void filter(u8 *mask, columns table, int groups) {\n"
                      "  const int index = blockIdx.x * blockDim.x + threadIdx.x;\n"
                      "  if (index >= groups) return;\n");
    emit_loads(out, query);
    gpuspec_emit(out, "  unsigned bits = 0;\n"
                      "#pragma unroll\n"
                      "  for (int row = 0; row < GROUP; row++) {\n");
    emit_nodes(out, query);
    gpuspec_emit(out,
                 "    bits |= v%d << row;\n"
                 "  }\n"
                 "  mask[index] = bits;\n"
                 "}\n",
                 query->count - 1);
}

/* A fused multiply and add would round differently from the host. */
gpuspec_program *compiler_new(gpuspec_context *gs, gpuspec_error **err) {
    return gpuspec_program_new(
        gs,
        GPUSPEC_PROGRAM(.generator = generate, .name = "filter.cu", .fields = query_fields,
                        .include_dirs = (const char *[]){".", NULL},
                        .flags = (const char *[]){"--fmad=false", NULL}, .allow_nvrtc = true),
        err);
}
