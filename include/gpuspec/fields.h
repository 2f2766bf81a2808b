/* Field tables: how the library reads a config struct.
 *
 *     struct fir { int ntaps; float taps[64]; bool clamp; };
 *     static const gpuspec_field fir_fields[] = {
 *         GPUSPEC_ARRAY(struct fir, taps, ntaps), GPUSPEC_FIELD(struct fir, clamp), GPUSPEC_END};
 *
 * Only listed members, and only the counted part of an array, choose a variant; padding never does.
 * A table, and all that it points to, must outlive the programs that use it. */
#ifndef GPUSPEC_FIELDS_H
#define GPUSPEC_FIELDS_H

#include <gpuspec/types.h>

/* A list of these ends with {NULL, 0}. */
typedef struct gpuspec_enumerator {
    const char *name;
    int64_t value;
} gpuspec_enumerator;

typedef struct gpuspec_member_ {
    size_t offset;
    size_t size; /* of one element */
    gpuspec_type type;
    const char *name;
} gpuspec_member_;

typedef enum gpuspec_layout_ {
    GPUSPEC_SINGLE_,
    GPUSPEC_FIXED_,
    GPUSPEC_ADDRESSED_,
    GPUSPEC_COUNTED_,
    GPUSPEC_POINTED_,
    GPUSPEC_SHAPED_
} gpuspec_layout_;

/* Fill it with the macros below. */
typedef struct gpuspec_field {
    const char *name;
    gpuspec_layout_ layout;
    gpuspec_member_ data, count, shape;
    size_t capacity, columns;
    const gpuspec_enumerator *names;
    const struct gpuspec_field *fields;
} gpuspec_field;

/* A number, bool, `const char *` (NULL leaves it out) or `char[N]`. */
#define GPUSPEC_FIELD(T, member) GPUSPEC_ONE_(T, member, NULL, NULL)
/* An integer that templates see as one of `names`. */
#define GPUSPEC_ENUM(T, member, names) GPUSPEC_ONE_(T, member, names, NULL)
/* A struct, described by a table of its own. */
#define GPUSPEC_NESTED(T, member, fields) GPUSPEC_ONE_(T, member, NULL, fields)

/* The first `count` elements of an array; `count` names an integer member. */
#define GPUSPEC_ARRAY(T, member, count) GPUSPEC_MANY_(T, member, count, NULL, NULL)
#define GPUSPEC_ENUM_ARRAY(T, member, count, names) GPUSPEC_MANY_(T, member, count, names, NULL)
#define GPUSPEC_NESTED_ARRAY(T, member, count, fields) GPUSPEC_MANY_(T, member, count, NULL, fields)

/* A whole array, and a whole array of arrays. */
#define GPUSPEC_FIXED_ARRAY(T, member)                                                             \
    {                                                                                              \
#member, GPUSPEC_FIXED_, GPUSPEC_AT_(T, member, [0]), GPUSPEC_NONE_, GPUSPEC_NONE_,        \
            GPUSPEC_LENGTH_(T, member), 0, NULL, NULL                                              \
    }
/* NOLINTBEGIN(bugprone-macro-parentheses): `member` is a member */
#define GPUSPEC_MATRIX(T, member)                                                                  \
    {                                                                                              \
#member, GPUSPEC_FIXED_, GPUSPEC_AT_(T, member, [0][0]), GPUSPEC_NONE_, GPUSPEC_NONE_,     \
            GPUSPEC_LENGTH_(T, member), GPUSPEC_LENGTH_(T, member[0]), NULL, NULL                  \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

/* A pointer to `count` elements. */
#define GPUSPEC_POINTER(T, member, count)                                                          \
    {                                                                                              \
#member, GPUSPEC_POINTED_, GPUSPEC_AT_(T, member, [0]), GPUSPEC_AT_(T, count, ),           \
            GPUSPEC_NONE_, 0, 0, NULL, NULL                                                        \
    }
/* A pointer to elements in row-major order, whose extents are the first `ndim` of array `shape`. */
#define GPUSPEC_SHAPED(T, member, shape, ndim)                                                     \
    {                                                                                              \
#member, GPUSPEC_SHAPED_, GPUSPEC_AT_(T, member, [0]), GPUSPEC_AT_(T, ndim, ),             \
            GPUSPEC_AT_(T, shape, [0]), GPUSPEC_LENGTH_(T, shape), 0, NULL, NULL                   \
    }

/* A pointer to device memory. It is there for GPUSPEC_STRUCT_SOURCE, and no part of a config. */
#define GPUSPEC_DEVICE_POINTER(T, member)                                                          \
    {                                                                                              \
#member, GPUSPEC_ADDRESSED_, GPUSPEC_AT_(T, member, [0]), GPUSPEC_NONE_, GPUSPEC_NONE_, 0, \
            0, NULL, NULL                                                                          \
    }

#define GPUSPEC_END                                                                                \
    { NULL, GPUSPEC_SINGLE_, GPUSPEC_NONE_, GPUSPEC_NONE_, GPUSPEC_NONE_, 0, 0, NULL, NULL }

/* The definition of struct T in CUDA C, under `name`, with checks of its size and offsets: for a
 * program's headers or a generator's text. Members that the table lacks become unnamed bytes, and
 * named values become constants. Release it with free(). */
#define GPUSPEC_STRUCT_SOURCE(T, name, fields, err)                                                \
    gpuspec_struct_source(name, fields, sizeof(T), __alignof__(T), err)
GPUSPEC_API char *gpuspec_struct_source(const char *name, const gpuspec_field *fields, size_t size,
                                        size_t alignment, gpuspec_error **err);

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types, members and subscripts */
#define GPUSPEC_NONE_                                                                              \
    { 0, 0, GPUSPEC_VOID, NULL }
#define GPUSPEC_AT_(T, member, index)                                                              \
    {                                                                                              \
        offsetof(T, member), sizeof(((T *)0)->member index),                                       \
            GPUSPEC_MEMBER_TYPE_(((T *)0)->member index), #member                                  \
    }
#define GPUSPEC_NO_ARRAY_ "this member is no array: a pointer takes GPUSPEC_POINTER"
#ifdef __cplusplus
template <class T> struct gpuspec_length_ {
    static_assert(!std::is_pointer<T>::value, GPUSPEC_NO_ARRAY_);
    static const size_t value = sizeof(T) / sizeof(std::declval<T>()[0]);
};
#define GPUSPEC_LENGTH_(T, member) gpuspec_length_<gpuspec_bare_<decltype(((T *)0)->member)>>::value
#else
#define GPUSPEC_LENGTH_(T, member) GPUSPEC_LENGTH_OF_(((T *)0)->member)
#define GPUSPEC_LENGTH_OF_(array)                                                                  \
    sizeof(struct {                                                                                \
        _Static_assert(!__builtin_types_compatible_p(__typeof__(array), __typeof__(&array[0])),    \
                       GPUSPEC_NO_ARRAY_);                                                         \
        char elements[sizeof(array) / sizeof(array[0])];                                           \
    })
#endif
/* NOLINTEND(bugprone-macro-parentheses) */
#define GPUSPEC_ONE_(T, member, names, fields)                                                     \
    {                                                                                              \
#member, GPUSPEC_SINGLE_, GPUSPEC_AT_(T, member, ), GPUSPEC_NONE_, GPUSPEC_NONE_, 0, 0,    \
            names, fields                                                                          \
    }
#define GPUSPEC_MANY_(T, member, count, names, fields)                                             \
    {                                                                                              \
#member, GPUSPEC_COUNTED_, GPUSPEC_AT_(T, member, [0]), GPUSPEC_AT_(T, count, ),           \
            GPUSPEC_NONE_, GPUSPEC_LENGTH_(T, member), 0, names, fields                            \
    }

#endif
