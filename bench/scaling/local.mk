BENCHMARKS += bench/scaling/scaling.bench
bench_scaling_scaling_bench_LDADD = tests/fuzz/libreaders.la
bench_scaling_scaling_bench_SOURCES = \
	bench/scaling/jobs.h \
	bench/scaling/scaling.c \
	bench/scaling/stores.c \
	bench/scaling/texts.c
