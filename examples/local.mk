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

EXAMPLE_SUPPORT = examples/support/support.c examples/support/support.h

# Each program finds its kernels in its own folder. WAVE and FILTER hold their arguments.
RUN_EXAMPLE = export GPUSPEC_DEVICE=$$($(CHOOSE_DEVICE)) GPUSPEC_WORKER='$(abs_builddir)/gpuspec-worker' && \
	cd $(srcdir)/examples/$@ && '$(abs_builddir)/examples/$@.example'
.PHONY: wave filter
wave: gpuspec gpuspec-worker examples/wave.example
	@$(RUN_EXAMPLE) $(WAVE)
filter: gpuspec examples/filter.example
	@$(RUN_EXAMPLE) $(FILTER)

include examples/wave/local.mk
include examples/filter/local.mk
include examples/host/local.mk
include examples/outside/local.mk
include examples/emulator/local.mk
