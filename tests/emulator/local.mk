# Where bootstrap puts cuobjdump if the toolkit lacks it.
export PATH := $(PATH):$(abs_top_builddir)/cuobjdump/bin

check_PROGRAMS += tests/emulator/emulator.test
TESTS += tests/emulator/emulator.test
tests_emulator_emulator_test_LDADD = tests/libharness.la libptx.la libbase.la src/emulator/libcuda.la
tests_emulator_emulator_test_SOURCES = \
	tests/emulator/containers.c \
	tests/emulator/link.c tests/emulator/link.h \
	tests/emulator/support.c tests/emulator/support.h
