BENCHMARKS += bench/search/replay.bench bench/search/asking.bench
bench_search_replay_bench_LDADD = libgpuspec.la
bench_search_replay_bench_SOURCES = $(MEASURE_SOURCES) \
	bench/search/recording.c bench/search/recording.h \
	bench/search/replay.c
bench_search_asking_bench_LDADD = libgpuspec.la
bench_search_asking_bench_SOURCES = $(MEASURE_SOURCES) bench/search/asking.c
