MEASURE_SOURCES = bench/measure.c bench/measure.h
FLOOR_SOURCES = $(MEASURE_SOURCES) bench/floor.c bench/floor.h

BENCHMARKS += bench/launch.bench bench/compile.bench bench/link.bench
EXTRA_DIST += bench/cupy_compile.py bench/operations/cub_peers.cu \
	$(wildcard $(srcdir)/bench/operations/*.py)

bench_launch_bench_SOURCES = bench/launch.c $(FLOOR_SOURCES)
bench_launch_bench_LDADD = libgpuspec.la
bench_link_bench_SOURCES = bench/link.c $(MEASURE_SOURCES)
bench_link_bench_LDADD = libgpuspec.la
bench_compile_bench_SOURCES = bench/compile.c $(FLOOR_SOURCES)
bench_compile_bench_LDADD = libgpuspec.la

include bench/tuning/local.mk
include bench/emulator/local.mk
include bench/search/local.mk
include bench/scaling/local.mk

EXTRA_PROGRAMS += $(BENCHMARKS)
CLEANFILES += operations.json

.PHONY: bench
bench: all-am $(BENCHMARKS)
	@for benchmark in $(BENCHMARKS); do $(TEST_ENVIRONMENT) ./$$benchmark || exit; done
	@$(PYTHON) $(srcdir)/bench/cupy_compile.py
	@$(PYTHON) -B $(srcdir)/bench/tuning/rate.py ./gpuspec
	@NVCC='$(NVCC)' $(PYTHON) -B $(srcdir)/bench/operations/run.py .libs/libgpuspec.so --json operations.json
	@$(PYTHON) -B $(srcdir)/bench/operations/command.py ./gpuspec
