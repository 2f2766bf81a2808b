/* A kernel parameter with padding, an array and members of every width. */
#ifndef TESTS_CONFORMANCE_PARAMETERS_H
#define TESTS_CONFORMANCE_PARAMETERS_H

enum { TABLE_LENGTH = 50 };

typedef struct parameters {
    signed char tiny;
    double real;
    short table[TABLE_LENGTH];
    float single;
    long long wide;
} parameters;

#endif
