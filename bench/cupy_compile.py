"""CuPy's times for the kernels of compile.c and launch.c."""

import importlib
import importlib.util
import os
import statistics
import subprocess
import sys
import tempfile
import time
from typing import Any

SAMPLES = 9

SMALL = """extern "C" __global__ void k(float *y, const float *x, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] = x[i] * SALT + 1;
}"""

CUB = """#include <cub/block/block_reduce.cuh>
extern "C" __global__ void k(float *y, const float *x) {
  float sum = cub::BlockReduce<float, 256>().Sum(x[threadIdx.x] * SALT);
  if (threadIdx.x == 0) *y = sum;
}"""


def build_milliseconds(cupy: Any, source: str, first_salt: int) -> list[float]:
    times = []
    for salt in range(first_salt, first_salt + SAMPLES + 1):
        start = time.perf_counter()
        cupy.RawKernel(source.replace("SALT", str(salt)), "k", ("-std=c++17",)).compile()
        times.append((time.perf_counter() - start) * 1e3)
    return times


def launch_microseconds(cupy: Any, salt: int) -> float:
    kernel = cupy.RawKernel(SMALL.replace("SALT", str(salt)), "k")
    arguments = (cupy.empty(256, "f4"), cupy.empty(256, "f4"), 256)
    times = []
    for _ in range(51):
        cupy.cuda.runtime.deviceSynchronize()
        start = time.perf_counter()
        for _ in range(200):
            kernel((1,), (256,), arguments)
        times.append((time.perf_counter() - start) / 200 * 1e6)
    return statistics.median(times)


def measure(step: str, salt: int) -> None:
    cupy = importlib.import_module("cupy")
    cupy.cuda.runtime.free(0)
    first, *later = build_milliseconds(cupy, SMALL, salt)
    if step == "disk":
        print(f"disk hit: first {first:.3f} ms, later {statistics.median(later):.3f} ms")
        return
    print(f"cold, small kernel: {statistics.median(later):.1f} ms")
    next_cub = statistics.median(build_milliseconds(cupy, CUB, salt)[1:])
    print(f"cold, next CUB variant: {next_cub:.1f} ms")
    print(f"launch: {launch_microseconds(cupy, salt):.2f} us")


def main() -> None:
    if len(sys.argv) == 3:
        measure(sys.argv[1], int(sys.argv[2]))
    elif importlib.util.find_spec("cupy") is None:
        print("\nCuPy: skipped, since it is not installed")
    else:
        print("\nCuPy", flush=True)
        salt = str(time.time_ns() % 10**7)
        with tempfile.TemporaryDirectory() as cache:
            for step in ("cold", "disk"):
                environment = {**os.environ, "CUPY_CACHE_DIR": cache}
                subprocess.run([sys.executable, __file__, step, salt], env=environment, check=True)


if __name__ == "__main__":
    main()
