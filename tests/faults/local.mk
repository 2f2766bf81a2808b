check_PROGRAMS += tests/faults.test
TESTS += tests/faults.test
tests_faults_test_LDADD = tests/libsupport.la
tests_faults_test_SOURCES = \
	tests/faults/churn.c \
	tests/faults/injector.c tests/faults/injector.h \
	tests/faults/scenarios.c tests/faults/scenarios.h \
	tests/faults/sweep.c \
	tests/faults/wrapped_files.c \
	tests/faults/wrapped_memory.c

# The linker sends each call that has a WRAP line to its wrapper, so the library needs no hooks.
tests_faults_test_LDFLAGS = $(shell sed -n \
	's/^WRAP[A-Z_]*.[^,]*, \([a-z_0-9]*\),.*/-Wl,--wrap=\1/p' $(srcdir)/tests/faults/wrapped_*.c)
