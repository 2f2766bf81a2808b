PACKAGE_TESTS = tests/package/test_ax_check_cuda.py tests/package/test_configure.py \
	tests/package/test_bootstrap.py
TESTS += $(PACKAGE_TESTS)
EXTRA_DIST += $(PACKAGE_TESTS) tests/package/mock_toolkit.py tests/support/sandbox.py \
	bootstrap
