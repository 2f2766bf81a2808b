/* Element types, and how the macros of the other headers learn them from an expression. */
#ifndef GPUSPEC_TYPES_H
#define GPUSPEC_TYPES_H

#include <gpuspec/error.h>

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum gpuspec_type {
    GPUSPEC_VOID, /* no stated type */
    GPUSPEC_BOOL,
    GPUSPEC_I8,
    GPUSPEC_U8,
    GPUSPEC_I16,
    GPUSPEC_U16,
    GPUSPEC_I32,
    GPUSPEC_U32,
    GPUSPEC_I64,
    GPUSPEC_U64,
    GPUSPEC_F16,
    GPUSPEC_BF16,
    GPUSPEC_F32,
    GPUSPEC_F64,
    GPUSPEC_STRUCT, /* any other type */
    GPUSPEC_STRING, /* in a config struct: const char * */
    GPUSPEC_CHARS   /* in a config struct: char[N] */
} gpuspec_type;

/* The bits of a __half and of a __nv_bfloat16. */
typedef struct gpuspec_f16 {
    uint16_t bits;
} gpuspec_f16;
typedef struct gpuspec_bf16 {
    uint16_t bits;
} gpuspec_bf16;

/* "f32", "u8", "bool" and so on. */
GPUSPEC_API const char *gpuspec_type_name(gpuspec_type type);
/* A number type's name in CUDA C, for generators: "float", "unsigned char" and so on. */
GPUSPEC_API const char *gpuspec_type_c_name(gpuspec_type type);
/* GPUSPEC_VOID if no number type has that name. */
GPUSPEC_API gpuspec_type gpuspec_type_named(const char *name);
/* In bytes; 0 for a type that is no number. */
GPUSPEC_API size_t gpuspec_type_size(gpuspec_type type);
/* Reads a number as C writes it, in any locale, into a `type`. One that does not fit is an error.
 */
GPUSPEC_API bool gpuspec_type_parse(gpuspec_type type, const char *text, void *value,
                                    gpuspec_error **err);

/* Names that end in an underscore serve the macros and are not for direct use. */
#define GPUSPEC_NUMBER_TYPES_(X)                                                                   \
    X(bool, GPUSPEC_BOOL)                                                                          \
    X(char, (CHAR_MIN < 0 ? GPUSPEC_I8 : GPUSPEC_U8))                                              \
    X(signed char, GPUSPEC_I8)                                                                     \
    X(unsigned char, GPUSPEC_U8)                                                                   \
    X(short, GPUSPEC_I16)                                                                          \
    X(unsigned short, GPUSPEC_U16)                                                                 \
    X(int, GPUSPEC_I32)                                                                            \
    X(unsigned, GPUSPEC_U32)                                                                       \
    X(long, GPUSPEC_I64)                                                                           \
    X(unsigned long, GPUSPEC_U64)                                                                  \
    X(long long, GPUSPEC_I64)                                                                      \
    X(unsigned long long, GPUSPEC_U64)                                                             \
    X(gpuspec_f16, GPUSPEC_F16)                                                                    \
    X(gpuspec_bf16, GPUSPEC_BF16)                                                                  \
    X(float, GPUSPEC_F32)                                                                          \
    X(double, GPUSPEC_F64)

#ifdef __cplusplus

#include <type_traits>
#include <utility>

template <gpuspec_type code> using gpuspec_code_ = std::integral_constant<gpuspec_type, code>;
template <class T, bool = std::is_enum<T>::value>
struct gpuspec_type_of_ : gpuspec_code_<GPUSPEC_STRUCT> {};
template <class T>
struct gpuspec_type_of_<T, true> : gpuspec_type_of_<typename std::underlying_type<T>::type> {};
#define GPUSPEC_TRAIT_(T, code)                                                                    \
    template <> struct gpuspec_type_of_<T> : gpuspec_code_<code> {};
GPUSPEC_NUMBER_TYPES_(GPUSPEC_TRAIT_)
GPUSPEC_TRAIT_(void, GPUSPEC_VOID)
GPUSPEC_TRAIT_(char *, GPUSPEC_STRING)
GPUSPEC_TRAIT_(const char *, GPUSPEC_STRING)
template <size_t length>
struct gpuspec_type_of_<char[length], false> : gpuspec_code_<GPUSPEC_CHARS> {};

template <class T>
using gpuspec_bare_ = typename std::remove_cv<typename std::remove_reference<T>::type>::type;
#define GPUSPEC_MEMBER_TYPE_(member) gpuspec_type_of_<gpuspec_bare_<decltype(member)>>::value

template <class T> inline const T *gpuspec_temporary_(const T &value) {
    return &value;
}

/* Leaving members out is the point of this macro, but -Wextra warns of it outside system headers.
 * Before C++20, naming them is an extension. */
#pragma GCC system_header
#define GPUSPEC_OPTIONS_(type, ...)                                                                \
    gpuspec_temporary_(__extension__ type{.struct_size = sizeof(type), __VA_ARGS__})

#else

/* NOLINTNEXTLINE(bugprone-macro-parentheses): T is a type */
#define GPUSPEC_VALUE_CASE_(T, code)                                                               \
    T:                                                                                             \
    (code),
#define GPUSPEC_MEMBER_TYPE_(member)                                                               \
    _Generic(&(member), char(*)[sizeof(member)]: GPUSPEC_CHARS,                                    \
             const char(*)[sizeof(member)]: GPUSPEC_CHARS,                                         \
             default: _Generic((member), GPUSPEC_NUMBER_TYPES_(GPUSPEC_VALUE_CASE_) char *: GPUSPEC_STRING, \
                               const char *: GPUSPEC_STRING, default: GPUSPEC_STRUCT))

#define GPUSPEC_OPTIONS_(type, ...) (&(const type){.struct_size = sizeof(type), __VA_ARGS__})

#endif

#endif
