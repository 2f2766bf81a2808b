/* Gives each value a place in the frame. Compilers declare a new register for every result, so
 * values that are never live together share a place, which keeps a frame within the cache. Lanes
 * write only their own part of a value, so what holds for one thread holds for a diverged warp. */
#include "emulator/decode/graph.h"

typedef struct occurrence {
    gsp_basic_block *block;
    bool is_definition;
    struct occurrence *next;
} occurrence;

typedef struct lifetime {
    occurrence *first, *last;
    uint32_t start, end; /* positions, both included */
    gsp_value next_starting, next_ending, next_free;
} lifetime;

typedef struct placer {
    gsp_decoder *d;
    lifetime *lives; /* by value */
    gsp_basic_block **stack;
    uint32_t position;
    uint32_t last_switch; /* the latest position at which other lanes may take a turn */
} placer;

gsp_location gsp_bank_reserve(uint32_t *bank_bytes, gsp_bank bank, gsp_width width) {
    enum { VECTOR_ALIGNMENT = 64 };
    unsigned size = gsp_width_bytes(width);
    uint32_t offset = (uint32_t)gsp_round_up(*bank_bytes, GSP_MIN(size, VECTOR_ALIGNMENT));
    *bank_bytes = offset + size;
    return offset + bank;
}

static void *allocate(placer *self, size_t count, size_t size) {
    return gsp_decode_allocate(self->d, &self->d->function.arena, count, size);
}

static void note(placer *self, gsp_basic_block *block, gsp_value value, bool is_definition) {
    lifetime *life = &self->lives[value];
    gsp_value_info *info = gsp_value_at(self->d, value);
    if (info->is_hoisted)
        return;
    if (!life->first) {
        life->start = self->position;
        info->is_fleeting = is_definition;
    }
    life->end = self->position;
    info->is_fleeting &= life->start > self->last_switch;
    /* A block's first occurrence says whether it needs the value, and any later write kills it. */
    if (life->last && life->last->block == block && (life->last->is_definition || !is_definition))
        return;
    occurrence *added = allocate(self, 1, sizeof *added);
    if (!added)
        return;
    *added = (occurrence){block, is_definition, NULL};
    *(life->last ? &life->last->next : &life->first) = added;
    life->last = added;
}

static void note_block(placer *self, gsp_basic_block *block) {
    self->last_switch = block->first_position = self->position++;
    for (const gsp_node *node = block->first; node < block->end; node++, self->position++) {
        if (node->flow == GSP_FLOW_REMOVED)
            continue;
        if (node->run == gsp_run_call || (node->inner && node->run != gsp_run_rounded))
            self->last_switch = self->position;
        for (unsigned i = node->operand_count; i-- > 0;)
            note(self, block, node->operands[i], i < node->output_count);
    }
    block->last_position = self->position++;
}

static void include(lifetime *life, uint32_t position) {
    life->start = GSP_MIN(life->start, position);
    life->end = GSP_MAX(life->end, position);
}

/* Joins blocks into runs that no edge back leaves, so that no path returns to an earlier run. */
static void find_outer_loops(const gsp_graph *graph) {
    uint32_t start = 0, end = 0;
    for (size_t i = 0; i < graph->count; i++) {
        gsp_basic_block *block = graph->order[i];
        if (block->first_position > end)
            start = block->first_position;
        end = GSP_MAX(end, block->last_position);
        for (const gsp_edge *edge = block->predecessors; edge; edge = edge->next)
            end = GSP_MAX(end, edge->from->last_position);
        block->loop_start = start;
        block->loop_end = end;
    }
    for (size_t i = graph->count; i-- > 1;)
        if (graph->order[i - 1]->loop_start == graph->order[i]->loop_start)
            graph->order[i - 1]->loop_end = graph->order[i]->loop_end;
}

/* Walks back from each block that needs the value to those that define it. Long walks for many
 * values would take quadratic time, so one is cut short: the value then lives through all the
 * loops that it occurs in. */
static void stretch(placer *self, gsp_value value) {
    enum { LONGEST_WALK = 1000 };
    lifetime *life = &self->lives[value];
    size_t depth = 0, walked = 0;
    for (const occurrence *at = life->first; at; at = at->next) {
        *(at->is_definition ? &at->block->defines : &at->block->needs) = value;
        if (!at->is_definition)
            self->stack[depth++] = at->block;
    }
    while (depth && walked < LONGEST_WALK) {
        const gsp_basic_block *block = self->stack[--depth];
        include(life, block->first_position);
        for (const gsp_edge *edge = block->predecessors; edge && walked < LONGEST_WALK;
             edge = edge->next, walked++) {
            include(life, edge->from->last_position);
            if (edge->from->defines != value && edge->from->needs != value) {
                edge->from->needs = value;
                self->stack[depth++] = edge->from;
            }
        }
    }
    if (walked == LONGEST_WALK) {
        include(life, life->first->block->loop_start);
        include(life, life->last->block->loop_end);
    }
}

static void scan_linearly(placer *self, const gsp_value *starting, const gsp_value *ending) {
    gsp_decoder *d = self->d;
    /* Fleeting values keep to their own places, so that a step may overwrite every lane of one. */
    gsp_value free_places[2][GSP_WIDTHS] = {{0}};
    for (uint32_t position = 0; position < self->position; position++) {
        for (gsp_value v = starting[position]; v; v = self->lives[v].next_starting) {
            gsp_value_info *value = gsp_value_at(d, v);
            gsp_value *list = &free_places[value->is_fleeting][value->width], donor = *list;
            value->location = donor ? gsp_value_at(d, donor)->location
                                    : gsp_bank_reserve(&d->function.routine->register_bytes,
                                                       GSP_FRAME_BANK, value->width);
            *list = self->lives[donor].next_free;
        }
        for (gsp_value v = ending[position]; v; v = self->lives[v].next_ending) {
            const gsp_value_info *value = gsp_value_at(d, v);
            gsp_value *list = &free_places[value->is_fleeting][value->width];
            self->lives[v].next_free = *list;
            *list = v;
        }
    }
}

bool gsp_graph_place(gsp_decoder *d, const gsp_graph *graph) {
    size_t value_count = GSP_BUFFER_COUNT(&d->function.values, gsp_value_info);
    placer self = {.d = d};
    self.lives = allocate(&self, value_count + 1, sizeof *self.lives);
    self.stack = allocate(&self, graph->count, sizeof(gsp_basic_block *));
    for (size_t i = 0; i < graph->count && !d->error; i++)
        note_block(&self, graph->order[i]);
    gsp_value *starting = allocate(&self, self.position, sizeof *starting);
    gsp_value *ending = allocate(&self, self.position, sizeof *ending);
    if (d->error)
        return false;
    find_outer_loops(graph);
    for (gsp_value value = 1; value <= value_count; value++) {
        lifetime *life = &self.lives[value];
        if (!life->first)
            continue;
        stretch(&self, value);
        life->next_starting = starting[life->start];
        life->next_ending = ending[life->end];
        starting[life->start] = ending[life->end] = value;
    }
    scan_linearly(&self, starting, ending);
    return true;
}
