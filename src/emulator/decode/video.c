/* The video instructions, whose operands carry selectors such as .b1 and .h10. */
#include "emulator/ops/video.h"
#include "emulator/decode/decoder.h"

static gsp_video_operation take_operation(gsp_decoder *d, unsigned *lane_count) {
    char name[sizeof "absdiff"] = {0};
    size_t length = strcspn(d->opcode + 1, "24");
    memcpy(name, d->opcode + 1, GSP_MIN(length, sizeof name - 1));
    *lane_count = d->opcode[1 + length] ? (unsigned)(d->opcode[1 + length] - '0') : 1;
    int index =
        gsp_word_index(GSP_VIDEO_OPERATIONS,
                       gsp_equal(name, "set") ? gsp_take_word(d, "eq ne lt le gt ge") : name);
    return (gsp_video_operation)GSP_MAX(index, 0);
}

static gsp_video_field whole_or_part(gsp_decoder *d, size_t operand, unsigned start) {
    const char *selector = gsp_operand_at(d, operand)->selector;
    int index = gsp_word_index("b0 b1 b2 b3 h0 h1", selector);
    if (index < 0 && *selector)
        gsp_decode_fail(d, ".%s selects no byte or half", selector);
    unsigned width = index < 0 ? 32 : index < 4 ? 8 : 16;
    return (gsp_video_field){(uint8_t)(start + (index < 0 ? 0 : (unsigned)index % 4 * width)),
                             (uint8_t)width};
}

/* The digits of a selector, from the highest lane down. */
static const char *selector_digits(gsp_decoder *d, size_t operand, unsigned lane_count,
                                   const char *otherwise) {
    const char *selector = gsp_operand_at(d, operand)->selector, *digits = selector + 1;
    if (!*selector)
        return otherwise;
    if (*selector == (lane_count == 2 ? 'h' : 'b') && *digits &&
        strspn(digits, lane_count == 2 ? "0123" : "01234567") == strlen(digits) &&
        (operand == 0 || strlen(digits) == lane_count))
        return digits;
    gsp_decode_fail(d, "the selector .%s does not belong here", selector);
    return otherwise;
}

static void take_simd_parts(gsp_decoder *d, unsigned lane_count, gsp_video *video) {
    const char *mask = selector_digits(d, 0, lane_count, "3210");
    const char *a = selector_digits(d, 1, lane_count, lane_count == 2 ? "10" : "3210");
    const char *b = selector_digits(d, 2, lane_count, lane_count == 2 ? "32" : "7654");
    uint8_t width = (uint8_t)(32 / lane_count);
    for (unsigned lane = 0, digit = lane_count - 1; lane < lane_count; lane++, digit--)
        if (strchr(mask, (int)('0' + lane)))
            video->parts[video->part_count++] =
                (struct gsp_video_part){{(uint8_t)(lane * width), width},
                                        {(uint8_t)((a[digit] - '0') * width), width},
                                        {(uint8_t)((b[digit] - '0') * width), width}};
}

static void take_product_modifiers(gsp_decoder *d, gsp_video *video) {
    static const unsigned scales[] = {0, 7, 15};
    video->adds_one = gsp_take(d, "po");
    video->scale = scales[gsp_take_any(d, "shr7 shr15") + 1];
    video->negates_product = gsp_operand_at(d, 1)->negated != gsp_operand_at(d, 2)->negated;
    video->negates_addend = gsp_operand_at(d, 3)->negated;
    video->is_signed[0] = video->is_signed[1] || video->is_signed[2] || video->negates_product ||
                          video->negates_addend;
}

static gsp_ptx_operand bare_operand(gsp_decoder *d, size_t index) {
    gsp_ptx_operand operand = *gsp_operand_at(d, index);
    operand.selector = "";
    operand.negated = false;
    return operand;
}

void gsp_decode_video(gsp_decoder *d) {
    static const gsp_video_operation sequels[] = {GSP_VIDEO_NONE, GSP_VIDEO_ADD, GSP_VIDEO_MIN,
                                                  GSP_VIDEO_MAX};
    const gsp_ptx_type *word = gsp_type_named("b32");
    unsigned lane_count;
    gsp_video video = {.operation = take_operation(d, &lane_count),
                       .then = sequels[gsp_take_any(d, "add min max") + 1],
                       .saturates = gsp_take(d, "sat"),
                       .wraps = gsp_take_any(d, "clamp wrap") == 1};
    for (size_t i = video.operation >= GSP_VIDEO_EQ; i < GSP_COUNT(video.is_signed); i++)
        video.is_signed[i] = gsp_take_one(d, "u32 s32");
    gsp_expect_operands(d, lane_count > 1 ? 4 : 3, 4);
    if (video.operation == GSP_VIDEO_MAD)
        take_product_modifiers(d, &video);
    if (lane_count > 1)
        take_simd_parts(d, lane_count, &video);
    else
        video.parts[video.part_count++] = (struct gsp_video_part){
            whole_or_part(d, 0, 0), whole_or_part(d, 1, 0), whole_or_part(d, 2, 32)};
    gsp_value operands[4] = {gsp_value_new(d, GSP_WORD)};
    for (size_t i = 1; i < GSP_COUNT(operands); i++) {
        gsp_ptx_operand input = bare_operand(d, i < d->statement->operand_count ? i : 1);
        operands[i] = gsp_operand_read(d, &input, word);
    }
    const void *data = gsp_decode_keep(d, &video, sizeof video);
    gsp_node_add(d, gsp_run_video, 1, GSP_COUNT(operands), operands)->data = data;
    gsp_ptx_operand target = bare_operand(d, 0);
    gsp_operand_write(d, &target, word, operands[0]);
}
