/* What the tuner and its worker say to each other. Both are one build, so structs go as bytes.
 *
 * The worker has a socket, and a file in memory that holds the arena (copies of all buffers, with
 * guards between), the answers, and the number of the image that it last turned to in the finals.
 * It gets a setup, replies once, and then replies to each request with an outcome for each of its
 * images. */
#ifndef GSP_TUNE_PROTOCOL_H
#define GSP_TUNE_PROTOCOL_H

#include "base/helper.h"
#include "base/message.h"
#include "config/shape.h"

#include <gpuspec/tune.h>

enum { GSP_MOST_SAMPLES = 32, GSP_LONGEST_COMPLAINT = 1024 };

/* Memory of the caller's that lies at `offset` in the arena. */
typedef struct gsp_region {
    uint64_t address, size, offset;
} gsp_region;

/* A buffer that the kernel may write. */
typedef struct gsp_span {
    uint64_t offset, count;
    uint64_t answer_offset; /* among the answers */
    gpuspec_type type;
    double tolerance;
    int number; /* from 1, among the caller's buffers */
    bool is_checked, has_answer;
    bool may_be_poisoned; /* nothing that is read lies in it */
} gsp_span;

typedef struct gsp_setup {
    char release[32];
    int device; /* as gsp_device_open takes it */
    uint64_t arena_size, answers_size;
    gpuspec_launch_options launch;
    bool warm_cache;
} gsp_setup;

static inline int64_t gsp_offset_of_image_number(const gsp_setup *setup) {
    return (int64_t)(setup->arena_size + setup->answers_size);
}

/* The parts of a setup. Pairs of a variable's name and bytes follow. */
enum {
    GSP_SETUP_PART,
    GSP_REGIONS_PART,
    GSP_SPANS_PART,
    GSP_CHECKER_PTX_PART,
    GSP_CHECKER_CUBIN_PART,
    GSP_SETUP_PARTS
};

typedef struct gsp_request {
    bool is_reference; /* the default config, from which answers and poison are worked out */
    int rounds;        /* of timing, over all images in turn; 0 lets the times decide */
    double best_milliseconds;
} gsp_request;

/* A request is a gsp_request and then these parts for each image. */
enum {
    GSP_SHAPE_PART,
    GSP_SYMBOL_PART,
    GSP_PTX_PART,
    GSP_CUBIN_PART,
    GSP_ARGUMENTS_PART,
    GSP_IMAGE_PARTS
};

/* In the arguments' part, before each argument's bytes, which are padded to 16. */
typedef struct gsp_argument_head {
    uint64_t size, may_hold_pointers;
} gsp_argument_head;

typedef struct gsp_outcome_of_run {
    gpuspec_verdict verdict;
    bool spoils_worker;
    int sample_count;
    double samples[GSP_MOST_SAMPLES];
    char complaint[GSP_LONGEST_COMPLAINT];
} gsp_outcome_of_run;

/* The region that holds the address or ends at it, or NULL. */
const gsp_region *gsp_find_region(const gsp_region *regions, size_t count, uint64_t address);
/* Sorts the samples. */
gpuspec_timing gsp_timing_of(double *samples, size_t count);

#endif
