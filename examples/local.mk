EXAMPLES = examples/demo.example examples/fir.example examples/background.example
check_PROGRAMS += $(EXAMPLES)
EXTRA_DIST += examples/fir.cu.tpl

examples_demo_example_SOURCES = examples/demo.c
examples_demo_example_LDADD = libgpuspec.la
examples_fir_example_SOURCES = examples/fir.c
examples_fir_example_LDADD = libgpuspec.la
examples_background_example_SOURCES = examples/background.c
examples_background_example_LDADD = libgpuspec.la

check_PROGRAMS += examples/tabulate.example
EXTRA_DIST += examples/library/cubic.cu
examples_tabulate_example_SOURCES = examples/library/tabulate.c
examples_tabulate_example_LDADD = libgpuspec.la

.PHONY: demo
demo: gpuspec examples/demo.example
	@GPUSPEC_DEVICE=$$($(CHOOSE_DEVICE)) examples/demo.example

include examples/host/local.mk
include examples/outside/local.mk
include examples/emulator/local.mk
