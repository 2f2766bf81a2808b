# Beside the stand-in libcuda, so that one directory on the library path gives both.
emulator_LTLIBRARIES += src/emulator/libcudart.la
src_emulator_libcudart_la_SOURCES = \
	src/cudart/copy.c \
	src/cudart/device.c \
	src/cudart/errors.c \
	src/cudart/generated.h \
	src/cudart/kernels.c \
	src/cudart/memory.c \
	src/cudart/registry.c \
	src/cudart/runtime.h \
	src/cudart/streams.c \
	src/cudart/uncovered.c
src_emulator_libcudart_la_LIBADD = src/emulator/libcuda.la libbase.la
src_emulator_libcudart_la_LIBTOOLFLAGS = --tag=disable-static
src_emulator_libcudart_la_LDFLAGS = -no-undefined -Wl,-Bsymbolic \
	-version-info $(shell $(call CUDART_NAMES,major)) \
	-Wl,--version-script=cudart_names.map -Wl,cudart_names.aliases
EXTRA_src_emulator_libcudart_la_DEPENDENCIES = cudart_names.map cudart_names.aliases

CUDART_NAMES = $(SHELL) $(srcdir)/src/cudart/list-names.sh $(1) $(CC) -E -P $(CUDA_CFLAGS) $(CPPFLAGS)
EXTRA_DIST += src/cudart/list-names.sh
CLEANFILES += cudart_names.def cudart_names.map cudart_names.aliases
BUILT_SOURCES += cudart_names.def
$(src_emulator_libcudart_la_OBJECTS): | cudart_names.def
cudart_names.%: src/cudart/list-names.sh config.h
	$(AM_V_GEN)$(call CUDART_NAMES,$*) >$@.tmp && mv $@.tmp $@
