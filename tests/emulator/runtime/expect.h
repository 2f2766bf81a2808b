// The programs here print each claim that fails, and then how many held.
#pragma once

#include <cstdio>

static int claims_held;

#define EXPECT(claim)                                                                              \
    ((claim) ? void(claims_held++) : void(std::printf("line %d: not %s\n", __LINE__, #claim)))
#define SUCCEEDS(call) EXPECT((call) == cudaSuccess)

static void report(const char *topic) {
    std::printf("%s: %d\n", topic, claims_held);
    claims_held = 0;
}
