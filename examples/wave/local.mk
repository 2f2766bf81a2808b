check_PROGRAMS += examples/wave.example
EXTRA_DIST += examples/wave/wave.cu.tpl
examples_wave_example_LDADD = libgpuspec.la -lm
examples_wave_example_SOURCES = $(EXAMPLE_SUPPORT) \
	examples/wave/check.c examples/wave/check.h \
	examples/wave/main.c \
	examples/wave/model.c examples/wave/model.h \
	examples/wave/options.c examples/wave/options.h
