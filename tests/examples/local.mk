# These build the examples against an installed library: `make check` stages one in tests/stage, and
# `make installcheck` takes the real one. A new test extends InstalledCase and joins this list.
INSTALLED_TESTS = \
	tests/examples/test_basics.py \
	tests/examples/test_filter.py \
	tests/examples/test_host_code.py \
	tests/examples/test_library.py \
	tests/examples/test_manual.py \
	tests/examples/test_outside.py \
	tests/examples/test_wave.py \
	tests/install/test_headers.py
TESTS += $(INSTALLED_TESTS)
EXTRA_DIST += $(INSTALLED_TESTS) tests/support/installed_case.py tests/examples/program_case.py

STAGE = $(abs_builddir)/tests/stage
INSTALL_ROOT = $(STAGE)
TEST_ENVIRONMENT += INSTALL_ROOT='$(INSTALL_ROOT)' \
	$(foreach name,bindir libdir includedir datadir pkgconfigdir,INSTALL_$(name)='$($(name))')

$(INSTALLED_TESTS:.py=.log): stage
.PHONY: stage
stage: all-am
	$(AM_V_GEN)rm -rf '$(STAGE)' && $(MKDIR_P) '$(STAGE)' && \
		{ $(MAKE) $(AM_MAKEFLAGS) install DESTDIR='$(STAGE)' >'$(STAGE).log' 2>&1 || ! cat '$(STAGE).log'; }

CLEANFILES += tests/stage.log
clean-local:
	rm -rf '$(STAGE)'

installcheck-local: tests/device
	@status=0; for test in $(INSTALLED_TESTS); do \
		$(AM_TESTS_ENVIRONMENT) INSTALL_ROOT='$(DESTDIR)' $(PY_LOG_COMPILER) $(srcdir)/$$test || status=1; \
	done; exit $$status
