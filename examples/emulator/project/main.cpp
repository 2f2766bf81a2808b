// Host code, which nvcc never sees.
#include "apply.h"

#include <cstdio>
#include <numeric>

int main() {
    std::vector<double> values(1000);
    std::iota(values.begin(), values.end(), 0);
    std::vector<double> results = apply_f(values);
    int wrong = 0;
    for (size_t i = 0; i < values.size(); i++)
        wrong += results[i] != values[i] * values[i] + 1;
    std::printf("f(999) = %.0f, and %d results are wrong\n", results.back(), wrong);
    return wrong != 0;
}
