/* The quick way to load and store, built once for each kind of processor. Eight lanes at a time are
 * checked and copied together if their addresses are adjacent or equal. All lanes must fall within
 * the variable or allocation of the first; anything else goes to run/transfer.c. */
#ifndef GSP_EMULATOR_OPS_MOVES_H
#define GSP_EMULATOR_OPS_MOVES_H

#include "emulator/ops/lanewise.h"
#include "emulator/run/access.h"
#include "emulator/run/handlers.h"

enum { OCTET = 8, OCTETS = GSP_WARP_SIZE / OCTET, PREFETCH_DISTANCE = 1024 };
#define UNROLLED _Pragma("GCC unroll 4")

typedef u32 words __attribute__((vector_size(32)));
typedef u64 wides __attribute__((vector_size(32)));

/* The constants of one handler. */
typedef struct move_form {
    gsp_use use;
    bool is_wide;         /* its addresses */
    unsigned size, count; /* of elements */
} move_form;

TARGET GSP_INLINE u64 address_at(const void *addresses, move_form form, size_t lane) {
    return form.is_wide ? ((const u64 *)addresses)[lane] : ((const u32 *)addresses)[lane];
}

/* Whether, in each of `count` octets from lane `first` on, the addresses go up by `stride`. */
TARGET GSP_INLINE bool has_stride(const void *addresses, move_form form, size_t first, size_t count,
                                  u32 stride) {
    wides strays = {0};
    UNROLLED for (size_t lane = first; lane < first + count * OCTET; lane += OCTET) {
        u64 start = address_at(addresses, form, lane);
        const wides *wide = (const wides *)addresses + lane / 4;
        const words *narrow = (const words *)addresses + lane / OCTET;
        if (form.is_wide)
            strays |= ((wide[0] - (wides){0, 1, 2, 3} * stride) ^ start) |
                      ((wide[1] - (wides){4, 5, 6, 7} * stride) ^ start);
        else
            strays |= (wides)((*narrow - (words){0, 1, 2, 3, 4, 5, 6, 7} * stride) ^ (u32)start);
    }
    return IS_ZERO(strays);
}

/* One step's operands. */
typedef struct mover {
    move_form form;
    const void *addresses;
    char *values[4];
} mover;

TARGET GSP_INLINE mover find_operands(const gsp_warp *warp, const gsp_step *step, move_form form) {
    mover self = {form, gsp_operand(warp, step, form.use == GSP_WRITE ? 0 : form.count), {NULL}};
    UNROLLED for (unsigned i = 0; i < form.count; i++) self.values[i] =
        gsp_operand(warp, step, i + (form.use == GSP_WRITE));
    return self;
}

TARGET GSP_INLINE void move_lane(mover self, size_t lane, char *host) {
    size_t size = self.form.size, width = size == 8 ? 8 : 4;
    UNROLLED for (size_t i = 0; i < self.form.count; i++) {
        u64 element = 0;
        if (self.form.use == GSP_WRITE) {
            memcpy(host + i * size, self.values[i] + lane * width, size);
        } else {
            memcpy(&element, host + i * size, size);
            memcpy(self.values[i] + lane * width, &element, width);
        }
    }
}

TARGET GSP_INLINE u32 read_word(const char *host, size_t size) {
    return size == 4 ? *(const u32 *)host : size == 2 ? *(const u16 *)host : *(const u8 *)host;
}

/* Registers are read as vectors, which is slow just after they were written in smaller pieces. */
TARGET GSP_INLINE void move_octet(mover self, size_t first, char *host, size_t stride) {
    typedef words loose_words __attribute__((aligned(1)));
    size_t size = self.form.size;
    if (size >= 4 && self.form.count == 1 && stride == size) {
        words *lanes = (words *)(self.values[0] + first * size);
        UNROLLED for (size_t i = 0; i < size / 4; i++) {
            if (self.form.use == GSP_WRITE)
                ((loose_words *)host)[i] = lanes[i];
            else
                lanes[i] = ((loose_words *)host)[i];
        }
    } else if (self.form.use == GSP_WRITE) {
        for (size_t i = 0; i < OCTET; i++)
            move_lane(self, first + i, host + i * stride);
    } else {
        UNROLLED for (size_t i = 0; i < self.form.count; i++, host += size) {
#define WORD(lane) read_word(host + (lane)*stride, size)
#define WIDE(lane) *(const u64 *)(host + (lane)*stride)
            if (size < 8) {
                ((words *)self.values[i])[first / OCTET] =
                    (words){WORD(0), WORD(1), WORD(2), WORD(3), WORD(4), WORD(5), WORD(6), WORD(7)};
            } else {
                ((wides *)self.values[i])[first / 4] = (wides){WIDE(0), WIDE(1), WIDE(2), WIDE(3)};
                ((wides *)self.values[i])[first / 4 + 1] =
                    (wides){WIDE(4), WIDE(5), WIDE(6), WIDE(7)};
            }
        }
    }
}

/* A load's address may be its output too, so only the lanes not yet done go the slow way. */
__attribute__((noinline)) static const gsp_step *move_slowly(gsp_warp *warp, const gsp_step *step,
                                                             gsp_use use, gsp_lanes lanes) {
    gsp_lanes active = warp->active;
    warp->active = lanes;
    const gsp_step *next = (use == GSP_WRITE ? gsp_run_store : gsp_run_load)(warp, step);
    warp->active = active;
    return next;
}

/* Offsets under `size` are at `host`, plus `lane_stride` for each lane. */
typedef struct view {
    u64 to_offset; /* from an address operand */
    u64 size;
    char *host;
    size_t lane_stride;
} view;

TARGET GSP_INLINE view site_view(const gsp_warp *warp, const gsp_step *step) {
    const gsp_site *site = &warp->sites[step->access.site];
    return (view){step->immediate - site->start, site->size,
                  (char *)(site->host + ((uintptr_t)warp->shared & site->shared_mask)), 0};
}

TARGET GSP_INLINE view find_view(const gsp_warp *warp, const gsp_step *step, move_form form,
                                 u64 operand) {
    view found = site_view(warp, step);
    u64 address = operand + step->immediate, bytes = (u64)form.size * form.count;
    if (operand + found.to_offset < found.size)
        return found;
    if (step->access.space == GSP_PTX_LOCAL ||
        (step->access.space == GSP_PTX_GENERIC && gsp_space_of(address) == GSP_PTX_LOCAL))
        return (view){step->immediate - (form.is_wide ? gsp_window(GSP_PTX_LOCAL) : 0),
                      warp->frame->local_end / bytes * bytes, warp->local, warp->local_stride};
    gsp_warp_aim_site(warp, step, address, form.use);
    return site_view(warp, step);
}

TARGET GSP_INLINE const gsp_step *move_in_parts(gsp_warp *warp, const gsp_step *step,
                                                move_form form) {
    const u32 bytes = form.size * form.count;
    mover self = find_operands(warp, step, form);
    gsp_lanes left = warp->active;
    view seen = find_view(warp, step, form, address_at(self.addresses, form, gsp_first_lane(left)));
    for (size_t first = 0; first < GSP_WARP_SIZE; first += OCTET) {
        u64 offset = address_at(self.addresses, form, first) + seen.to_offset;
        if ((left >> first & 0xff) != 0xff || offset % bytes || offset >= seen.size)
            continue;
        if (!seen.lane_stride && has_stride(self.addresses, form, first, 1, bytes) &&
            offset + (u64)OCTET * bytes <= seen.size)
            move_octet(self, first, seen.host + offset, bytes);
        else if (has_stride(self.addresses, form, first, 1, 0))
            move_octet(self, first, seen.host + first * seen.lane_stride + offset,
                       seen.lane_stride);
        else
            continue;
        left &= ~(0xffU << first);
    }
    for (; left; left &= left - 1) {
        size_t lane = gsp_first_lane(left);
        u64 offset = address_at(self.addresses, form, lane) + seen.to_offset;
        if (offset % bytes || offset >= seen.size)
            return move_slowly(warp, step, form.use, left);
        move_lane(self, lane, seen.host + lane * seen.lane_stride + offset);
    }
    return step + 1;
}

/* Does it all, if every octet has that stride and lies in the site. */
TARGET GSP_INLINE bool move_regularly(const gsp_warp *warp, const gsp_step *step, mover self,
                                      u32 stride) {
    view seen = site_view(warp, step);
    u64 offsets[OCTETS], highest = 0, all_bits = 0;
    UNROLLED for (size_t i = 0; i < OCTETS; i++) {
        offsets[i] = address_at(self.addresses, self.form, i * OCTET) + seen.to_offset;
        highest = GSP_MAX(highest, offsets[i]);
        all_bits |= offsets[i];
    }
    if (highest >= seen.size || highest + (OCTET - 1ULL) * stride >= seen.size ||
        all_bits % ((u64)self.form.size * self.form.count) ||
        !has_stride(self.addresses, self.form, 0, OCTETS, stride))
        return false;
    /* Some later warp wants what follows, in an order that the processor cannot foresee. */
    for (size_t line = 0; self.form.is_wide && line < (size_t)GSP_WARP_SIZE * stride;
         line += GSP_CACHE_LINE)
        __builtin_prefetch(seen.host + offsets[0] + PREFETCH_DISTANCE + line);
    UNROLLED for (size_t i = 0; i < OCTETS; i++)
        move_octet(self, i * OCTET, seen.host + offsets[i], stride);
    return true;
}

TARGET GSP_INLINE bool move_whole(const gsp_warp *warp, const gsp_step *step, move_form form) {
    mover self = find_operands(warp, step, form);
    if (warp->active != GSP_ALL_LANES)
        return false;
    if (form.use == GSP_READ &&
        address_at(self.addresses, form, 0) == address_at(self.addresses, form, 1))
        return move_regularly(warp, step, self, 0);
    return move_regularly(warp, step, self, form.size * form.count);
}

/* clang-format off */
#define MOVE_COUNTS(X, use, wide, size)                                                            \
    X(use, wide, size, 1) X(use, wide, size, 2) X(use, wide, size, 4)
#define MOVE_SIZES(X, use, wide)                                                                   \
    MOVE_COUNTS(X, use, wide, 1) MOVE_COUNTS(X, use, wide, 2)                                      \
    MOVE_COUNTS(X, use, wide, 4) MOVE_COUNTS(X, use, wide, 8)
#define MOVES(X, use) MOVE_SIZES(X, use, 0) MOVE_SIZES(X, use, 1)
/* clang-format on */

#define DEFINE_MOVE(use, wide, size, count)                                                        \
    __attribute__((noinline))                                                                      \
    TARGET static const gsp_step *parts_##use##_##wide##_##size##x##count(gsp_warp *warp,          \
                                                                          const gsp_step *step) {  \
        return move_in_parts(warp, step, (move_form){GSP_##use, wide, size, count});               \
    }                                                                                              \
    TARGET static const gsp_step *move_##use##_##wide##_##size##x##count(gsp_warp *warp,           \
                                                                         const gsp_step *step) {   \
        return move_whole(warp, step, (move_form){GSP_##use, wide, size, count})                   \
                   ? step + 1                                                                      \
                   : parts_##use##_##wide##_##size##x##count(warp, step);                          \
    }
#define LIST_MOVE(use, wide, size, count)                                                          \
    [wide][(size) / 2 - (size) / 8][(count) / 2] = move_##use##_##wide##_##size##x##count,

MOVES(DEFINE_MOVE, READ)
MOVES(DEFINE_MOVE, WRITE)
static const gsp_moves moves = {{MOVES(LIST_MOVE, READ)}, {MOVES(LIST_MOVE, WRITE)}};

#endif
