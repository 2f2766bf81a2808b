check_PROGRAMS += tests/tune.test
TESTS += tests/tune.test
EXTRA_DIST += tests/tune/sample-1
tests_tune_test_LDADD = tests/libsupport.la
tests_tune_test_SOURCES = \
	tests/tune/deceivers.c \
	tests/tune/finals.c \
	tests/tune/safety.c \
	tests/tune/spaces.c \
	tests/tune/stored.c \
	tests/tune/support.c tests/tune/support.h
