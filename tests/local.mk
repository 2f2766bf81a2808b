# Every test speaks TAP, so that each case is counted, a skipped one as skipped.
TAP_DRIVER = env AM_TAP_AWK='$(AWK)' $(SHELL) $(top_srcdir)/build-aux/tap-driver.sh
TEST_EXTENSIONS = .test .sh .py
TEST_LOG_DRIVER = $(TAP_DRIVER)
SH_LOG_DRIVER = $(TAP_DRIVER)
SH_LOG_COMPILER = $(SHELL)
PY_LOG_DRIVER = $(TAP_DRIVER)
PY_LOG_COMPILER = $(PYTHON) -B $(top_srcdir)/tests/support/tap.py

TEST_ENVIRONMENT = env SOURCE_DIR='$(abs_top_srcdir)' BUILD_DIR='$(abs_top_builddir)' \
	NVCC='$(NVCC)' CC='$(CC)' CXX='$(CXX)'
AM_TESTS_ENVIRONMENT = $(TEST_ENVIRONMENT)

EXTRA_DIST += tests/support/tap.py

check_LTLIBRARIES += tests/libharness.la
tests_libharness_la_SOURCES = tests/support/harness.c tests/support/harness.h
tests_libharness_la_LIBADD = $(CHECK_LIBS)

check_PROGRAMS += tests/base.test
TESTS += tests/base.test
tests_base_test_SOURCES = tests/base/containers.c tests/base/system.c
tests_base_test_LDADD = tests/libharness.la libbase.la

include tests/package/local.mk
include tests/emulator/local.mk
include tests/conformance/local.mk
