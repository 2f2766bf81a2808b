include bench/emulator/local.mk

EXTRA_PROGRAMS += $(BENCHMARKS)

.PHONY: bench
bench: all $(BENCHMARKS)
	@for benchmark in $(BENCHMARKS); do $(TEST_ENVIRONMENT) ./$$benchmark || exit; done
