/* Forms whose results must equal a GPU's recorded ones, bit for bit. */
#ifndef TESTS_CONFORMANCE_EXACT_H
#define TESTS_CONFORMANCE_EXACT_H

#include "support/harness.h"

/* A test of all forms of the patterns (see pattern.h and form.h), against answers/GROUP.txt. */
#define EXACT_FORMS(group, ...)                                                                    \
    TEST(group) {                                                                                  \
        exact_check(#group, (const char *const[]){__VA_ARGS__, NULL});                             \
    }

void exact_check(const char *group, const char *const *patterns);

/* Choices that several tables use. */
#define INTEGERS "u16|s16|u32|s32|u64|s64"
#define BIT_TYPES "b16|b32|b64"
#define ROUNDING "(.rn|.rz|.rm|.rp)"
#define FTZ "(|.ftz)"
#define SAT "(|.sat)"
#define UNARY " d:$T, a:$T"
#define BINARY UNARY ", b:$T"

#endif
