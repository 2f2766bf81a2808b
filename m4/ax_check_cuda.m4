# SYNOPSIS
#
#   AX_CHECK_CUDA([IF-FOUND], [IF-NOT-FOUND])
#
# DESCRIPTION
#
#   Finds nvcc, cuda.h and libcuda.so (the stub will do) for the CUDA Driver API.
#
#   The toolkit is the one at --with-cuda=PREFIX, else the one that NVCC=PROGRAM
#   belongs to. With neither, it is the first of /usr/local/cuda, $CUDA_HOME and
#   that of the nvcc on PATH to hold both nvcc and cuda.h. If the toolkit has no
#   stub, the driver's own libcuda.so is used.
#
#   Substitutes CUDA_CFLAGS, CUDA_LDFLAGS, CUDA_LIBS and NVCC (all empty on
#   failure) and defines NVCC_PATH. CFLAGS, CPPFLAGS and LDFLAGS stay as they were.
#
#   IF-FOUND defaults to adding libcuda to LIBS. IF-NOT-FOUND defaults to stopping
#   with $ax_cuda_problem, which names the missing piece, the places tried and
#   the remedy.

#serial 1

AC_DEFUN([AX_CHECK_CUDA], [
AC_REQUIRE([_AX_CUDA_SETUP])
ax_cuda_problem=
AS_IF([ax_cuda_find_toolkit && ax_cuda_find_libcuda],
  [NVCC=$ax_cuda_nvcc
   AC_DEFINE_UNQUOTED([NVCC_PATH], ["$NVCC"], [The nvcc that configure found.])
   m4_default([$1], [LIBS="$CUDA_LDFLAGS $CUDA_LIBS $LIBS"])],
  [CUDA_CFLAGS= CUDA_LDFLAGS= CUDA_LIBS= NVCC=
   m4_default([$2], [AC_MSG_ERROR([$ax_cuda_problem])])])
AC_SUBST([CUDA_CFLAGS])
AC_SUBST([CUDA_LDFLAGS])
AC_SUBST([CUDA_LIBS])
])

# The options, and the search as shell functions. $[1] is a function's argument.
AC_DEFUN([_AX_CUDA_SETUP], [
AC_REQUIRE([AC_PROG_CC])
AC_ARG_WITH([cuda], [AS_HELP_STRING([--with-cuda=PREFIX],
  [the CUDA toolkit @<:@/usr/local/cuda, then CUDA_HOME, then the nvcc on PATH@:>@])])
AC_ARG_VAR([NVCC], [the CUDA compiler; its toolkit is used unless --with-cuda names one])

ax_cuda_cpu=`$CC -dumpmachine 2>/dev/null | sed 's/-.*//'`
ax_cuda_targets=targets/$ax_cuda_cpu-linux
test "$ax_cuda_cpu" = aarch64 && ax_cuda_targets="targets/sbsa-linux $ax_cuda_targets"

# Prints the absolute path of the nvcc named $[1]. Through a link, nvcc cannot find its
# own files; but a link to another program, such as ccache, works only as a link.
ax_cuda_locate_nvcc () (
  path=`command -v "$[1]"` && test -f "$path" || exit
  test -h "$path" && real=`readlink -f "$path"` && test "${real##*/}" = nvcc && path=$real
  CDPATH= cd "${path%/*}" && printf '%s\n' "$PWD/${path##*/}"
)

# Succeeds if the toolkit at $[1] has cuda.h and an nvcc that runs: $[2], else its own.
ax_cuda_try_prefix () {
  ax_cuda_root=`CDPATH= cd "$[1]" 2>/dev/null && pwd` || ax_cuda_root=$[1]
  # A release of the HPC SDK keeps its toolkit one level down.
  test -d "$ax_cuda_root/compilers" && ax_cuda_root=$ax_cuda_root/cuda
  ax_cuda_nvcc=`ax_cuda_locate_nvcc "${2:-$ax_cuda_root/bin/nvcc}"` || {
    ax_cuda_tried="$ax_cuda_tried; no nvcc at ${2:-$ax_cuda_root/bin/nvcc}"
    return 1
  }
  "$ax_cuda_nvcc" --version >&AS_MESSAGE_LOG_FD 2>&1 || {
    ax_cuda_tried="$ax_cuda_tried; $ax_cuda_nvcc does not run"
    return 1
  }
  ax_cuda_missing=cuda.h
  for ax_cuda_dir in "" $ax_cuda_targets; do
    ax_cuda_include=$ax_cuda_root/${ax_cuda_dir:+$ax_cuda_dir/}include
    test -f "$ax_cuda_include/cuda.h" && return
    ax_cuda_tried="$ax_cuda_tried; no cuda.h in $ax_cuda_include"
  done
  return 1
}

# Tries the toolkit of the nvcc named $[1]. That may be a wrapper, so ask it where the
# real one is; Debian's keeps the headers beside the wrapper instead.
ax_cuda_try_nvcc () {
  ax_cuda_front=`ax_cuda_locate_nvcc "$[1]"` || {
    ax_cuda_tried="$ax_cuda_tried; no $[2]"
    return 1
  }
  ax_cuda_here=`"$ax_cuda_front" --dryrun -E -x cu /dev/null 2>&1 | sed -n 's/^#. _HERE_=//p'`
  test -n "$ax_cuda_here" && test "$ax_cuda_here" != "${ax_cuda_front%/*}" &&
    ax_cuda_try_prefix "$ax_cuda_here/.." "$ax_cuda_front" && return
  ax_cuda_try_prefix "`cd -P "${ax_cuda_front%/*}/.." && pwd`" "$ax_cuda_front"
}

ax_cuda_find_toolkit () {
  ax_cuda_missing=nvcc ax_cuda_tried=
  AC_MSG_CHECKING([for the CUDA toolkit])
  case $with_cuda in
    no) ax_cuda_problem="CUDA is turned off by --without-cuda: leave that option out"
        false ;;
    "" | yes)
      if test -n "$NVCC"; then
        ax_cuda_try_nvcc "$NVCC" "program NVCC=$NVCC"
      else
        ax_cuda_try_prefix /usr/local/cuda ||
          { test -n "$CUDA_HOME" && ax_cuda_try_prefix "$CUDA_HOME"; } ||
          ax_cuda_try_nvcc nvcc "nvcc on PATH"
      fi ;;
    *) ax_cuda_try_prefix "$with_cuda" "$NVCC" ;;
  esac || {
    AC_MSG_RESULT([no])
    test -n "$ax_cuda_problem" || ax_cuda_problem="$ax_cuda_missing is missing\
 (${ax_cuda_tried#; }): install the CUDA toolkit, or name it with --with-cuda=PREFIX"
    return 1
  }
  AC_MSG_RESULT([$ax_cuda_nvcc, $ax_cuda_include/cuda.h])
  case $ax_cuda_root$ax_cuda_nvcc in
    *[[\ \"\#\$\&\'\(\)\;\<\>\\\`\|]]*)
      ax_cuda_problem="make cannot use a path with spaces or shell characters ($ax_cuda_root):\
 link to the toolkit from a plain path, and name the link with --with-cuda=PREFIX"
      return 1 ;;
  esac
  # Naming /usr/include breaks #include_next in the C++ library.
  CUDA_CFLAGS=-I$ax_cuda_include
  test "$ax_cuda_include" != /usr/include || CUDA_CFLAGS=
}

# Succeeds if a Driver API program links with the flags $[1], and keeps them.
ax_cuda_try_link () {
  CUDA_LDFLAGS=${1# } CUDA_LIBS=-lcuda
  ax_cuda_saved_CPPFLAGS=$CPPFLAGS ax_cuda_saved_LDFLAGS=$LDFLAGS ax_cuda_saved_LIBS=$LIBS
  CPPFLAGS="$CUDA_CFLAGS $CPPFLAGS" LDFLAGS="$CUDA_LDFLAGS $LDFLAGS" LIBS="$CUDA_LIBS $LIBS"
  AC_LANG_PUSH([C])
  AC_LINK_IFELSE([AC_LANG_PROGRAM([[#include <cuda.h>]], [[return (int)cuInit(0);]])],
    [ax_cuda_links=yes], [ax_cuda_links=no])
  AC_LANG_POP([C])
  CPPFLAGS=$ax_cuda_saved_CPPFLAGS LDFLAGS=$ax_cuda_saved_LDFLAGS LIBS=$ax_cuda_saved_LIBS
  test $ax_cuda_links = yes
}

# Prints the folders where the loader sees a driver. The linker may not search them (WSL).
ax_cuda_driver_dirs () (
  PATH=$PATH:/sbin:/usr/sbin
  ldconfig -p 2>/dev/null | sed -n 's|.* => \(.*\)/libcuda\.so\.1$|\1|p'
)

ax_cuda_find_libcuda () {
  AC_MSG_CHECKING([for libcuda.so])
  ax_cuda_flags= ax_cuda_tried=
  for ax_cuda_dir in lib64 `printf '%s/lib ' $ax_cuda_targets` lib/$ax_cuda_cpu-linux-gnu lib; do
    ax_cuda_dir=$ax_cuda_root/$ax_cuda_dir
    ax_cuda_tried="$ax_cuda_tried$ax_cuda_dir, "
    if test -f "$ax_cuda_dir/stubs/libcuda.so"; then
      ax_cuda_flags="-L$ax_cuda_dir -L$ax_cuda_dir/stubs"
      break
    fi
    test -z "$ax_cuda_flags" && ls "$ax_cuda_dir"/libcuda* >/dev/null 2>&1 &&
      ax_cuda_flags=-L$ax_cuda_dir
  done
  for ax_cuda_dir in "" `ax_cuda_driver_dirs`; do
    if ax_cuda_try_link "$ax_cuda_flags${ax_cuda_dir:+ -L$ax_cuda_dir}"; then
      AC_MSG_RESULT([$CUDA_LDFLAGS $CUDA_LIBS])
      return
    fi
    ax_cuda_tried="$ax_cuda_tried${ax_cuda_dir:-stubs/ in each}, "
  done
  AC_MSG_RESULT([no])
  ax_cuda_problem="libcuda.so is missing, or a program that uses cuda.h does not link with it\
 (tried ${ax_cuda_tried}and the linker's own path; see config.log): install the NVIDIA driver\
 or the toolkit's stub (cuda-driver-dev), or name its folder with LDFLAGS=-LDIR"
  return 1
}
])
