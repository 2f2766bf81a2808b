check_PROGRAMS += examples/filter.example
EXTRA_DIST += examples/filter/columns.cuh examples/filter/interpreter.cu
examples_filter_example_LDADD = libgpuspec.la
examples_filter_example_SOURCES = $(EXAMPLE_SUPPORT) \
	examples/filter/compiler.c \
	examples/filter/engine.h \
	examples/filter/interpreter.c \
	examples/filter/main.c \
	examples/filter/parse.c \
	examples/filter/query.c examples/filter/query.h \
	examples/filter/table.c examples/filter/table.h
