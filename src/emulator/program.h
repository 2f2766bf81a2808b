/* A kernel in the form that the emulator runs: steps, each of which does one simple thing for the
 * 32 lanes of a warp. decode/ makes a program from PTX, and run/ executes it. */
#ifndef GSP_EMULATOR_PROGRAM_H
#define GSP_EMULATOR_PROGRAM_H

#include "ptx/body.h"

enum { GSP_WARP_SIZE = 32 };

/* One bit for each lane. */
typedef uint32_t gsp_lanes;
#define GSP_ALL_LANES UINT32_MAX

/* How a value is stored. A type of under 32 bits has a word a lane, and leaves the rest unread. */
typedef enum gsp_width {
    GSP_MASK, /* a predicate: one gsp_lanes */
    GSP_WORD, /* 32 bits a lane */
    GSP_WIDE, /* 64 bits a lane */
    GSP_WIDTHS
} gsp_width;

static inline unsigned gsp_width_bytes(gsp_width width) {
    return width == GSP_MASK ? (unsigned)sizeof(gsp_lanes) : 4 * GSP_WARP_SIZE * width;
}

/* Where a value is stored, by what it depends on. Each of the first three is filled by a prologue,
 * so what is the same in every warp, or in every block, is not computed again and again. */
typedef enum gsp_bank {
    GSP_LAUNCH_BANK, /* constants and parameters */
    GSP_THREAD_BANK, /* those and the thread's index */
    GSP_BLOCK_BANK,  /* those and the block's index */
    GSP_FRAME_BANK,  /* anything else: the registers of one call */
    GSP_BANKS
} gsp_bank;

/* An offset in bytes, plus its bank. */
typedef uint32_t gsp_location;

typedef struct gsp_warp gsp_warp;
typedef struct gsp_step gsp_step;

/* Returns the step to run next, or GSP_STOP to go back to the scheduler. */
typedef const gsp_step *gsp_handler(gsp_warp *warp, const gsp_step *step);
#define GSP_STOP ((const gsp_step *)UINTPTR_MAX)

/* The parts of a step that most handlers never read. */
typedef struct gsp_step_detail {
    const gsp_ptx_statement *statement;
    gsp_handler *inner; /* for a handler that wraps another */
    const void *data;
    const gsp_location *operands; /* all of them */
    const uint8_t *widths;
    uint8_t output_count, operand_count;
} gsp_step_detail;

typedef struct gsp_access {
    uint32_t site;       /* numbers the program's accesses */
    uint8_t space;       /* a gsp_ptx_space */
    uint8_t size, count; /* of elements */
    uint8_t ordering;    /* a gsp_ordering */
} gsp_access;

typedef enum gsp_ordering { GSP_WEAK, GSP_RELAXED, GSP_RELEASING } gsp_ordering;

enum { GSP_INLINE_OPERANDS = 6, GSP_MOST_OPERANDS = 40 };

struct gsp_step {
    gsp_handler *run;
    gsp_location operands[GSP_INLINE_OPERANDS]; /* outputs, then inputs */
    uint64_t immediate;
    union {
        const gsp_step *target;
        gsp_access access;
        gsp_lanes ignored; /* all of them, if no lane that sits out has a use for the output */
    };
    const gsp_step_detail *detail;
};

/* A result or argument of a call, in the local memory of its frame. */
typedef struct gsp_slot {
    uint32_t offset, size;
} gsp_slot;

typedef struct gsp_signature {
    const gsp_slot *slots; /* results, then arguments */
    size_t result_count, count;
} gsp_signature;

typedef struct gsp_service gsp_service;

typedef struct gsp_routine {
    const gsp_ptx_function *function;
    const gsp_service *service; /* in place of steps, for printf and its like */
    const gsp_step *steps;
    gsp_signature signature;
    uint64_t address; /* what a pointer to it holds */
    uint32_t number;  /* within its program */
    uint32_t register_bytes, local_bytes, local_alignment;
} gsp_routine;

/* Each shared or constant variable has a segment of its space to itself, so that an index past
 * its end lands in no other. Segment 0 is empty. */
typedef struct gsp_segment {
    const char *name;
    uintptr_t storage; /* a host address, or an offset in a block's shared memory */
    uint32_t size;
} gsp_segment;

enum { GSP_SEGMENT_BITS = 18, GSP_MOST_SEGMENTS = 1 << 13 };
/* These two shared segments come first, and are sized at the launch. The reserved one is the
 * driver's, which cooperative groups borrow. */
enum { GSP_DYNAMIC_SEGMENT = 1, GSP_RESERVED_SEGMENT };

/* Generic addresses that no host pointer has: 4 GiB for each space but the global one. */
static inline uint64_t gsp_window(gsp_ptx_space space) {
    return UINT64_C(0x7f00) << 48 | (uint64_t)space << 32;
}

/* The bytes between the addresses that stand for functions. */
enum { GSP_FUNCTION_SPACING = 16 };

typedef struct gsp_emu_program {
    const gsp_routine *kernel;
    const gsp_routine **routines; /* all that it can reach, in the order of their addresses */
    uint32_t routine_count, access_count;
    bool has_barriers, uses_stack, uses_heap, uses_reserved_shared;
    const gsp_step *prologues[GSP_FRAME_BANK];
    uint32_t bank_bytes[GSP_FRAME_BANK];
    uint32_t parameter_bytes;
    const gsp_segment *shared, *constants;
    size_t shared_count, constant_count;
    uint32_t shared_bytes;          /* of static variables; dynamic shared memory follows them */
    uint32_t declared_shared_bytes; /* the same, packed as on a GPU */
} gsp_emu_program;

#endif
