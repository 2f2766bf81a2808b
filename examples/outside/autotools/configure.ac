AC_INIT([app], [1.0])
AM_INIT_AUTOMAKE([foreign])
AC_PROG_CC
PKG_CHECK_MODULES([GPUSPEC], [gpuspec >= 0.1])

dnl Only a project that calls CUDA itself needs this. The macro is installed with libgpuspec.
AX_CHECK_CUDA([:], [AC_MSG_WARN([$ax_cuda_problem])])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
