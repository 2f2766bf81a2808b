# test_headers.py is among the INSTALLED_TESTS of tests/examples.
INSTALL_TESTS = tests/install/test_from_source.py tests/install/test_symbols.py
TESTS += $(INSTALL_TESTS)
EXTRA_DIST += $(INSTALL_TESTS) tests/install/exported-symbols.txt tests/install/macros.cpp

.PHONY: refresh-symbols
refresh-symbols: libgpuspec.la
	$(AM_V_GEN)$(TEST_ENVIRONMENT) PYTHONPATH=$(srcdir)/tests/support \
		$(PYTHON) -B $(srcdir)/tests/install/test_symbols.py
