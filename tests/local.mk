# Every test speaks TAP, so that each case is counted, a skipped one as skipped.
TAP_DRIVER = env AM_TAP_AWK='$(AWK)' $(SHELL) $(top_srcdir)/build-aux/tap-driver.sh
TEST_EXTENSIONS = .test .sh .py
TEST_LOG_DRIVER = $(TAP_DRIVER)
SH_LOG_DRIVER = $(TAP_DRIVER)
SH_LOG_COMPILER = $(SHELL)
PY_LOG_DRIVER = $(TAP_DRIVER)
PY_LOG_COMPILER = $(PYTHON) -B $(top_srcdir)/tests/support/tap.py

TEST_ENVIRONMENT = env SOURCE_DIR='$(abs_top_srcdir)' BUILD_DIR='$(abs_top_builddir)' \
	GPUSPEC_WORKER='$(abs_top_builddir)/gpuspec-worker' NVCC='$(NVCC)' CC='$(CC)' CXX='$(CXX)'
AM_TESTS_ENVIRONMENT = $(TEST_ENVIRONMENT) GPUSPEC_DEVICE=$$(cat tests/device)

CHOOSE_DEVICE = $(SHELL) $(srcdir)/tests/support/choose-device.sh ./gpuspec
check_DATA += tests/device
CLEANFILES += tests/device
.PHONY: tests/device
tests/device: gpuspec
	@$(MKDIR_P) tests && $(CHOOSE_DEVICE) >$@

EXTRA_DIST += tests/support/tap.py tests/support/choose-device.sh
EXTRA_DIST += tests/sanitize.sh tests/support/leaks.supp tests/support/races.supp

check_LTLIBRARIES += tests/libharness.la
tests_libharness_la_SOURCES = tests/support/harness.c tests/support/harness.h
tests_libharness_la_LIBADD = $(CHECK_LIBS)

check_PROGRAMS += tests/base.test
TESTS += tests/base.test
tests_base_test_SOURCES = tests/base/containers.c tests/base/system.c
tests_base_test_LDADD = tests/libharness.la libbase.la

check_LTLIBRARIES += tests/libsupport.la
tests_libsupport_la_SOURCES = \
	tests/support/library.c tests/support/library.h
tests_libsupport_la_LIBADD = tests/libharness.la libinternal.la

LIBRARY_TESTS = tests/config.test tests/generate.test tests/compile.test tests/launch.test \
	tests/store.test tests/link.test
check_PROGRAMS += $(LIBRARY_TESTS)
TESTS += $(LIBRARY_TESTS) tests/launch/plain_road.sh
EXTRA_DIST += tests/launch/plain_road.sh tests/store/sample-1.bundle

tests_config_test_LDADD = tests/libsupport.la
tests_config_test_SOURCES = \
	tests/config/by_name.c \
	tests/config/structs.c

tests_generate_test_LDADD = tests/libsupport.la
tests_generate_test_SOURCES = \
	tests/generate/plain_and_callback.c \
	tests/generate/templates.c

tests_compile_test_LDADD = tests/libsupport.la
tests_compile_test_SOURCES = \
	tests/compile/both.h \
	tests/compile/flags.c \
	tests/compile/headers.c \
	tests/compile/helpers.c \
	tests/compile/sources.c \
	tests/compile/tools.c

tests_launch_test_LDADD = tests/libsupport.la
tests_launch_test_SOURCES = \
	tests/launch/arguments.c \
	tests/launch/contexts.c \
	tests/launch/shapes.c \
	tests/launch/variables.c

tests_link_test_LDADD = tests/libsupport.la
tests_link_test_SOURCES = \
	tests/link/libraries.c \
	tests/link/structs.c \
	tests/link/units.c

tests_store_test_LDADD = tests/libsupport.la
tests_store_test_SOURCES = \
	tests/store/builds.c \
	tests/store/bundles.c \
	tests/store/cache.c

include tests/cli/local.mk
include tests/examples/local.mk
include tests/install/local.mk
include tests/search/local.mk
include tests/report/local.mk
include tests/package/local.mk
include tests/emulator/local.mk
include tests/conformance/local.mk
include tests/tune/local.mk
include tests/ops/local.mk
include tests/fuzz/local.mk
include tests/faults/local.mk
