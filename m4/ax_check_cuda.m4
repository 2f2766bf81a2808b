AC_DEFUN([AX_CHECK_CUDA], [
AC_ARG_WITH([cuda], [AS_HELP_STRING([--with-cuda=PREFIX], [the CUDA toolkit])], [], [with_cuda=/usr/local/cuda])
AC_SUBST([CUDA_CFLAGS], ["-I$with_cuda/include"])
AC_SUBST([CUDA_LDFLAGS], ["-L$with_cuda/lib64 -L$with_cuda/lib64/stubs"])
AC_SUBST([CUDA_LIBS], [-lcuda])
AC_SUBST([NVCC], ["$with_cuda/bin/nvcc"])
AC_DEFINE_UNQUOTED([NVCC_PATH], ["$NVCC"], [The nvcc that configure found.])
])
