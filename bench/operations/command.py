"""Times `gpuspec apply` as a whole, beside a Python script that does the same with CuPy."""

import importlib.util
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy

SIDES, REPEATS = (64, 8192), 3
SCRIPT = """import cupy, numpy, cupyx.scipy.ndimage as filters
numpy.save("out.npy", filters.median_filter(cupy.asarray(numpy.load("in.npy")), 5).get())"""


def time_runs(command: list[str], folder: str) -> str:
    """The first run finds no cache, and the later ones find what it left."""
    seconds = []
    with tempfile.TemporaryDirectory() as cache:
        names = "GPUSPEC_CACHE_DIR", "CUPY_CACHE_DIR", "CUDA_CACHE_PATH"
        environment = os.environ | dict.fromkeys(names, cache)
        for _ in range(1 + REPEATS):
            start = time.perf_counter()
            subprocess.run(command, cwd=folder, env=environment, check=True)
            seconds.append(time.perf_counter() - start)
    return f"first {seconds[0]:5.2f} s, later {statistics.median(seconds[1:]):5.2f} s"


def main() -> None:
    apply = [str(Path(sys.argv[1]).resolve()), "apply", "rank", "-s", "size=5"]
    apply += ["in.npy", "-o", "out.npy"]
    random = numpy.random.default_rng(3)
    with tempfile.TemporaryDirectory() as folder:
        for side in SIDES:
            numpy.save(Path(folder) / "in.npy", random.random((side, side), numpy.float32))
            try:
                line = f"gpuspec apply: {time_runs(apply, folder)}"
            except subprocess.CalledProcessError:
                print("gpuspec apply: skipped, since it cannot run here")
                return
            if importlib.util.find_spec("cupy"):
                line += f"   CuPy: {time_runs([sys.executable, '-c', SCRIPT], folder)}"
            print(f"median 5x5 of {side:4}x{side:<4} f32, file to file   {line}")


if __name__ == "__main__":
    main()
