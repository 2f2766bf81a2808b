# tests/examples builds the three projects. This build only makes sure that their program compiles.
check_PROGRAMS += examples/outside/app.example
examples_outside_app_example_SOURCES = examples/outside/app.c
examples_outside_app_example_LDADD = libgpuspec.la

EXTRA_DIST += \
	examples/outside/autotools/Makefile.am \
	examples/outside/autotools/app.c \
	examples/outside/autotools/configure.ac \
	examples/outside/cmake/CMakeLists.txt \
	examples/outside/cmake/app.c \
	examples/outside/pkg-config/Makefile \
	examples/outside/pkg-config/app.c
