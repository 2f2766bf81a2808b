BENCHMARKS += bench/emulator/speed.bench
bench_emulator_speed_bench_SOURCES = bench/emulator/jobs.h bench/emulator/speed.c
bench_emulator_speed_bench_LDADD = bench/emulator/loops.o tests/conformance/libdriver.la
EXTRA_bench_emulator_speed_bench_DEPENDENCIES = bench/emulator/kernels.O3.ptx

EXTRA_DIST += bench/emulator/kernels.cu bench/emulator/loops.c
CLEANFILES += bench/emulator/kernels.O3.ptx bench/emulator/loops.o

bench/emulator/kernels.O3.ptx: bench/emulator/jobs.h

# The speed target names these flags, so CFLAGS has no say in them.
bench/emulator/loops.o: bench/emulator/loops.c bench/emulator/jobs.h
	$(AM_V_CC)$(MKDIR_P) $(@D) && $(CC) $(AM_CFLAGS) -O2 -fno-tree-vectorize -c -o $@ $<
