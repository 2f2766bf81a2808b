bin_PROGRAMS = gpuspec
gpuspec_CPPFLAGS = $(AM_CPPFLAGS) $(patsubst -I%,-isystem %,$(MPI_CFLAGS))
gpuspec_LDADD = libgpuspec.la $(MPI_LIBS)
gpuspec_SOURCES = \
	src/cli/apply.c \
	src/cli/argument.c src/cli/argument.h \
	src/cli/bundle.c \
	src/cli/cli.h \
	src/cli/command_line.c \
	src/cli/emulate.c \
	src/cli/inputs.c \
	src/cli/inspect.c \
	src/cli/job.h \
	src/cli/main.c \
	src/cli/npy.c src/cli/npy.h \
	src/cli/npy_header.c \
	src/cli/output.c src/cli/output.h \
	src/cli/run.c \
	src/cli/search.c \
	src/cli/signals.c \
	src/cli/team.c \
	src/cli/translate.c \
	src/cli/tune.c
