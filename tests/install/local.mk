# test_headers.py is among the INSTALLED_TESTS of tests/examples.
INSTALL_TESTS = \
	tests/install/test_from_source.py \
	tests/install/test_man_pages.py \
	tests/install/test_symbols.py \
	tests/install/test_tarball.py
TESTS += $(INSTALL_TESTS)
EXTRA_DIST += $(INSTALL_TESTS) tests/install/exported-symbols.txt tests/install/macros.cpp

# test_from_source.py builds this against an installation. This build only makes sure that it compiles.
check_PROGRAMS += tests/install/tune_and_run.example
tests_install_tune_and_run_example_SOURCES = tests/install/tune_and_run.c
tests_install_tune_and_run_example_LDADD = libgpuspec.la

.PHONY: refresh-symbols
refresh-symbols: libgpuspec.la
	$(AM_V_GEN)$(TEST_ENVIRONMENT) PYTHONPATH=$(srcdir)/tests/support \
		$(PYTHON) -B $(srcdir)/tests/install/test_symbols.py

# `make distcheck` is about the package, so it builds without optimisation and runs few tests.
DISTCHECK_TESTS = tests/store.test tests/cli/test_apply.py tests/examples/test_outside.py \
	tests/install/test_man_pages.py tests/install/test_symbols.py
AM_DISTCHECK_CONFIGURE_FLAGS = --disable-dependency-tracking CFLAGS=-O0 \
	$(foreach name,CC CXX NVCC PYTHON CPPFLAGS LDFLAGS,$(name)='$($(name))')
AM_MAKEFLAGS = $(if $(filter distcheck,$(MAKECMDGOALS)),TESTS='$(DISTCHECK_TESTS)' check_DATA=tests/device)

# TESTS narrows `make installcheck` as it does `make check`.
installcheck-local: INSTALLED_TESTS := $(filter $(TESTS),$(INSTALLED_TESTS))
