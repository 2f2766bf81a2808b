/* CUDA's maths functions of x and y, each with its reference in long double. Half of the arguments
 * lie within the range around zero. The bounds are in ulps from the correctly rounded result. */
#ifndef TESTS_CONFORMANCE_MATHS_FUNCTIONS_H
#define TESTS_CONFORMANCE_MATHS_FUNCTIONS_H

/* X(name, device, host, range, ulps as float, ulps as double): the Programming Guide's bounds. */
#define REAL_FUNCTIONS(X)                                                                          \
    X(divide, x / y, x / y, 10, 0, 0)                                                              \
    X(sqrt, sqrt(x), sqrtl(x), 100, 0, 0)                                                          \
    X(rsqrt, rsqrt(x), 1 / sqrtl(x), 100, 2, 1)                                                    \
    X(rcbrt, rcbrt(x), 1 / cbrtl(x), 100, 1, 1)                                                    \
    X(normcdf, normcdf(x), erfcl(-x / sqrtl(2)) / 2, 5, 5, 5)                                      \
    X(lgamma, lgamma(fabs(x)), lgammal(fabsl(x)), 50, 6, 4)                                        \
    X(sinpi, sinpi(x), sine_of_half_turns(x), 4, 1, 2)                                             \
    X(ldexp, ldexp(x, -140), ldexpl(x, -140), 1e6, 0, 0)                                           \
    OF_X(X, cbrt, 100, 1, 1)                                                                       \
    OF_X(X, exp, 90, 2, 1)                                                                         \
    OF_X(X, exp2, 130, 2, 1)                                                                       \
    OF_X(X, exp10, 40, 2, 1)                                                                       \
    OF_X(X, expm1, 3, 1, 1)                                                                        \
    OF_X(X, log, 4, 1, 1)                                                                          \
    OF_X(X, log2, 4, 1, 1)                                                                         \
    OF_X(X, log10, 4, 2, 1)                                                                        \
    OF_X(X, log1p, 2, 1, 1)                                                                        \
    OF_X(X, sin, 20, 2, 2)                                                                         \
    OF_X(X, cos, 20, 2, 2)                                                                         \
    OF_X(X, tan, 20, 4, 2)                                                                         \
    OF_X(X, asin, 1, 2, 2)                                                                         \
    OF_X(X, acos, 1, 2, 2)                                                                         \
    OF_X(X, atan, 5, 2, 2)                                                                         \
    OF_X(X, sinh, 20, 3, 2)                                                                        \
    OF_X(X, cosh, 20, 2, 1)                                                                        \
    OF_X(X, tanh, 5, 2, 1)                                                                         \
    OF_X(X, asinh, 20, 3, 3)                                                                       \
    OF_X(X, acosh, 20, 4, 3)                                                                       \
    OF_X(X, atanh, 1, 3, 2)                                                                        \
    OF_X(X, erf, 4, 2, 2)                                                                          \
    OF_X(X, erfc, 9, 4, 5)                                                                         \
    OF_X(X, tgamma, 30, 5, 10)                                                                     \
    OF_X(X, round, 100, 0, 0)                                                                      \
    OF_X(X, rint, 100, 0, 0)                                                                       \
    OF_X(X, floor, 100, 0, 0)                                                                      \
    OF_X(X, logb, 100, 0, 0)                                                                       \
    OF_XY(X, atan2, 5, 3, 2)                                                                       \
    OF_XY(X, hypot, 100, 3, 2)                                                                     \
    OF_XY(X, pow, 12, 4, 2)                                                                        \
    OF_XY(X, fmod, 100, 0, 0)                                                                      \
    OF_XY(X, remainder, 100, 0, 0)                                                                 \
    OF_XY(X, fdim, 100, 0, 0)

#define OF_X(X, name, ...) X(name, name(x), name##l(x), __VA_ARGS__)
#define OF_XY(X, name, ...) X(name, name(x, y), name##l(x, y), __VA_ARGS__)

/* The same for half and bfloat16. Functions that start from an approximate instruction get one
 * ulp: CUDA's headers correct the last bit only for the errors of NVIDIA's own hardware. */
#define NARROW_FUNCTIONS(X)                                                                        \
    X(add, __hadd(x, y), x + y, 10, 0, 0)                                                          \
    X(subtract, __hsub(x, y), x - y, 10, 0, 0)                                                     \
    X(multiply, __hmul(x, y), (x * y), 10, 0, 0)                                                   \
    X(fuse, __hfma(x, y, x), fmal(x, y, x), 10, 0, 0)                                              \
    X(divide, __hdiv(x, y), x / y, 10, 1, 1)                                                       \
    X(larger, __hmax(x, y), fmaxl(x, y), 10, 0, 0)                                                 \
    X(choose, __hltu(x, y) ? x : __hneg(y), x >= y ? -y : x, 10, 0, 0)                             \
    X(add_pairs, __hadd2(pair(y, x), pair(y, y)).y, x + y, 10, 0, 0)                               \
    X(multiply_pairs, __hmul2(pair(x, y), pair(y, y)).x, (x * y), 10, 0, 0)                        \
    X(swap_pair, __lowhigh2highlow(pair(x, y)).x, y, 10, 0, 0)                                     \
    X(through_double, decltype(x)(double(float(x)) * double(float(y))), (x * y), 10, 0, 0)         \
    X(ceil, hceil(x), ceill(x), 100, 0, 0)                                                         \
    X(rint, hrint(x), rintl(x), 100, 0, 0)                                                         \
    X(sqrt, hsqrt(x), sqrtl(x), 100, 1, 1)                                                         \
    X(rsqrt, hrsqrt(x), 1 / sqrtl(x), 100, 1, 1)                                                   \
    X(rcp, hrcp(x), 1 / x, 100, 1, 1)                                                              \
    X(exp, hexp(x), expl(x), 10, 1, 1)                                                             \
    X(exp2_pairs, h2exp2(pair(y, x)).y, exp2l(x), 10, 1, 1)                                        \
    X(log, hlog(x), logl(x), 10, 1, 1)                                                             \
    X(sin, hsin(x), sinl(x), 4, 1, 1)                                                              \
    X(cos, hcos(x), cosl(x), 4, 1, 1)

#endif
