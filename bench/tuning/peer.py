"""Kernel Tuner's side, with its default options."""

import importlib
import numbers
import os
import time
from pathlib import Path

from workload import CHOICES, KERNEL, SOURCE, Config, Outcome, config_of

# Kernel Tuner's name for each backend, and the package that it needs. It prefers the first.
BACKENDS = {"nvcuda": "cuda.bindings", "cupy": "cupy"}


def tune(backend: str, configs: list[Config], size: int, directory: Path) -> Outcome:
    """Needs a process of its own, since the caches are chosen when CUDA starts."""
    os.chdir(directory)
    for variable in ("CUPY_CACHE_DIR", "CUDA_CACHE_PATH"):
        os.environ[variable] = str(directory / f"{backend}-{variable}")
    # Imports stay off the clock.
    numpy = importlib.import_module("numpy")
    kernel_tuner = importlib.import_module("kernel_tuner")
    importlib.import_module(f"kernel_tuner.backends.{backend}")
    arguments = [numpy.zeros((size, size), "float32"), numpy.load("input.npy")]

    def is_listed(values: dict[str, int]) -> bool:
        return config_of(values) in configs

    start = time.perf_counter()
    results, _ = kernel_tuner.tune_kernel(
        KERNEL,
        SOURCE.read_text(),
        (size, size),
        arguments,
        CHOICES,
        grid_div_x=["block_size_x", "tile_size_x"],
        grid_div_y=["block_size_y", "tile_size_y"],
        restrictions=is_listed,
        cmem_args={"weights": numpy.load("weights.npy")},
        compiler_options=[f"-Dimage_size={size}"],
        lang=backend,
        quiet=True,
    )
    seconds = time.perf_counter() - start
    ran = {config_of(r): r for r in results if isinstance(r.get("time"), numbers.Real)}
    return Outcome(
        seconds,
        {config: float(result["time"]) for config, result in ran.items()},
        {config: result["compile_time"] / 1e3 for config, result in ran.items()},
    )
