/* Puts basic blocks in an order in which every edge but a loop's own goes forward, and each loop
 * is in one piece. Lanes that part ways then meet again at the earliest place they can. */
#include "emulator/decode/graph.h"

typedef struct builder {
    gsp_decoder *d;
    gsp_basic_block *blocks, **by_label, **stack;
    gsp_basic_block **reached; /* in the order of the depth-first search */
    size_t count, reached_count;
} builder;

static void *allocate(builder *self, size_t count, size_t size) {
    return gsp_decode_allocate(self->d, &self->d->function.arena, count, size);
}

static bool ends_block(const gsp_node *node) {
    return node->flow != GSP_FLOW_ON;
}

/* A label counts as the end of the block before it. The last node always ends the function. */
static void split_into_blocks(builder *self) {
    gsp_node *nodes = gsp_nodes(self->d), *first = nodes;
    gsp_basic_block *block = self->blocks;
    for (gsp_node *node = nodes; node < nodes + gsp_node_count(self->d); node++) {
        if (!ends_block(node))
            continue;
        bool is_step = node->flow == GSP_FLOW_BRANCH || node->flow == GSP_FLOW_END;
        *block++ = (gsp_basic_block){first, node + is_step, .last_statement = node->statement};
        if (node->flow == GSP_FLOW_LABEL)
            self->by_label[node->label] = block;
        first = node + 1;
    }
    for (block = self->blocks; block < self->blocks + self->count; block++) {
        const gsp_node *last =
            block + 1 < self->blocks + self->count ? block[1].first - 1 : first - 1;
        if (last->flow != GSP_FLOW_END)
            block->successors[0] =
                last->flow == GSP_FLOW_JUMP ? self->by_label[last->label] : block + 1;
        if (last->flow == GSP_FLOW_BRANCH)
            block->successors[1] = self->by_label[last->label];
    }
}

static gsp_basic_block *skip_empty(gsp_basic_block *block) {
    enum { LONGEST_CHAIN = 64 }; /* it may be a circle */
    for (unsigned i = 0; i < LONGEST_CHAIN && block && block->first == block->end; i++)
        block = block->successors[0];
    return block;
}

static void add_predecessor(builder *self, gsp_basic_block *block, gsp_basic_block *from) {
    gsp_edge *edge = allocate(self, 1, sizeof *edge);
    if (edge) {
        *edge = (gsp_edge){from, block->predecessors};
        block->predecessors = edge;
    }
}

static void enter(builder *self, gsp_basic_block *block, uint32_t time) {
    block->entered = time;
    self->reached[self->reached_count++] = block;
    for (size_t i = 0; i < 2 && block->successors[i]; i++) {
        block->successors[i] = skip_empty(block->successors[i]);
        add_predecessor(self, block->successors[i], block);
    }
}

static void search_depth_first(builder *self) {
    uint32_t time = 0;
    size_t depth = 0;
    enter(self, self->stack[depth++] = self->blocks, ++time);
    while (depth) {
        gsp_basic_block *block = self->stack[depth - 1], *next = block->successors[0];
        if (next && next->entered)
            next = block->successors[1];
        if (next && !next->entered) {
            enter(self, self->stack[depth++] = next, ++time);
        } else {
            block->left = ++time;
            depth--;
        }
    }
}

static bool descends_from(const gsp_basic_block *block, const gsp_basic_block *ancestor) {
    return block->entered >= ancestor->entered && block->left <= ancestor->left;
}

/* Walks back from the edges that return to the header. The header itself stays at the depth outside
 * its loop, so that no loop is begun while another could go on. */
static void deepen_loop(builder *self, gsp_basic_block *header) {
    size_t depth = 0;
    header->marked_by = self->stack[depth++] = header;
    while (depth) {
        for (gsp_edge *edge = self->stack[--depth]->predecessors; edge; edge = edge->next) {
            if (edge->from->marked_by == header || !descends_from(edge->from, header))
                continue;
            edge->from->marked_by = header;
            edge->from->loop_depth++;
            self->stack[depth++] = edge->from;
        }
    }
}

/* Outer loops come first. A machine of many states looks like as many loops inside each other, and
 * past some depth their order is not worth a walk for each. */
static void count_forward_edges(builder *self, gsp_basic_block *block) {
    enum { DEEPEST_ORDERED_LOOP = 64 };
    bool is_header = false;
    for (gsp_edge *edge = block->predecessors; edge; edge = edge->next) {
        bool goes_back = descends_from(edge->from, block);
        is_header |= goes_back;
        block->unplaced_predecessors += !goes_back;
    }
    if (is_header && block->loop_depth < DEEPEST_ORDERED_LOOP)
        deepen_loop(self, block);
}

/* Of the blocks whose predecessors are all placed, the deepest in loops goes next, and among those
 * the first in the text. */
static bool goes_before(const gsp_basic_block *a, const gsp_basic_block *b) {
    return a->loop_depth != b->loop_depth ? a->loop_depth > b->loop_depth : a < b;
}

typedef struct heap {
    gsp_basic_block **blocks;
    size_t count;
} heap;

static void heap_add(heap *ready, gsp_basic_block *block) {
    size_t at = ready->count++;
    for (; at && goes_before(block, ready->blocks[(at - 1) / 2]); at = (at - 1) / 2)
        ready->blocks[at] = ready->blocks[(at - 1) / 2];
    ready->blocks[at] = block;
}

static gsp_basic_block *heap_take(heap *ready) {
    gsp_basic_block **blocks = ready->blocks, *first = blocks[0], *last = blocks[--ready->count];
    size_t at = 0;
    for (size_t child; (child = 2 * at + 1) < ready->count; at = child) {
        child += child + 1 < ready->count && goes_before(blocks[child + 1], blocks[child]);
        if (goes_before(last, blocks[child]))
            break;
        blocks[at] = blocks[child];
    }
    blocks[at] = last;
    return first;
}

static void sort_topologically(builder *self, gsp_graph *graph) {
    heap ready = {self->stack, 0};
    for (heap_add(&ready, self->blocks); ready.count;) {
        gsp_basic_block *block = graph->order[graph->count++] = heap_take(&ready);
        for (size_t i = 0; i < 2 && block->successors[i]; i++) {
            gsp_basic_block *next = block->successors[i];
            if (!descends_from(block, next) && --next->unplaced_predecessors == 0)
                heap_add(&ready, next);
        }
    }
}

bool gsp_graph_build(gsp_decoder *d, gsp_graph *graph) {
    builder self = {.d = d};
    for (size_t i = 0; i < gsp_node_count(d); i++)
        self.count += ends_block(&gsp_nodes(d)[i]);
    self.blocks = allocate(&self, self.count, sizeof *self.blocks);
    self.by_label = allocate(&self, d->function.label_count, sizeof(gsp_basic_block *));
    self.stack = allocate(&self, self.count, sizeof(gsp_basic_block *));
    self.reached = allocate(&self, self.count, sizeof(gsp_basic_block *));
    *graph = (gsp_graph){allocate(&self, self.count, sizeof(gsp_basic_block *)), 0};
    if (d->error)
        return false;
    split_into_blocks(&self);
    search_depth_first(&self);
    for (size_t i = 0; i < self.reached_count; i++)
        count_forward_edges(&self, self.reached[i]);
    if (!d->error)
        sort_topologically(&self, graph);
    return !d->error;
}
