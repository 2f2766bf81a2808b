check_PROGRAMS += tests/search.test
TESTS += tests/search.test
tests_search_test_LDADD = tests/libharness.la libinternal.la
tests_search_test_SOURCES = \
	tests/search/interface.c \
	tests/search/model.c \
	tests/search/spaces.c tests/search/spaces.h \
	tests/search/strategies.c
