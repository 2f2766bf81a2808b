OPS_TESTS = tests/filters.test tests/matrices.test tests/arrays.test
check_PROGRAMS += $(OPS_TESTS)
TESTS += $(OPS_TESTS)

check_LTLIBRARIES += tests/libtensor.la
tests_libtensor_la_SOURCES = tests/ops/tensor.c tests/ops/tensor.h
tests_libtensor_la_LIBADD = tests/libsupport.la

tests_filters_test_LDADD = tests/libtensor.la
tests_filters_test_SOURCES = tests/ops/filters.c
tests_matrices_test_LDADD = tests/libtensor.la
tests_matrices_test_SOURCES = tests/ops/matrices.c
tests_arrays_test_LDADD = tests/libtensor.la
tests_arrays_test_SOURCES = \
	tests/ops/large.c \
	tests/ops/map.c \
	tests/ops/permute.c \
	tests/ops/sort.c \
	tests/ops/streams.c \
	tests/ops/totals.c
