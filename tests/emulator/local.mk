# Where bootstrap puts cuobjdump if the toolkit lacks it.
export PATH := $(PATH):$(abs_top_builddir)/cuobjdump/bin

check_PROGRAMS += tests/emulator/emulator.test
TESTS += tests/emulator/emulator.test
tests_emulator_emulator_test_LDADD = tests/libharness.la libptx.la libbase.la src/emulator/libcuda.la
tests_emulator_emulator_test_SOURCES = \
	tests/emulator/containers.c \
	tests/emulator/contexts.c \
	tests/emulator/faults.c \
	tests/emulator/link.c tests/emulator/link.h \
	tests/emulator/memory.c \
	tests/emulator/modules.c \
	tests/emulator/reader.c \
	tests/emulator/support.c tests/emulator/support.h

check_DATA += tests/emulator/faults.lines.ptx
CLEANFILES += tests/emulator/faults.lines.ptx
EXTRA_DIST += tests/emulator/faults.cu
%.lines.ptx: %.cu
	$(AM_V_GEN)$(COMPILE_TO_PTX) -lineinfo

EMULATED_PROGRAM_TESTS = tests/emulator/test_emulate.py tests/emulator/test_runtime.py
TESTS += $(EMULATED_PROGRAM_TESTS)
EXTRA_DIST += $(EMULATED_PROGRAM_TESTS) tests/emulator/workshop.py tests/emulator/runtime \
	docs/testing-without-a-gpu.md
