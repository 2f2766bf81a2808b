bin_PROGRAMS = gpuspec
gpuspec_LDADD = libgpuspec.la
gpuspec_SOURCES = \
	src/cli/apply.c \
	src/cli/argument.c src/cli/argument.h \
	src/cli/bundle.c \
	src/cli/cli.h \
	src/cli/command_line.c \
	src/cli/emulate.c \
	src/cli/inputs.c \
	src/cli/inspect.c \
	src/cli/main.c \
	src/cli/npy.c src/cli/npy.h \
	src/cli/npy_header.c \
	src/cli/output.c src/cli/output.h \
	src/cli/run.c \
	src/cli/signals.c \
	src/cli/translate.c
