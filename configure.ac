AC_PREREQ([2.69])
AC_INIT([libgpuspec], [0.1.0])
AC_CONFIG_SRCDIR([include/gpuspec.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIR([m4])
AC_CONFIG_HEADERS([config.h])
AC_REQUIRE_AUX_FILE([tap-driver.sh])
AM_INIT_AUTOMAKE([1.14 foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_USE_SYSTEM_EXTENSIONS
AC_PROG_CXX
AC_PROG_AWK
AM_PROG_AR
LT_INIT
m4_ifndef([PKG_PROG_PKG_CONFIG], [m4_fatal([pkg.m4 is missing: install pkg-config])])
PKG_PROG_PKG_CONFIG
PKG_INSTALLDIR
AS_IF([test -z "$PKG_CONFIG"], [AC_MSG_ERROR([pkg-config is missing: install pkg-config])])

dnl The driver is opened at run time, so libcuda must stay out of LIBS.
AX_CHECK_CUDA([:], [AC_MSG_ERROR([$ax_cuda_problem])])

dnl GPUSPEC_REQUIRE(VARIABLE, PKG-CONFIG-NAMES, DEBIAN-PACKAGE, FEDORA-PACKAGE)
AC_DEFUN([GPUSPEC_REQUIRE], [
  for gpuspec_module in $2; do
    PKG_CHECK_EXISTS([$gpuspec_module], [break])
  done
  PKG_CHECK_MODULES([$1], [$gpuspec_module], [],
    [AC_MSG_ERROR([$1 is missing: install $3 (Debian, Ubuntu) or $4 (Fedora)])])
])
GPUSPEC_REQUIRE([LUA], ['lua5.4' 'lua-5.4' 'lua >= 5.4 lua < 5.5'], [liblua5.4-dev], [lua-devel])
GPUSPEC_REQUIRE([XXHASH], ['libxxhash >= 0.8'], [libxxhash-dev], [xxhash-devel])
GPUSPEC_REQUIRE([JANSSON], ['jansson >= 2.11'], [libjansson-dev], [jansson-devel])

AC_SEARCH_LIBS([pthread_create], [pthread], [], [AC_MSG_ERROR([POSIX threads are missing])])
AC_SEARCH_LIBS([dlopen], [dl], [], [AC_MSG_ERROR([dlopen is missing])])
AC_SEARCH_LIBS([fma], [m], [], [AC_MSG_ERROR([the maths library is missing])])
AC_SEARCH_LIBS([__cxa_demangle], [stdc++ c++abi], [],
  [AC_MSG_ERROR([the C++ runtime is missing: install g++ (Debian, Ubuntu) or gcc-c++ (Fedora)])])
AC_SUBST([STATIC_LIBS], ["$LUA_LIBS $XXHASH_LIBS $JANSSON_LIBS $LIBS"])

AC_ARG_WITH([mpi], [AS_HELP_STRING([--with-mpi], [let mpirun spread `gpuspec tune' over ranks])])
AS_IF([test "${with_mpi:-no}" != no],
  [GPUSPEC_REQUIRE([MPI], ['ompi-c' 'mpich' 'mpi-c'], [libopenmpi-dev], [openmpi-devel])
   AC_DEFINE([HAVE_MPI], [1], [Define if gpuspec tune can use MPI.])])

dnl Only `make check` needs these.
PKG_CHECK_MODULES([CHECK], [check >= 0.13], [have_check=yes], [have_check=no])
AM_CONDITIONAL([HAVE_CHECK], [test "$have_check" = yes])
AC_ARG_VAR([PYTHON], [Python 3 with NumPy and SciPy, for the tests])
AC_PATH_PROG([PYTHON], [python3], [python3])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [make compiler warnings errors])])
WARNING_CFLAGS="-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wformat=2 -Wundef -Wvla \
-Wstrict-prototypes -Wmissing-prototypes -Wwrite-strings"
AS_IF([test "$enable_werror" = yes], [WARNING_CFLAGS="$WARNING_CFLAGS -Werror"])
AC_SUBST([WARNING_CFLAGS])

dnl Make passes the directories as flags, and would not rebuild for new ones.
AC_DEFINE_UNQUOTED([CONFIGURED_DIRECTORIES], ["$prefix $exec_prefix $libdir $datarootdir $datadir"],
  [Changes this file, and so rebuilds everything, when the installation moves.])

AC_CONFIG_FILES([Makefile gpuspec.pc])
AC_OUTPUT
