#include "emulator/ops/video.h"

#include "emulator/ops/bits.h"
#include "emulator/run/machine.h"

static s128 operate(gsp_video_operation operation, s64 a, s64 b, bool wraps) {
    s64 shift = wraps ? b & 31 : clamp(b, 0, 32);
    switch (operation) {
    case GSP_VIDEO_ADD: return a + b;
    case GSP_VIDEO_SUB: return a - b;
    case GSP_VIDEO_ABSDIFF: return a < b ? b - a : a - b;
    case GSP_VIDEO_MIN: return GSP_MIN(a, b);
    case GSP_VIDEO_MAX: return GSP_MAX(a, b);
    case GSP_VIDEO_AVRG: return (a + b + (a + b >= 0)) >> 1;
    case GSP_VIDEO_SHL: return extend((u64)a << shift, 34, true);
    case GSP_VIDEO_SHR: return a >> shift;
    case GSP_VIDEO_MAD: return (s128)a * b;
    case GSP_VIDEO_EQ: return a == b;
    case GSP_VIDEO_NE: return a != b;
    case GSP_VIDEO_LT: return a < b;
    case GSP_VIDEO_LE: return a <= b;
    case GSP_VIDEO_GT: return a > b;
    default: return a >= b;
    }
}

static s128 saturate(s128 value, u32 width, bool is_signed) {
    s128 highest = low_bits(width - is_signed), lowest = is_signed ? -highest - 1 : 0;
    return GSP_MIN(GSP_MAX(value, lowest), highest);
}

static s128 finish_product(const gsp_video *video, s128 product, u32 c) {
    s128 addend = extend(c, 32, video->is_signed[0]);
    product = video->negates_product ? -product : product;
    return (product + (video->negates_addend ? -addend : addend) + video->adds_one) >> video->scale;
}

static u32 compute(const gsp_video *video, u64 inputs, u32 c) {
    u32 result = c;
    for (const struct gsp_video_part *part = video->parts; part < video->parts + video->part_count;
         part++) {
        s64 a = extend(inputs >> part->a.position, part->a.width, video->is_signed[1]);
        s64 b = extend(inputs >> part->b.position, part->b.width, video->is_signed[2]);
        s128 value = operate(video->operation, a, b, video->wraps);
        if (video->operation == GSP_VIDEO_MAD)
            value = finish_product(video, value, c);
        if (video->saturates)
            value = saturate(value, part->result.width, video->is_signed[0]);
        if (video->then == GSP_VIDEO_NONE)
            result =
                (u32)insert_field((u64)value, result, part->result.position, part->result.width);
        else
            result = (u32)operate(video->then, (s64)value, extend(result, 32, video->is_signed[0]),
                                  false);
    }
    return result;
}

const gsp_step *gsp_run_video(gsp_warp *warp, const gsp_step *step) {
    GSP_EACH_LANE(lane, warp->active) {
        u64 inputs = (u64)gsp_words(warp, step, 2)[lane] << 32 | gsp_words(warp, step, 1)[lane];
        gsp_words(warp, step, 0)[lane] =
            compute(step->detail->data, inputs, gsp_words(warp, step, 3)[lane]);
    }
    return step + 1;
}
