ACLOCAL_AMFLAGS = -I m4

# NVIDIA's headers are not written for our warnings, so they count as system headers.
PUBLIC_CPPFLAGS = -I$(top_srcdir)/include
AM_CPPFLAGS = -include config.h $(PUBLIC_CPPFLAGS) -I$(top_srcdir)/src -I$(top_srcdir)/tests \
	$(patsubst -I%,-isystem %,$(CUDA_CFLAGS) $(LUA_CFLAGS)) $(XXHASH_CFLAGS) $(JANSSON_CFLAGS) \
	$(CHECK_CFLAGS)
AM_CFLAGS = -std=c11 -pthread -fvisibility=hidden $(WARNING_CFLAGS)

# Each folder's local.mk adds to these.
noinst_LTLIBRARIES =
check_LTLIBRARIES =
check_PROGRAMS =
check_DATA =
EXTRA_PROGRAMS =
BENCHMARKS =
TESTS =
BUILT_SOURCES =
CLEANFILES = $(EXTRA_PROGRAMS)
EXTRA_DIST =

include_HEADERS = include/gpuspec.h
gpuspecincludedir = $(includedir)/gpuspec
gpuspecinclude_HEADERS = include/gpuspec/error.h
pkgconfig_DATA = gpuspec.pc
aclocaldir = $(datadir)/aclocal
dist_aclocal_DATA = m4/ax_check_cuda.m4

include src/base/local.mk
include src/ptx/local.mk
include src/emulator/local.mk
include tests/local.mk
include bench/local.mk
