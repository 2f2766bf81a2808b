"""Times the operations beside their peers and a copy, in one run, and checks them against CuPy."""

import argparse
import ctypes
import json
import math
import os
import re
import sys
import time
from pathlib import Path
from typing import Any

import numpy

import frameworks
import vendor
from cases import CASES, UNSEEN, Case
from library import POINTER, SIZE, TYPES, Array, Library, numpy_type
from typed import typed_call

PEERS: dict[str, Any] = vendor.PEERS | frameworks.PEERS
POOL_BYTES, SAMPLE_BYTES = 640 << 20, (16 << 20) + 4096


class Memory:
    """Random inputs of each type, and room for the outputs."""

    def __init__(self, gpu: Library) -> None:
        self.gpu = gpu
        self.ours, self.theirs = gpu.alloc(POOL_BYTES), gpu.alloc(POOL_BYTES)
        self.pools: dict[str, int] = {}

    def pool(self, dtype: str) -> int:
        if dtype not in self.pools:
            kind, random = numpy_type(dtype), numpy.random.default_rng(2)
            sample = numpy.frombuffer(random.bytes(SAMPLE_BYTES), kind)
            sample = random.uniform(-1, 1, len(sample)).astype(kind) if kind.kind == "f" else sample
            start = self.pools[dtype] = self.gpu.alloc(POOL_BYTES + SAMPLE_BYTES)
            self.gpu.copy(start, sample.ctypes.data, SAMPLE_BYTES)
            for offset in range(SAMPLE_BYTES, POOL_BYTES, SAMPLE_BYTES):
                self.gpu.copy(start + offset, start, SAMPLE_BYTES)
            self.gpu.wait()
        return self.pools[dtype]

    def inputs(self, case: Case) -> list[Array]:
        arrays, start = [], self.pool(case.dtype) + case.offset * numpy_type(case.dtype).itemsize
        for shape in case.shapes:
            arrays.append(Array(start, TYPES[case.dtype], len(shape), shape))
            start += -(-arrays[-1].nbytes // 256) * 256
        return arrays


def prepare(gpu: Library, memory: Memory, case: Case) -> tuple[Array, list[Array], Any, float]:
    """Also gives the arguments of gpuspec_apply, and the seconds of its first call."""
    inputs, out = memory.inputs(case), Array()
    listed = (Array * len(inputs))(*inputs)
    arguments = case.operation.encode(), gpu.config(case.options), ctypes.byref(out), listed
    start = time.perf_counter()
    gpu.call("apply", gpu.context, *arguments, SIZE(len(inputs)), None)
    gpu.wait()
    seconds = time.perf_counter() - start
    gpu.c.gpuspec_free(gpu.context, POINTER(out.data))
    out.data = memory.ours + case.offset * out.dtype.itemsize
    return out, inputs, (*arguments, SIZE(len(inputs))), seconds


def time_peers(gpu: Library, names: list[str], case: Case, out: Array, inputs: list[Array]) -> Any:
    times = {}
    for name in names:
        try:
            call = PEERS[name](gpu, case, out, inputs)
            if call:
                times[name] = gpu.milliseconds(call)
        except Exception as problem:
            print(f"  {name} is left out: {str(problem)[:200]}", file=sys.stderr)
    return times


def measure(gpu: Library, memory: Memory, case: Case, peers: list[str]) -> dict[str, Any]:
    out, inputs, _, first_seconds = prepare(gpu, memory, case)
    gpu.call("fill_async", gpu.context, POINTER(out.data), 0xFF, SIZE(out.nbytes), None)
    ours = gpu.milliseconds(typed_call(gpu, case, out, inputs))
    moved = (out.nbytes + sum(array.nbytes for array in inputs)) // 2
    copy = gpu.milliseconds(lambda: gpu.copy(memory.theirs, inputs[0].data, moved))
    times = time_peers(
        gpu, peers, case, Array(memory.theirs, out.type, out.ndim, out.extents), inputs
    )
    right = "CuPy" not in times or frameworks.agrees(
        case, out, frameworks.cupy(gpu, case, out, inputs)()
    )
    return {
        "name": case.name,
        "operation": case.operation,
        "ours": ours,
        "copy": copy,
        "peers": times,
        "target": case.target,
        "unseen": any(case is other for other in UNSEEN),
        "first_seconds": first_seconds,
        "right": right,
    }


def describe(row: dict[str, Any]) -> str:
    peer = min(row["peers"], key=row["peers"].get, default="")
    best = row["peers"].get(peer, math.nan)
    text = f"{row['name']:46}{row['ours']:8.4f}{row['copy']:8.4f}{best:9.4f} {peer:14}"
    text += f"{best / row['ours']:6.2f}x{row['first_seconds']:6.2f} s"
    if row["target"]:
        text += f"  {row['target']:.3f} {'met' if row['ours'] <= row['target'] else 'MISSED'}"
    return text + ("" if row["right"] else "  WRONG")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", help="the path of libgpuspec.so")
    parser.add_argument("--only", default="", help="a pattern for the cases' names")
    parser.add_argument("--peers", default=",".join(PEERS), help="with commas between")
    parser.add_argument("--tune", type=float, metavar="SECONDS", help="tune each case instead")
    parser.add_argument("--json", type=Path, help="gets every figure")
    options = parser.parse_args()
    os.environ |= {"GPUSPEC_CACHE_DIR": "off", "GPUSPEC_TUNING_DIR": "off"}
    os.environ["CUDA_CACHE_DISABLE"] = "1"  # or the driver remembers a PTX template
    gpu = Library(options.library)
    try:
        device = gpu.device_name()
    except RuntimeError:
        print("\noperations: skipped, since there is no GPU")
        return 0
    print(
        f"\noperations, ms, on {device}\n{'':50}ours    copy   best peer          ratio  1st call"
    )
    memory, rows = Memory(gpu), []
    for case in (case for case in CASES if re.search(options.only, case.name)):
        if options.tune:
            print(case.name, gpu.tune(prepare(gpu, memory, case)[2], options.tune), flush=True)
            continue
        rows.append(measure(gpu, memory, case, [name for name in options.peers.split(",") if name]))
        print(describe(rows[-1]), flush=True)
        if options.json:
            options.json.write_text(json.dumps({"device": device, "cases": rows}, indent=1))
    return 0 if all(row["right"] for row in rows) else 1


if __name__ == "__main__":
    sys.exit(main())
