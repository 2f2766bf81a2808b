#!/bin/sh
# Lists what the toolkit's cuda_runtime_api.h declares, for the stand-in libcudart.
# usage: list-names.sh def|aliases|map|major PREPROCESSOR [FLAG...]
set -eu
form=$1
shift

header() { printf '#include <cuda_runtime_api.h>\nmajor CUDART_VERSION\n' | "$@" -; }
major() { echo $(($(header "$@" | sed -n 's/^major //p') / 1000)); }

case $form in
    major) major "$@" ;;
    # Programs ask for each symbol in a version that is named after the library.
    map) echo "libcudart.so.$(major "$@") { global: cuda*; __cuda*; local: *; };" ;;
    def)
        header "$@" | sed -n \
            -e 's/.*cudaError_t  *\(cuda[A-Za-z0-9_]*\) *(.*/CUDART_FUNCTION(\1)/p' \
            -e 's/^ *\(cudaSuccess\) *=.*/CUDART_ERROR(\1)/p' \
            -e 's/^ *\(cudaError[A-Za-z0-9]*\) *=.*/CUDART_ERROR(\1)/p' | sort -u | grep .
        ;;
    # A linker script. A default stream for each thread makes no difference to the emulator.
    aliases)
        echo '__cudaLaunchKernel_ptsz = __cudaLaunchKernel;'
        header "$@" -DCUDA_API_PER_THREAD_DEFAULT_STREAM |
            sed -n 's/.*cudaError_t  *\(\(cuda[A-Za-z0-9_]*\)_pt[sd][zs]\) *(.*/\1 = \2;/p' |
            sort -u | grep .
        ;;
esac
