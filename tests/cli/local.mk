CLI_TESTS = \
	tests/cli/test_apply.py \
	tests/cli/test_bundle.py \
	tests/cli/test_cache.py \
	tests/cli/test_compile.py \
	tests/cli/test_info.py \
	tests/cli/test_npy.py \
	tests/cli/test_outputs.py \
	tests/cli/test_paths.py \
	tests/cli/test_render.py \
	tests/cli/test_run.py \
	tests/cli/test_signals.py \
	tests/cli/test_text_forms.py \
	tests/cli/test_tune.py \
	tests/cli/test_usage.py
TESTS += $(CLI_TESTS)
EXTRA_DIST += $(CLI_TESTS) tests/cli/scale_case.py tests/support/user_case.py
