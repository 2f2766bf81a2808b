#include "emulator/ops/matrix.h"

#include "emulator/ops/bits.h"
#include "emulator/run/access.h"

typedef struct cell {
    unsigned row, column;
} cell;

static unsigned elements_per_register(const gsp_fragment *fragment) {
    return GSP_MAX(32 / fragment->bits, 1);
}

/* Where a lane's index-th element belongs. The matrix is cut into tiles of eight rows, in which
 * each row is shared by four lanes. */
static cell place(const gsp_fragment *fragment, unsigned lane, unsigned index) {
    unsigned run = fragment->role == GSP_MATRIX_SUM ? 2 : elements_per_register(fragment);
    unsigned down = fragment->rows / 8, across = fragment->columns / (4 * run);
    unsigned tile = index / run % (down * across);
    bool goes_across = fragment->role == GSP_MATRIX_B;
    return (cell){8 * (goes_across ? tile / across : tile % down) + lane / 4,
                  (4 * (goes_across ? tile % across : tile / down) + lane % 4) * run + index % run};
}

/* The four 8-row matrices are stacked. */
static cell place_by_quad_pairs(const gsp_fragment *fragment, unsigned lane, unsigned index) {
    unsigned top = lane / 4 % 4 * 8 + lane / 16 * 4;
    if (fragment->bits == 32)
        return (cell){top + (lane & 1) + (index & 2), (index & 4) + (lane & 2) + (index & 1)};
    return fragment->is_transposed ? (cell){top + index, lane % 4} : (cell){top + lane % 4, index};
}

static f64 decode_element(const gsp_fragment *fragment, u64 bits) {
    switch (fragment->kind) {
    case GSP_ELEMENT_F16: return widen_f16((f16)bits);
    case GSP_ELEMENT_BF16: return widen_bf16((bf16)bits);
    case GSP_ELEMENT_TF32: return as_f32((u32)bits & ~0x1fffU);
    case GSP_ELEMENT_F32: return as_f32((u32)bits);
    case GSP_ELEMENT_F64: return as_f64(bits);
    default: return (f64)extend(bits, fragment->bits, fragment->kind == GSP_ELEMENT_SIGNED);
    }
}

static u64 encode_element(const gsp_product *product, f64 value) {
    switch (product->d.kind) {
    case GSP_ELEMENT_F16: return narrow_f16(value);
    case GSP_ELEMENT_F32: return bits_f32(tidy_f32((f32)value));
    case GSP_ELEMENT_F64: return bits_f64(value);
    default: return (u32)(product->saturates ? saturate_s32((s64)value) : (s64)value);
    }
}

typedef struct multiplication {
    const gsp_warp *warp;
    const gsp_step *step;
    const gsp_product *product;
    unsigned next_operand;
} multiplication;

static size_t offset_of(const multiplication *self, const gsp_fragment *fragment, unsigned lane,
                        unsigned index) {
    cell at = (self->product->by_quad_pairs ? place_by_quad_pairs : place)(fragment, lane, index);
    return (size_t)at.row * fragment->columns + at.column;
}

static void read_matrix(multiplication *self, const gsp_fragment *fragment, f64 *matrix) {
    unsigned count = elements_per_register(fragment);
    unsigned filled = fragment->rows * fragment->columns / (GSP_WARP_SIZE * count);
    for (unsigned r = 0; r < filled; r++)
        for (unsigned lane = 0; lane < GSP_WARP_SIZE; lane++) {
            u64 bits = gsp_get(self->warp, self->step, self->next_operand + r, lane);
            for (unsigned i = 0; i < count; i++)
                matrix[offset_of(self, fragment, lane, r * count + i)] =
                    decode_element(fragment, bits >> (i * fragment->bits));
        }
    self->next_operand += fragment->register_count;
}

static void write_result(const multiplication *self, const f64 *matrix) {
    const gsp_fragment *fragment = &self->product->d;
    unsigned count = elements_per_register(fragment);
    for (unsigned r = 0; r < fragment->register_count; r++)
        GSP_EACH_LANE(lane, self->warp->active) {
            u64 bits = 0;
            for (unsigned i = 0; i < count; i++)
                bits |= encode_element(self->product,
                                       matrix[offset_of(self, fragment, lane, r * count + i)])
                        << (i * fragment->bits);
            gsp_put(self->warp, self->step, r, lane, bits);
        }
}

/* Each two bits of the metadata say where, among four places, the next unit of A belongs. A unit
 * is half of a tf32, one 16- or 8-bit element, or two of 4 bits. */
static unsigned sparse_column(const multiplication *self, unsigned row, unsigned column) {
    const gsp_product *product = self->product;
    unsigned bits = product->a.bits, unit_bits = bits >= 16 ? 16 : 8;
    unsigned unit = column * bits / unit_bits, row_units = product->a.columns * bits / unit_bits;
    unsigned lane = row % 8 * 4 + product->sparsity_selector * (row_units / 8), shift;
    if (bits >= 16) {
        lane += unit / 8;
        shift = row / 8 * 16 + unit % 8 * 2;
    } else {
        lane += row / 8 + unit / 16 * 2;
        shift = unit % 16 * 2;
    }
    u64 metadata = gsp_get(self->warp, self->step, self->next_operand, lane % GSP_WARP_SIZE);
    unsigned dense_unit = unit / 2 * 4 + (unsigned)(metadata >> shift & 3);
    return dense_unit * unit_bits / bits + (bits < unit_bits ? column % 2 : 0);
}

static f64 accumulate(const gsp_product *product, const f64 *a, const f64 *b, f64 sum) {
    unsigned depth = product->a.columns;
    /* NOLINTBEGIN(clang-analyzer-core.*): read_matrix has filled all that the shape covers */
    if (product->a.kind == GSP_ELEMENT_F64)
        for (unsigned k = 0; k < depth; k++)
            sum = fma(a[k], b[k], sum);
    else if (product->uses_xor)
        for (unsigned k = 0; k < depth; k++)
            sum += a[k] != b[k];
    else
        for (unsigned k = 0; k < depth; k += 4)
            sum +=
                (a[k] * b[k] + a[k + 1] * b[k + 1]) + (a[k + 2] * b[k + 2] + a[k + 3] * b[k + 3]);
    /* NOLINTEND(clang-analyzer-core.*) */
    return sum;
}

static void multiply(const multiplication *self, const f64 *a, const f64 *b, f64 *sums) {
    const gsp_product *product = self->product;
    unsigned depth = product->a.columns, width = product->c.columns;
    f64 picked[GSP_LARGEST_SUM] = {0};
    for (unsigned row = 0; row < product->c.rows; row++)
        for (unsigned column = 0; column < width; column++) {
            unsigned b_row = column + (product->by_quad_pairs ? row / 8 * 8 : 0);
            const f64 *factors = b + (size_t)b_row * product->b.columns;
            f64 *sum = &sums[row * width + column];
            for (unsigned k = 0; product->is_sparse && k < depth; k++)
                picked[k] = factors[sparse_column(self, row, k)];
            *sum = accumulate(product, a + (size_t)row * depth,
                              product->is_sparse ? picked : factors, *sum);
        }
}

const gsp_step *gsp_run_matrix_product(gsp_warp *warp, const gsp_step *step) {
    const gsp_product *product = step->detail->data;
    multiplication self = {warp, step, product, product->d.register_count};
    f64 a[GSP_LARGEST_MATRIX], b[GSP_LARGEST_MATRIX / 2], sums[GSP_LARGEST_SUM] = {0};
    read_matrix(&self, &product->a, a);
    read_matrix(&self, &product->b, b);
    read_matrix(&self, &product->c, sums);
    (void)fesetround(product->rounding);
    multiply(&self, a, b, sums);
    (void)fesetround(FE_TONEAREST);
    write_result(&self, sums);
    return step + 1;
}

/* Elements of under a byte lie along rows in memory too, and so move a byte at a time. */
static bool move_fragment_lane(gsp_warp *warp, const gsp_step *step, unsigned lane, gsp_use use) {
    const gsp_fragment *fragment = step->detail->data;
    unsigned count = elements_per_register(fragment), bits = fragment->bits;
    unsigned outputs = step->detail->output_count, first = use == GSP_READ ? 0 : 2;
    u64 start = gsp_get(warp, step, outputs, lane) + step->immediate;
    u64 stride = gsp_get(warp, step, outputs + 1, lane);
    for (unsigned r = 0; r < fragment->register_count; r++) {
        u64 value = use == GSP_READ ? 0 : gsp_get(warp, step, first + r, lane);
        for (unsigned i = 0; i < count; i += GSP_MAX(8 / bits, 1)) {
            cell at = place(fragment, lane, r * count + i);
            u64 element =
                fragment->is_transposed ? at.column * stride + at.row : at.row * stride + at.column;
            char *part = (char *)&value + i * bits / 8;
            unsigned size = GSP_MAX(bits / 8, 1);
            gsp_touch touch = {step->access.space,
                               start + element * bits / 8,
                               size,
                               size,
                               use,
                               .bytes = use == GSP_WRITE ? part : NULL};
            char *host = gsp_warp_touch(warp, step, lane, touch);
            if (!host)
                return false;
            memcpy(use == GSP_READ ? part : host, use == GSP_READ ? host : part, size);
        }
        if (use == GSP_READ)
            gsp_put(warp, step, r, lane, value);
    }
    return true;
}

static const gsp_step *move_fragment(gsp_warp *warp, const gsp_step *step, gsp_use use) {
    GSP_EACH_LANE(lane, warp->active)
        if (!move_fragment_lane(warp, step, lane, use))
            return GSP_STOP;
    return step + 1;
}

const gsp_step *gsp_run_fragment_load(gsp_warp *warp, const gsp_step *step) {
    return move_fragment(warp, step, GSP_READ);
}

const gsp_step *gsp_run_fragment_store(gsp_warp *warp, const gsp_step *step) {
    return move_fragment(warp, step, GSP_WRITE);
}

typedef struct tile {
    u16 rows[8][8];
} tile;

static void spread_tile(gsp_warp *warp, const gsp_step *step, unsigned output, const tile *source,
                        bool transposes) {
    GSP_EACH_LANE(lane, warp->active) {
        unsigned row = lane / 4, column = lane % 4 * 2;
        u32 low = transposes ? source->rows[column][row] : source->rows[row][column];
        u32 high = transposes ? source->rows[column + 1][row] : source->rows[row][column + 1];
        gsp_words(warp, step, output)[lane] = low | high << 16;
    }
}

static const gsp_step *load_rows(gsp_warp *warp, const gsp_step *step, bool transposes) {
    unsigned count = step->detail->output_count;
    tile tiles[4] = {0};
    GSP_EACH_LANE(lane, warp->active & (gsp_lanes)low_bits(8 * count)) {
        const void *row =
            gsp_warp_touch(warp, step, lane, gsp_step_touch(warp, step, lane, GSP_READ));
        if (!row)
            return GSP_STOP;
        memcpy(tiles[lane / 8].rows[lane % 8], row, sizeof tiles->rows[0]);
    }
    for (unsigned i = 0; i < count; i++)
        spread_tile(warp, step, i, &tiles[i], transposes);
    return step + 1;
}

const gsp_step *gsp_run_row_load(gsp_warp *warp, const gsp_step *step) {
    return load_rows(warp, step, false);
}

const gsp_step *gsp_run_row_load_transposed(gsp_warp *warp, const gsp_step *step) {
    return load_rows(warp, step, true);
}

const gsp_step *gsp_run_transpose(gsp_warp *warp, const gsp_step *step) {
    tile source;
    memcpy(&source, gsp_words(warp, step, 1), sizeof source);
    spread_tile(warp, step, 0, &source, true);
    return step + 1;
}
