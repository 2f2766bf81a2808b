"""Configs per second of `gpuspec tune` and of Kernel Tuner, by brute force with cold caches."""

import argparse
import importlib.metadata
import importlib.util
import json
import multiprocessing
import os
import shutil
import statistics
import subprocess
import tempfile
import time
import traceback
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import peer
import workload
from workload import Config, Outcome

TARGET_RATIO = 12
COMPILERS = "nvcc", "nvrtc"  # the default, and the one that Kernel Tuner uses


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gpuspec", help="the gpuspec program")
    parser.add_argument("--size", type=int, default=4096, help="the image's width and height")
    parser.add_argument(
        "--subset", type=int, default=32, help="configs for Kernel Tuner; 0 leaves it out"
    )
    parser.add_argument("--all", action="store_true", help="give Kernel Tuner every config")
    parser.add_argument("--keep", type=Path, help="a directory for gpuspec's T4 and HTML reports")
    parser.add_argument("--any-device", action="store_true", help="run on the emulator too")
    return parser.parse_args()


def is_installed(module: str) -> bool:
    try:
        return importlib.util.find_spec(module) is not None
    except ModuleNotFoundError:
        return False


def has_gpu(gpuspec: str) -> bool:
    info = subprocess.run([gpuspec, "info"], capture_output=True, text=True, check=False)
    return os.environ.get("GPUSPEC_DEVICE") != "cpu" and "(in use)" in info.stdout


def tune_command(gpuspec: str, size: int, directory: Path) -> list[str]:
    command = [gpuspec, "tune", str(workload.SOURCE), "--kernel", workload.KERNEL]
    command += ["-s", f"image_size={size}", "--size", f"{size},{size}"]
    command += ["--tile", "block_size_x*tile_size_x,block_size_y*tile_size_y"]
    for name, values in workload.CHOICES.items():
        command += ["--try", f"{name}={','.join(map(str, values))}"]
    for rule in workload.CONSTRAINTS:
        command += ["--where", rule]
    command += ["--strategy", "exhaustive", "--budget", "600s"]
    command += ["--t4", f"{directory}/tuning.json", "--report", f"{directory}/tuning.html"]
    command += [f"out:{directory}/output.npy:f32:{size}x{size}", f"in:{directory}/input.npy"]
    return [*command, f"var:weights:{directory}/weights.npy"]


def read_t4(path: Path, seconds: float) -> Outcome:
    outcome = Outcome(seconds, {}, {})
    for result in json.loads(path.read_text())["results"]:
        if result["invalidity"] == "correct":
            config = workload.config_of(result["configuration"])
            times = {entry["name"]: entry["value"] for entry in result["measurements"]}
            outcome.milliseconds[config] = times.get("final_time", times["time"])
            outcome.compile_seconds[config] = result["times"]["compilation_time"] / 1e3
    return outcome


def run_gpuspec(gpuspec: str, compiler: str, size: int, directory: Path) -> Outcome:
    caches = ("GPUSPEC_CACHE_DIR", "GPUSPEC_TUNING_DIR", "CUDA_CACHE_PATH")
    environment = {**os.environ, **{name: str(directory / compiler / name) for name in caches}}
    environment["GPUSPEC_COMPILER"] = compiler
    start = time.perf_counter()
    subprocess.run(tune_command(gpuspec, size, directory), env=environment, check=True)
    return read_t4(directory / "tuning.json", time.perf_counter() - start)


def run_peer(configs: list[Config], size: int, directory: Path) -> tuple[str, Outcome] | None:
    """By the first backend that works."""
    for backend in (name for name, package in peer.BACKENDS.items() if is_installed(package)):
        name = f"Kernel Tuner {importlib.metadata.version('kernel_tuner')} ({backend})"
        try:
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
                return name, process.submit(peer.tune, backend, configs, size, directory).result()
        except Exception:
            print(f"{name} failed:\n{traceback.format_exc()}", flush=True)
    return None


def print_outcome(name: str, outcome: Outcome, configs: list[Config]) -> None:
    count = len(outcome.milliseconds)
    print(f"{name}: {count} configs in {outcome.seconds:.1f} s, {outcome.rate:.2f} configs/s")
    if set(outcome.milliseconds) != set(configs):
        print(f"  these are NOT the {len(configs)} configs that it was given")
    print_part("its configs", outcome, configs)


def print_part(label: str, outcome: Outcome, configs: list[Config]) -> None:
    ran = [config for config in configs if config in outcome.milliseconds]
    if ran:
        best = min(ran, key=outcome.milliseconds.__getitem__)
        compiling = [outcome.compile_seconds[config] for config in ran]
        print(
            f"  {label}: compiling took {sum(compiling):.1f} s in sum,"
            f" {statistics.mean(compiling):.2f} s a config;"
            f" best {outcome.milliseconds[best]:.4f} ms at {best}",
            flush=True,
        )


def compare(ours: dict[str, Outcome], subset: list[Config], size: int, directory: Path) -> None:
    if len(subset) < len(workload.all_configs()):
        for compiler, outcome in ours.items():
            print_part(f"the subset of {len(subset)}, {compiler}", outcome, subset)
        print("Kernel Tuner gets only that evenly spread subset; --all gives it every config.")
    result = run_peer(subset, size, directory)
    if result is None:
        print("Kernel Tuner: no figure, since neither CuPy nor cuda-python ran it")
        return
    name, theirs = result
    print_outcome(name, theirs, subset)
    for compiler, outcome in ours.items() if theirs.rate else ():
        print(f"ratio with {compiler}: {outcome.rate / theirs.rate:.1f}x (target {TARGET_RATIO}x)")
        # Its start-up weighs more on a subset than it would on the whole.
        bound = outcome.rate * statistics.mean(theirs.compile_seconds.values())
        print(f"  if only Kernel Tuner's compiling counts: {bound:.1f}x")


def measure(options: argparse.Namespace, directory: Path) -> None:
    configs = workload.all_configs()
    workload.write_inputs(directory, options.size)
    ours = {name: run_gpuspec(options.gpuspec, name, options.size, directory) for name in COMPILERS}
    if options.keep:
        options.keep.mkdir(parents=True, exist_ok=True)
        for report in directory.glob("tuning.*"):
            shutil.copy(report, options.keep)
    print(f"\nA config is ({', '.join(workload.CHOICES)}).")
    for compiler, outcome in ours.items():
        print_outcome(f"gpuspec with {compiler}", outcome, configs)
    subset = configs if options.all else workload.spread_subset(configs, options.subset)
    if not is_installed("kernel_tuner"):
        print("Kernel Tuner: skipped, since it is not installed")
    elif subset:
        compare(ours, subset, options.size, directory)


def main() -> None:
    options = parse_options()
    if not options.any_device and not has_gpu(options.gpuspec):
        print("\nTuning rate: skipped, since there is no GPU")
    elif not is_installed("numpy"):
        print("\nTuning rate: skipped, since NumPy is not installed")
    else:
        side = workload.FILTER_SIZE
        print(f"\nTuning rate: {side}x{side} convolution, f32 {options.size}^2", flush=True)
        with tempfile.TemporaryDirectory() as directory:
            measure(options, Path(directory))


if __name__ == "__main__":
    main()
