"""NVIDIA's C libraries as peers. Each function gives a call to time, or None if it has no such."""

import ctypes
import functools
import math
import os
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy

from cases import Case
from library import POINTER, SIZE, Array, Library

Call = Callable[[], object]
INT, LONG = ctypes.c_int, ctypes.c_longlong
NPP_TYPES = {"u8": "8u", "u16": "16u", "f32": "32f"}
NPP_REPLICATE, NPP_MEMORY_HEADROOM = 2, 1 << 20
NPP_LARGEST_MEDIAN = 5  # past it, NPP 13.0 faults on these images
NVCC = os.environ.get("NVCC", "nvcc")


class Pair(ctypes.Structure):
    _fields_ = (("x", INT), ("y", INT))


class NppStream(ctypes.Structure):
    _fields_ = (
        ("stream", POINTER),
        *((name, INT) for name in ("device", "sms", "threads_per_sm", "threads_per_block")),
        ("shared_per_block", SIZE),
        *((name, INT) for name in ("major", "minor", "flags", "reserved")),
    )


@functools.cache
def toolkit_library(name: str) -> ctypes.CDLL:
    return ctypes.CDLL(str(min(Path(NVCC).resolve().parents[1].glob(f"lib*/lib{name}.so*"))))


def checked(function: Any, *arguments: Any) -> Call:
    status = function(*arguments)
    if status:
        raise RuntimeError(f"{function.__name__} gave {status}")
    return lambda: function(*arguments)


def uploaded(gpu: Library, values: Any) -> ctypes.c_void_p:
    values = numpy.ascontiguousarray(values)
    pointer = gpu.alloc(values.nbytes)
    gpu.copy(pointer, values.ctypes.data, values.nbytes)
    gpu.wait()
    return POINTER(pointer)


def npp_stream() -> NppStream:
    driver, values = ctypes.CDLL("libcuda.so.1"), []
    for attribute in 16, 39, 1, 8, 75, 76:
        driver.cuDeviceGetAttribute(ctypes.byref(value := INT()), attribute, 0)
        values.append(value.value)
    return NppStream(None, 0, *values)


def npp(gpu: Library, case: Case, out: Array, inputs: list[Array]) -> Call | None:
    if case.operation not in ("stencil", "rank") or out.ndim != 2 or case.dtype not in NPP_TYPES:
        return None
    library, kind, stream = toolkit_library("nppif"), NPP_TYPES[case.dtype], npp_stream()
    size, step = Pair(*out.shape[::-1]), out.shape[1] * out.dtype.itemsize
    images = POINTER(inputs[0].data), step, size, Pair(), POINTER(out.data), step, size
    width = case.options.get("size") or len(case.options["weights"])
    window = Pair(width, width), Pair(width // 2, width // 2)
    if case.operation == "stencil":
        name = f"nppiFilterBorder{'' if kind == '32f' else '32f'}_{kind}_C1R_Ctx"
        flipped = uploaded(gpu, case.options["weights"][::-1, ::-1].astype("f4"))
        return checked(getattr(library, name), *images, flipped, *window, NPP_REPLICATE, stream)
    name = f"nppiFilter{case.options['rank'].title()}Border"
    scratch: tuple[ctypes.c_void_p, ...] = ()
    if case.options["rank"] == "median":
        if width > NPP_LARGEST_MEDIAN:
            return None
        sizer = getattr(library, f"{name}GetBufferSize_{kind}_C1R_Ctx")
        checked(sizer, size, window[0], ctypes.byref(room := SIZE()), NPP_REPLICATE, stream)
        scratch = (POINTER(gpu.alloc(room.value + NPP_MEMORY_HEADROOM)),)
    function = getattr(library, f"{name}_{kind}_C1R_Ctx")
    return checked(function, *images, *window, *scratch, NPP_REPLICATE, stream)


@functools.cache
def cublas_handle() -> ctypes.c_void_p:
    checked(toolkit_library("cublas").cublasCreate_v2, ctypes.byref(handle := POINTER()))
    return handle


def cublas_call(case: Case, name: str, *arguments: Any) -> Call:
    name = f"cublas{'S' if case.dtype == 'f32' else 'D'}{name}"
    return checked(getattr(toolkit_library("cublas"), name), cublas_handle(), *arguments)


def cublas_solve(gpu: Library, case: Case, out: Array, inputs: list[Array]) -> Call:
    """It factors in place, again and again; restoring its inputs is not counted against it."""
    batch, n = out.shape
    factors, each = gpu.alloc(inputs[0].nbytes), numpy.arange(batch) * n * out.dtype.itemsize
    gpu.copy(factors, inputs[0].data, inputs[0].nbytes)
    gpu.copy(out.data, inputs[1].data, out.nbytes)
    a, b = uploaded(gpu, factors + each * n), uploaded(gpu, out.data + each)
    pivots, status = POINTER(gpu.alloc(4 * batch * n)), POINTER(gpu.alloc(4 * batch))
    factor = cublas_call(case, "getrfBatched", n, a, n, pivots, status, batch)
    info = ctypes.byref(INT())
    substitute = cublas_call(case, "getrsBatched", 1, n, 1, a, n, pivots, b, n, info, batch)
    return lambda: (factor(), substitute())


def cublas(gpu: Library, case: Case, out: Array, inputs: list[Array]) -> Call | None:
    if case.operation == "solve":
        return cublas_solve(gpu, case, out, inputs)
    if case.operation not in ("gemm", "constmul"):
        return None
    real = ctypes.c_float if case.dtype == "f32" else ctypes.c_double
    (m, n), k, b = out.shape[-2:], inputs[-1].shape[-2], POINTER(inputs[-1].data)
    matrix = case.options.get("matrix")
    a = POINTER(inputs[0].data) if matrix is None else uploaded(gpu, matrix.astype(out.dtype))
    # In column order, the product of the transposes the other way round.
    operands = b, n, LONG(k * n), a, k, LONG(m * k)
    result = ctypes.byref(real(0)), POINTER(out.data), n, LONG(m * n), math.prod(out.shape[:-2])
    one = ctypes.byref(real(1))
    return cublas_call(case, "gemmStridedBatched", 0, 0, n, m, k, one, *operands, *result)


@functools.cache
def cub_library() -> ctypes.CDLL:
    built = Path(os.environ.get("CUB_PEERS") or Path(tempfile.mkdtemp()) / "cub_peers.so")
    if not built.exists():
        flags = "-O3", "-arch=native", "-shared", "-Xcompiler=-fPIC"
        source = Path(__file__).with_name("cub_peers.cu")
        subprocess.run([NVCC, *flags, str(source), "-o", str(built)], check=True)
    return ctypes.CDLL(str(built))


def cub(gpu: Library, case: Case, out: Array, inputs: list[Array]) -> Call | None:
    name, shape = case.options.get("op", case.operation), inputs[0].shape
    if name not in ("sum", "scan", "sort") or case.options.get("axis", -1) not in (
        -1,
        len(shape) - 1,
    ):
        return None
    function, room = getattr(cub_library(), f"{name}_{case.dtype}"), SIZE()
    rows = math.prod(shape[:-1])
    offsets = uploaded(gpu, numpy.arange(rows + 1, dtype="i4") * shape[-1])
    arguments = (
        ctypes.byref(room),
        POINTER(out.data),
        POINTER(inputs[0].data),
        rows,
        shape[-1],
        offsets,
    )
    checked(function, None, *arguments)
    return checked(function, POINTER(gpu.alloc(room.value)), *arguments)


PEERS = {"NPP": npp, "cuBLAS": cublas, "CUB": cub}
