/* The quick way to load and store, built once for each kind of processor. Eight lanes at a time are
 * checked and copied together if their addresses are adjacent or equal. All lanes must fall within
 * the variable or allocation of the first; anything else goes to run/transfer.c. */
#ifndef GSP_EMULATOR_OPS_MOVES_H
#define GSP_EMULATOR_OPS_MOVES_H

#include "emulator/ops/lanewise.h"
#include "emulator/run/access.h"
#include "emulator/run/handlers.h"

enum { OCTET = 8 };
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

/* Whether the addresses of eight lanes go up by `stride` each. */
TARGET GSP_INLINE bool octet_has_stride(const void *addresses, move_form form, size_t first,
                                        u32 stride) {
    u64 start = address_at(addresses, form, first);
    if (!form.is_wide) {
        const words *given = (const words *)((const u32 *)addresses + first);
        words expected = (words){0, 1, 2, 3, 4, 5, 6, 7} * stride + (u32)start;
        return IS_ZERO((wides)(*given ^ expected));
    }
    const wides *given = (const wides *)((const u64 *)addresses + first);
    return IS_ZERO(((given[0] - (wides){0, 1, 2, 3} * stride) ^ start) |
                   ((given[1] - (wides){4, 5, 6, 7} * stride) ^ start));
}

TARGET GSP_INLINE void move_lane(move_form form, char *const values[4], size_t lane, char *host) {
    for (size_t i = 0; i < form.count; i++) {
        size_t width = form.size == 8 ? 8 : 4;
        u64 element = 0;
        if (form.use == GSP_WRITE) {
            memcpy(host + i * form.size, values[i] + lane * width, form.size);
        } else {
            memcpy(&element, host + i * form.size, form.size);
            memcpy(values[i] + lane * width, &element, width);
        }
    }
}

/* Registers are read as vectors, which is slow just after they were written in smaller pieces. */
TARGET GSP_INLINE void move_octet(move_form form, char *const values[4], size_t first, char *host,
                                  size_t stride) {
    typedef words loose_words __attribute__((aligned(1)));
    if (form.size >= 4 && form.count == 1 && stride) {
        words *lanes = (words *)(values[0] + first * form.size);
        for (size_t i = 0; i < form.size / 4; i++) {
            if (form.use == GSP_WRITE)
                ((loose_words *)host)[i] = lanes[i];
            else
                lanes[i] = ((loose_words *)host)[i];
        }
    } else if (form.size == 4 && form.use == GSP_READ) {
        for (size_t i = 0, n = stride / 4; i < form.count; i++) {
            const u32 *at = (const u32 *)host + i;
            *(words *)(values[i] + first * 4) = (words){at[0],     at[n],     at[2 * n], at[3 * n],
                                                        at[4 * n], at[5 * n], at[6 * n], at[7 * n]};
        }
    } else {
        INDEPENDENT_LANES for (size_t i = 0; i < OCTET; i++)
            move_lane(form, values, first + i, host + i * stride);
    }
}

TARGET GSP_INLINE gsp_view find_view(gsp_warp *warp, const gsp_step *step, move_form form,
                                     u64 address) {
    gsp_ptx_space space = step->access.space;
    if (form.is_wide) {
        const gsp_site *site = &warp->worker->sites[step->access.site];
        if (address - site->start >= site->size) {
            space = space == GSP_PTX_GENERIC ? gsp_space_of(address) : space;
            if (space == GSP_PTX_GLOBAL)
                gsp_warp_aim_site(warp, step, address, form.use);
        } else {
            space = GSP_PTX_GLOBAL;
        }
        if (space == GSP_PTX_GLOBAL)
            return (gsp_view){site->start, site->size, (char *)site->start, 0};
    }
    if (form.use == GSP_WRITE && gsp_space_is_read_only(space))
        return (gsp_view){0};
    gsp_view view = gsp_warp_view(warp, space, (u32)address);
    view.start += form.is_wide ? gsp_window(space) : 0;
    return view;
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

TARGET GSP_INLINE const gsp_step *move(gsp_warp *warp, const gsp_step *step, move_form form) {
    const u32 bytes = form.size * form.count;
    const void *addresses = gsp_operand(warp, step, form.use == GSP_WRITE ? 0 : form.count);
    char *values[4];
    for (unsigned i = 0; i < form.count; i++)
        values[i] = gsp_operand(warp, step, i + (form.use == GSP_WRITE));
    gsp_lanes left = warp->active;
    u64 first_address = address_at(addresses, form, gsp_first_lane(left)) + step->immediate;
    gsp_view view = find_view(warp, step, form, first_address);
    u64 to_offset = step->immediate - view.start;
    if (view.size < bytes || view.start % bytes)
        return move_slowly(warp, step, form.use, left);
    for (size_t first = 0; first < GSP_WARP_SIZE && !view.lane_stride; first += OCTET) {
        u64 offset = address_at(addresses, form, first) + to_offset;
        if ((left >> first & 0xff) != 0xff || offset % bytes || offset > view.size - bytes)
            continue;
        if (octet_has_stride(addresses, form, first, bytes) && offset + OCTET * bytes <= view.size)
            move_octet(form, values, first, view.host + offset, bytes);
        else if (form.use == GSP_READ && octet_has_stride(addresses, form, first, 0))
            move_octet(form, values, first, view.host + offset, 0);
        else
            continue;
        left &= ~(0xffU << first);
    }
    for (; left; left &= left - 1) {
        size_t lane = gsp_first_lane(left);
        u64 offset = address_at(addresses, form, lane) + to_offset;
        if (offset % bytes || offset > view.size - bytes)
            return move_slowly(warp, step, form.use, left);
        move_lane(form, values, lane, view.host + lane * view.lane_stride + offset);
    }
    return step + 1;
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
    TARGET static const gsp_step *move_##use##_##wide##_##size##x##count(gsp_warp *warp,           \
                                                                         const gsp_step *step) {   \
        return move(warp, step, (move_form){GSP_##use, wide, size, count});                        \
    }
#define LIST_MOVE(use, wide, size, count)                                                          \
    [wide][(size) / 2 - (size) / 8][(count) / 2] = move_##use##_##wide##_##size##x##count,

MOVES(DEFINE_MOVE, READ)
MOVES(DEFINE_MOVE, WRITE)
static const gsp_moves moves = {{MOVES(LIST_MOVE, READ)}, {MOVES(LIST_MOVE, WRITE)}};

#endif
