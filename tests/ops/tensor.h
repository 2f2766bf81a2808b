/* Device arrays with a copy on the host, for checking operations against plain C. */
#ifndef TESTS_OPS_TENSOR_H
#define TESTS_OPS_TENSOR_H

#include "support/library.h"

#include <math.h>

typedef long double real;

/* The first three keep the elements of a row side by side. */
typedef enum layout { PACKED, UNALIGNED, PITCHED, GAPPED, BACKWARDS, FORTRAN, LAYOUTS } layout;

/* It lives until the test ends. All that lies between and around its elements is poison. */
typedef struct tensor {
    gpuspec_array array;
    int64_t count;
    char *host, *device;
    size_t bytes;
} tensor;

typedef struct shape {
    int ndim;
    int64_t extent[GPUSPEC_MOST_AXES];
} shape;

/* Each test has its own sequence, from this seed. */
void seed_random(int seed);
int random_below(int limit);
/* In [-1, 1), and exact as a float. */
double random_signed(void);
#define RANDOM_OF(array) (array)[random_below((int)(sizeof(array) / sizeof *(array)))]

/* Up to `most_axes` axes, with up to about `most_elements` in all. */
shape random_shape(int most_axes, int most_elements);
gpuspec_type random_type(void);

tensor poisoned(gpuspec_type type, shape extents, layout how);
/* Floats lie in [-1, 1), and integers anywhere in their type. A `span` makes them whole and below
 * it. */
tensor randomised(gpuspec_type type, shape extents, layout how, int span);
void upload(const tensor *it);
/* Fails the test after an error or a warning, or if any poison around the elements has changed. */
void download(tensor *it);

/* By the index in C order, on the host. */
char *address_at(const tensor *it, int64_t index);
real value_at(const tensor *it, int64_t index);
void set_value(tensor *it, int64_t index, real value);
/* The index of the element that broadcasts to this index of `whole`. */
int64_t broadcast_index(const tensor *part, const tensor *whole, int64_t index);

bool is_float(gpuspec_type type);
/* 0 for an integer type. */
real epsilon_of(gpuspec_type type);
/* NaN matches only NaN. */
void expect_at(const tensor *it, int64_t index, real expected, real tolerance);
/* For qsort on `real`, with NaN last. */
int compare_reals(const void *a, const void *b);

/* Skips the test unless a GPU has this much memory. */
void need_gibibytes(size_t count);

#endif
