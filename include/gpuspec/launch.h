/* Checked launches.
 *
 *     GPUSPEC_LAUNCH(kernel, GPUSPEC_OVER(width, height), &err, out, in, width, height);
 *
 * A launch runs no Lua, allocates nothing and can be captured in a CUDA graph. */
#ifndef GPUSPEC_LAUNCH_H
#define GPUSPEC_LAUNCH_H

#include <gpuspec/kernel.h>

/* The same type as cudaStream_t and CUstream. NULL is the default stream. */
typedef struct CUstream_st *gpuspec_stream;

/* Give `size` or `grid`. What is zero comes from the kernel's own launch shape. */
typedef struct gpuspec_launch_options {
    size_t struct_size;
    gpuspec_size size; /* the grid is size over tile, rounded up */
    gpuspec_stream stream;
    int64_t grid[3];
    int64_t block[3]; /* a kernel with a tile of its own also needs `tile` or `grid` */
    int64_t tile[3];
    int64_t cluster[3];
    size_t shared_bytes; /* dynamic */
    bool cooperative;
} gpuspec_launch_options;

#define GPUSPEC_LAUNCH_OPTIONS(...) GPUSPEC_OPTIONS_(gpuspec_launch_options, __VA_ARGS__)
/* One to three extents, for the `size` member. */
#define GPUSPEC_SIZE(...)                                                                          \
    {                                                                                              \
        GPUSPEC_NINTH_(__VA_ARGS__, 8, 7, 6, 5, 4, 3, 2, 1, 0), {                                  \
            GPUSPEC_EXTENTS_(__VA_ARGS__, 1, 1, 1)                                                 \
        }                                                                                          \
    }
/* Launch options with only a size, or a stream and a size. */
#define GPUSPEC_OVER(...) GPUSPEC_OVER_ON(NULL, __VA_ARGS__)
#define GPUSPEC_OVER_ON(stream, ...)                                                               \
    GPUSPEC_ADDRESS_(gpuspec_launch_options, sizeof(gpuspec_launch_options),                       \
                     GPUSPEC_SIZE(__VA_ARGS__), stream, {0}, {0}, {0}, {0}, 0, false)

typedef enum gpuspec_arg_kind {
    GPUSPEC_ARG_VALUE,    /* `type` is the value's */
    GPUSPEC_ARG_POINTER,  /* `type` is what it points to */
    GPUSPEC_ARG_UNCHECKED /* only the size must match */
} gpuspec_arg_kind;

typedef struct gpuspec_arg {
    gpuspec_arg_kind kind;
    gpuspec_type type;
    size_t size;
    const void *address; /* of the value, or of the pointer */
} gpuspec_arg;

GPUSPEC_API bool gpuspec_launch(gpuspec_kernel *kernel, const gpuspec_launch_options *options,
                                const gpuspec_arg *args, size_t count, gpuspec_error **err);

/* GPUSPEC_LAUNCH(kernel, options, err, arguments...) evaluates each argument once; C takes 32. */

#define GPUSPEC_NINTH_(a, b, c, d, e, f, g, h, i, ...) i
#define GPUSPEC_EXTENTS_(x, y, z, ...) (int64_t)(x), (int64_t)(y), (int64_t)(z)

#ifdef __cplusplus

#define GPUSPEC_ADDRESS_(type, ...) gpuspec_temporary_(type{__VA_ARGS__})

template <class T> inline gpuspec_arg gpuspec_arg_(const T &value) {
    static_assert(std::is_trivially_copyable<T>::value, "a kernel argument is copied as bytes");
    return {GPUSPEC_ARG_VALUE, gpuspec_type_of_<T>::value, sizeof value, &value};
}
template <class T> inline gpuspec_arg gpuspec_arg_(T *const &pointer) {
    using element = gpuspec_bare_<typename std::remove_all_extents<T>::type>;
    gpuspec_type type = gpuspec_type_of_<element>::value;
    return {GPUSPEC_ARG_POINTER, type > GPUSPEC_STRUCT ? GPUSPEC_STRUCT : type, sizeof(void *),
            &pointer};
}
inline gpuspec_arg gpuspec_arg_(const std::nullptr_t &pointer) {
    return {GPUSPEC_ARG_POINTER, GPUSPEC_VOID, sizeof(void *), &pointer};
}
template <class... T>
inline bool gpuspec_launch_(gpuspec_kernel *kernel, const gpuspec_launch_options *options,
                            gpuspec_error **err, T... values) {
    const gpuspec_arg args[] = {gpuspec_arg_(values)..., gpuspec_arg()};
    return gpuspec_launch(kernel, options, args, sizeof...(T), err);
}
#define GPUSPEC_LAUNCH(...) gpuspec_launch_(__VA_ARGS__)

#else

#define GPUSPEC_ADDRESS_(type, ...) (&(const type){__VA_ARGS__})

/* NOLINTBEGIN(bugprone-macro-parentheses,bugprone-sizeof-expression) */
#define GPUSPEC_POINTER_CASE_(T, code) T * : code, const T * : code, volatile T * : code,
#define GPUSPEC_DECAYED_(x) __typeof__(((void)0, (x)))
#define GPUSPEC_ARG_(x)                                                                            \
    {__builtin_classify_type(x) == __builtin_classify_type((void *)0) ? GPUSPEC_ARG_POINTER        \
                                                                      : GPUSPEC_ARG_VALUE,         \
     _Generic((x), GPUSPEC_NUMBER_TYPES_(GPUSPEC_VALUE_CASE_) GPUSPEC_NUMBER_TYPES_(               \
                       GPUSPEC_POINTER_CASE_) GPUSPEC_POINTER_CASE_(void, GPUSPEC_VOID) default    \
              : GPUSPEC_STRUCT),                                                                   \
     sizeof(GPUSPEC_DECAYED_(x)), (GPUSPEC_DECAYED_(x)[1]){x}},
/* NOLINTEND(bugprone-macro-parentheses,bugprone-sizeof-expression) */

#define GPUSPEC_LAUNCH(kernel, options, ...)                                                       \
    GPUSPEC_LAUNCH_(kernel, options, GPUSPEC_COUNT_(__VA_ARGS__), __VA_ARGS__, 0)
#define GPUSPEC_LAUNCH_(kernel, options, count, err, ...)                                          \
    gpuspec_launch(kernel, options,                                                                \
                   (const gpuspec_arg[]){GPUSPEC_JOIN_(GPUSPEC_ARGS, count)(__VA_ARGS__)}, count,  \
                   err)
#define GPUSPEC_JOIN_(a, b) a##b##_
#define GPUSPEC_COUNT_(...)                                                                        \
    GPUSPEC_PICK_(__VA_ARGS__, 32, 31, 30, 29, 28, 27, 26, 25, 24, 23, 22, 21, 20, 19, 18, 17, 16, \
                  15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0, 0)
#define GPUSPEC_PICK_(err, _1, _2, _3, _4, _5, _6, _7, _8, _9, _10, _11, _12, _13, _14, _15, _16,  \
                      _17, _18, _19, _20, _21, _22, _23, _24, _25, _26, _27, _28, _29, _30, _31,   \
                      _32, count, ...)                                                             \
    count
#define GPUSPEC_ARGS0_(...)                                                                        \
    { GPUSPEC_ARG_VALUE, GPUSPEC_VOID, 0, NULL }
#define GPUSPEC_ARGS1_(x, ...) GPUSPEC_ARG_(x) GPUSPEC_ARGS0_(__VA_ARGS__)
#define GPUSPEC_ARGS2_(x, ...) GPUSPEC_ARG_(x) GPUSPEC_ARGS1_(__VA_ARGS__)
#define GPUSPEC_ARGS3_(x, ...) GPUSPEC_ARG_(x) GPUSPEC_ARGS2_(__VA_ARGS__)
#define GPUSPEC_ARGS4_(x, ...) GPUSPEC_ARG_(x) GPUSPEC_ARGS3_(__VA_ARGS__)
#define GPUSPEC_ARGS5_(x, ...) GPUSPEC_ARG_(x) GPUSPEC_ARGS4_(__VA_ARGS__)
#define GPUSPEC_ARGS6_(x, ...) GPUSPEC_ARG_(x) GPUSPEC_ARGS5_(__VA_ARGS__)
#define GPUSPEC_ARGS7_(x, ...) GPUSPEC_ARG_(x) GPUSPEC_ARGS6_(__VA_ARGS__)
#define GPUSPEC_ARGS8_(x, ...) GPUSPEC_ARG_(x) GPUSPEC_ARGS7_(__VA_ARGS__)
#define GPUSPEC_ARGS9_(x, ...) GPUSPEC_ARG_(x) GPUSPEC_ARGS8_(__VA_ARGS__)
#define GPUSPEC_ARGS10_(x, ...) GPUSPEC_ARG_(x) GPUSPEC_ARGS9_(__VA_ARGS__)
#define GPUSPEC_ARGS11_(x, ...) GPUSPEC_ARG_(x) GPUSPEC_ARGS10_(__VA_ARGS__)
#define GPUSPEC_ARGS12_(x, ...) GPUSPEC_ARG_(x) GPUSPEC_ARGS11_(__VA_ARGS__)
#define GPUSPEC_ARGS13_(x, ...) GPUSPEC_ARG_(x) GPUSPEC_ARGS12_(__VA_ARGS__)
#define GPUSPEC_ARGS14_(x, ...) GPUSPEC_ARG_(x) GPUSPEC_ARGS13_(__VA_ARGS__)
#define GPUSPEC_ARGS15_(x, ...) GPUSPEC_ARG_(x) GPUSPEC_ARGS14_(__VA_ARGS__)
#define GPUSPEC_ARGS16_(x, ...) GPUSPEC_ARG_(x) GPUSPEC_ARGS15_(__VA_ARGS__)
#define GPUSPEC_ARGS17_(x, ...) GPUSPEC_ARG_(x) GPUSPEC_ARGS16_(__VA_ARGS__)
#define GPUSPEC_ARGS18_(x, ...) GPUSPEC_ARG_(x) GPUSPEC_ARGS17_(__VA_ARGS__)
#define GPUSPEC_ARGS19_(x, ...) GPUSPEC_ARG_(x) GPUSPEC_ARGS18_(__VA_ARGS__)
#define GPUSPEC_ARGS20_(x, ...) GPUSPEC_ARG_(x) GPUSPEC_ARGS19_(__VA_ARGS__)
#define GPUSPEC_ARGS21_(x, ...) GPUSPEC_ARG_(x) GPUSPEC_ARGS20_(__VA_ARGS__)
#define GPUSPEC_ARGS22_(x, ...) GPUSPEC_ARG_(x) GPUSPEC_ARGS21_(__VA_ARGS__)
#define GPUSPEC_ARGS23_(x, ...) GPUSPEC_ARG_(x) GPUSPEC_ARGS22_(__VA_ARGS__)
#define GPUSPEC_ARGS24_(x, ...) GPUSPEC_ARG_(x) GPUSPEC_ARGS23_(__VA_ARGS__)
#define GPUSPEC_ARGS25_(x, ...) GPUSPEC_ARG_(x) GPUSPEC_ARGS24_(__VA_ARGS__)
#define GPUSPEC_ARGS26_(x, ...) GPUSPEC_ARG_(x) GPUSPEC_ARGS25_(__VA_ARGS__)
#define GPUSPEC_ARGS27_(x, ...) GPUSPEC_ARG_(x) GPUSPEC_ARGS26_(__VA_ARGS__)
#define GPUSPEC_ARGS28_(x, ...) GPUSPEC_ARG_(x) GPUSPEC_ARGS27_(__VA_ARGS__)
#define GPUSPEC_ARGS29_(x, ...) GPUSPEC_ARG_(x) GPUSPEC_ARGS28_(__VA_ARGS__)
#define GPUSPEC_ARGS30_(x, ...) GPUSPEC_ARG_(x) GPUSPEC_ARGS29_(__VA_ARGS__)
#define GPUSPEC_ARGS31_(x, ...) GPUSPEC_ARG_(x) GPUSPEC_ARGS30_(__VA_ARGS__)
#define GPUSPEC_ARGS32_(x, ...) GPUSPEC_ARG_(x) GPUSPEC_ARGS31_(__VA_ARGS__)

#endif

#endif
