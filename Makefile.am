ACLOCAL_AMFLAGS = -I m4

# The package is libgpuspec; its directories are named as its program is.
pkgdatadir = $(datadir)/gpuspec
pkglibdir = $(libdir)/gpuspec

# NVIDIA's headers are not written for our warnings, so they count as system headers.
PUBLIC_CPPFLAGS = -I$(top_srcdir)/include
AM_CPPFLAGS = -include config.h $(PUBLIC_CPPFLAGS) -I$(top_srcdir)/src -I$(top_srcdir)/tests \
	$(patsubst -I%,-isystem %,$(CUDA_CFLAGS) $(LUA_CFLAGS)) $(XXHASH_CFLAGS) $(JANSSON_CFLAGS) \
	$(CHECK_CFLAGS) -DHELPER_DIR='"$(helperdir)"' \
	-DTEMPLATE_DIR='"$(templatedir)"' -DEMULATOR_DIR='"$(pkglibdir)/emulator"'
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

# A sed command that fills in @NAME@ for each name in $(1). Make does this, since configure leaves
# ${prefix} in the directories.
SUBSTITUTE = sed $(foreach name,$(1),-e 's|@$(name)@|$($(name))|g')

dist_doc_DATA = README.md $(wildcard $(srcdir)/NEWS)
manualdir = $(docdir)/docs
dist_manual_DATA = $(wildcard $(srcdir)/docs/*.md $(srcdir)/docs/*.svg)

include_HEADERS = include/gpuspec.h
gpuspecincludedir = $(includedir)/gpuspec
gpuspecinclude_HEADERS = \
	include/gpuspec/bundle.h \
	include/gpuspec/cache.h \
	include/gpuspec/config.h \
	include/gpuspec/context.h \
	include/gpuspec/error.h \
	include/gpuspec/fields.h \
	include/gpuspec/generator.h \
	include/gpuspec/kernel.h \
	include/gpuspec/launch.h \
	include/gpuspec/memory.h \
	include/gpuspec/ops.h \
	include/gpuspec/program.h \
	include/gpuspec/search.h \
	include/gpuspec/tune.h \
	include/gpuspec/types.h
pkgconfig_DATA = gpuspec.pc
aclocaldir = $(datadir)/aclocal
dist_aclocal_DATA = m4/ax_check_cuda.m4

# The tests link this, to reach what the installed library hides.
noinst_LTLIBRARIES += libinternal.la
libinternal_la_SOURCES =
nodist_libinternal_la_SOURCES = embedded_files.c
libinternal_la_LIBADD = libemulator.la libptx.la libbase.la $(LUA_LIBS) $(JANSSON_LIBS)

lib_LTLIBRARIES = libgpuspec.la
libgpuspec_la_SOURCES =
libgpuspec_la_LIBADD = libinternal.la
libgpuspec_la_LDFLAGS = -version-info 0:0:0 -no-undefined -Wl,-Bsymbolic-functions

CLEANFILES += embedded_files.c
embedded_files.c: src/base/embed.sh $(dist_template_DATA) $(NVRTC_INCLUDES)
	$(AM_V_GEN)(cd $(srcdir) && $(SHELL) src/base/embed.sh gsp_shipped_templates $(dist_template_DATA) && \
		$(SHELL) src/base/embed.sh gsp_nvrtc_headers $(NVRTC_INCLUDES)) >$@.partial && mv $@.partial $@

install-exec-hook:
	@case '$(NVCC)' in '$(abs_builddir)'/*) echo 'libgpuspec will compile kernels with $(NVCC).' \
		'Keep that toolkit, or move it and name its nvcc in GPUSPEC_NVCC.' ;; esac

# A folder includes only those before it.
include src/base/local.mk
include src/search/local.mk
include src/config/local.mk
include src/report/local.mk
include src/ptx/local.mk
include src/generate/local.mk
include src/compile/local.mk
include src/store/local.mk
include src/emulator/local.mk
include src/cudart/local.mk
include src/device/local.mk
include src/core/local.mk
include src/tune/local.mk
include src/ops/local.mk
include src/cli/local.mk
include ptx-templates/local.mk
include cmake/local.mk
include man/local.mk
include tests/local.mk
include examples/local.mk
include bench/local.mk
