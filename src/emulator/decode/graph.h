/* A function's nodes as basic blocks, and the passes that turn them into steps. */
#ifndef GSP_EMULATOR_DECODE_GRAPH_H
#define GSP_EMULATOR_DECODE_GRAPH_H

#include "emulator/decode/decoder.h"

typedef struct gsp_basic_block gsp_basic_block;

typedef struct gsp_edge {
    gsp_basic_block *from;
    struct gsp_edge *next;
} gsp_edge;

struct gsp_basic_block {
    gsp_node *first, *end;          /* without labels and jumps */
    gsp_basic_block *successors[2]; /* when not taking its branch, and when taking it */
    const gsp_ptx_statement *last_statement;
    gsp_edge *predecessors;
    /* For ordering. */
    uint32_t entered, left; /* when the depth-first search did */
    uint32_t loop_depth, unplaced_predecessors;
    const gsp_basic_block *marked_by;
    /* For placing values. */
    uint32_t first_position, last_position;
    uint32_t loop_start, loop_end; /* the positions around all the loops that it is within */
    gsp_value defines, needs;
    uint32_t first_step;
};

typedef struct gsp_graph {
    gsp_basic_block **order; /* those that can be reached */
    size_t count;
} gsp_graph;

#define GSP_EACH_NODE(node, graph)                                                                 \
    for (gsp_basic_block **node##_block = (graph)->order;                                          \
         node##_block < (graph)->order + (graph)->count; node##_block++)                           \
        for (gsp_node * (node) = (*node##_block)->first; (node) < (*node##_block)->end; (node)++)  \
            if ((node)->flow != GSP_FLOW_REMOVED)

/* Each is false after an error. */
bool gsp_graph_build(gsp_decoder *d, gsp_graph *graph);          /* order.c */
bool gsp_graph_hoist(gsp_decoder *d, const gsp_graph *graph);    /* hoist.c */
bool gsp_graph_place(gsp_decoder *d, const gsp_graph *graph);    /* place.c */
bool gsp_graph_assemble(gsp_decoder *d, const gsp_graph *graph); /* assemble.c */

/* place.c: takes room for a value at the end of a bank. */
gsp_location gsp_bank_reserve(uint32_t *bank_bytes, gsp_bank bank, gsp_width width);
/* assemble.c: for a node whose values all have places. */
gsp_step gsp_node_to_step(gsp_decoder *d, const gsp_node *node);

#endif
