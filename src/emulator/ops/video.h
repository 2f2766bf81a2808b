/* The video instructions: arithmetic on parts of words. */
#ifndef GSP_EMULATOR_OPS_VIDEO_H
#define GSP_EMULATOR_OPS_VIDEO_H

#include "emulator/program.h"

#define GSP_VIDEO_OPERATIONS "add sub absdiff min max avrg shl shr mad eq ne lt le gt ge"
typedef enum gsp_video_operation {
    GSP_VIDEO_ADD,
    GSP_VIDEO_SUB,
    GSP_VIDEO_ABSDIFF,
    GSP_VIDEO_MIN,
    GSP_VIDEO_MAX,
    GSP_VIDEO_AVRG,
    GSP_VIDEO_SHL,
    GSP_VIDEO_SHR,
    GSP_VIDEO_MAD,
    GSP_VIDEO_EQ,
    GSP_VIDEO_NE,
    GSP_VIDEO_LT,
    GSP_VIDEO_LE,
    GSP_VIDEO_GT,
    GSP_VIDEO_GE,
    GSP_VIDEO_NONE
} gsp_video_operation;

/* Bits of the 64 that b:a make, or of the result. */
typedef struct gsp_video_field {
    uint8_t position, width;
} gsp_video_field;

/* A scalar instruction has one part, and a SIMD one has one for each that its mask names. */
typedef struct gsp_video {
    gsp_video_operation operation, then; /* the second combines each result with c */
    bool is_signed[3];                   /* the result, a and b */
    bool saturates, wraps;
    bool negates_product, negates_addend, adds_one; /* these and the scale are for vmad */
    unsigned scale, part_count;
    struct gsp_video_part {
        gsp_video_field result, a, b;
    } parts[4];
} gsp_video;

gsp_handler gsp_run_video; /* d <- a, b, c; its data is a gsp_video */

#endif
