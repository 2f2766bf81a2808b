check_LTLIBRARIES += tests/fuzz/libreaders.la
tests_fuzz_libreaders_la_CPPFLAGS = $(libemulator_la_CPPFLAGS)
tests_fuzz_libreaders_la_LIBADD = libinternal.la
tests_fuzz_libreaders_la_SOURCES = \
	src/cli/npy.c src/cli/npy_header.c src/cli/output.c src/cli/signals.c \
	tests/fuzz/generation.c \
	tests/fuzz/mutate.c tests/fuzz/mutate.h \
	tests/fuzz/npy.c \
	tests/fuzz/pattern.c tests/fuzz/pattern.h \
	tests/fuzz/ptx.c \
	tests/fuzz/readers.c tests/fuzz/readers.h \
	tests/fuzz/store.c

check_PROGRAMS += tests/fuzz/readers.test
TESTS += tests/fuzz/readers.test
tests_fuzz_readers_test_LDADD = tests/libharness.la tests/fuzz/libreaders.la
tests_fuzz_readers_test_SOURCES = \
	tests/fuzz/damage.c \
	tests/fuzz/limits.c \
	tests/fuzz/properties.c

EXTRA_DIST += tests/fuzz/rare.ptx tests/fuzz/run.sh tests/fuzz/seeds.py

SEED_PTX = $(filter-out %/cub.O3.ptx %/maths.O3.ptx,$(CONFORMANCE_KERNELS:.cu=.O3.ptx)) \
	tests/conformance/programs/barriers.G.ptx tests/emulator/faults.lines.ptx
check_DATA += tests/fuzz/seeds/made
tests/fuzz/seeds/made: tests/fuzz/seeds.py tests/fuzz/rare.ptx $(SEED_PTX) | gpuspec
	$(AM_V_GEN)$(TEST_ENVIRONMENT) $(PYTHON) -B $< $(@D) $(SEED_PTX) && touch $@

# The fuzzer has a build of its own, since all that it reaches must be compiled for it.
FUZZ_CC = clang-14
FUZZ_SECONDS = 120
FUZZ_READERS =
FUZZ_CFLAGS = -O1 -g -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all
# The emulator's loops over lanes would take many minutes to compile that way.
FUZZ_LANE_OBJECTS = src/emulator/ops/libemulator_la-avx2.lo src/emulator/ops/libemulator_la-portable.lo
EXTRA_PROGRAMS += tests/fuzz/fuzzer
tests_fuzz_fuzzer_SOURCES = tests/fuzz/fuzzer.c
tests_fuzz_fuzzer_LDADD = tests/fuzz/libreaders.la
tests_fuzz_fuzzer_LDFLAGS = -fsanitize=fuzzer

fuzzing/build/Makefile:
	$(MKDIR_P) $(@D) && cd $(@D) && $(abs_top_srcdir)/configure --quiet --disable-shared \
		--with-cuda='$(dir $(NVCC))..' CC='$(FUZZ_CC)' CFLAGS='$(FUZZ_CFLAGS)'

.PHONY: fuzz clean-fuzz
fuzz: fuzzing/build/Makefile tests/fuzz/seeds/made
	$(MAKE) -C fuzzing/build CFLAGS='-O0 -fsanitize=address' $(FUZZ_LANE_OBJECTS)
	$(MAKE) -C fuzzing/build tests/fuzz/fuzzer
	$(SHELL) $(srcdir)/tests/fuzz/run.sh '$(abs_builddir)/fuzzing/build/tests/fuzz/fuzzer' \
		'$(abs_builddir)/tests/fuzz/seeds' '$(abs_builddir)/fuzzing' $(FUZZ_SECONDS) $(FUZZ_READERS)

mostlyclean-local: clean-fuzz
clean-fuzz:
	rm -rf tests/fuzz/seeds fuzzing/build
