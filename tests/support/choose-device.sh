#!/bin/sh
# Prints the device for tests and the demo: the user's choice, else a GPU, else the emulator.
# usage: choose-device.sh GPUSPEC-PROGRAM
if [ -n "${GPUSPEC_DEVICE:-}" ]; then
    echo "$GPUSPEC_DEVICE"
elif "$1" info | grep -q '(in use)'; then
    echo gpu
else
    echo "There is no GPU, so kernels run on the CPU emulator (GPUSPEC_DEVICE=cpu)." >&2
    echo cpu
fi
