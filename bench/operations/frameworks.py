"""CuPy and PyTorch as peers. Each function gives a call to time, or None if it has no such."""

import functools
import importlib
from collections.abc import Callable
from typing import Any

import numpy

from cases import Case
from library import Array, Library

Call = Callable[[], Any]
MOST_COMPILED_TAPS, LARGEST_COMPILED_GEMM = 27, 8


def cupy(_: Library, case: Case, __: Array, inputs: list[Array]) -> Call:
    xp, filters = map(importlib.import_module, ("cupy", "cupyx.scipy.ndimage"))
    a, b, options = xp.asarray(inputs[0]), xp.asarray(inputs[-1]), case.options
    if case.name.startswith("Gaussian") and a.dtype.kind == "f":
        line = xp.asarray(options["weights"].sum(axis=0), a.dtype)
        along = functools.partial(filters.correlate1d, weights=line, mode="nearest")
        return lambda: along(along(a, axis=0), axis=1)
    if case.operation == "stencil":
        weights = xp.asarray(options["weights"], numpy.result_type(a.dtype, "f4"))
        return lambda: filters.correlate(a, weights, mode="nearest")
    if case.operation == "rank":
        name = {"min": "minimum", "max": "maximum"}.get(options["rank"], "median")
        return lambda: getattr(filters, f"{name}_filter")(a, options["size"], mode="nearest")
    if case.operation == "map":
        kernel = xp.ElementwiseKernel("T a, T b", "T out", f"out = {options['expr']}", "fused")
        return lambda: kernel(a, b)
    matrix = xp.asarray(options["matrix"], a.dtype) if "matrix" in options else a
    calls: dict[str, Call] = {
        "gemm": lambda: a @ b,
        "constmul": lambda: matrix @ a,
        "solve": lambda: xp.linalg.solve(a, b[..., None])[..., 0],
        "reduce": lambda: getattr(a, options["op"])(axis=options["axis"]),
        "scan": lambda: a.cumsum(axis=options["axis"]),
        "sort": lambda: xp.sort(a),
        "permute": lambda: xp.ascontiguousarray(a.transpose(options["axes"])),
    }
    return calls[case.operation]


def load_torch(inputs: list[Array]) -> tuple[Any, list[Any]]:
    torch = importlib.import_module("torch")
    torch.backends.cudnn.allow_tf32 = False
    return torch, [torch.as_tensor(array, device="cuda") for array in inputs]


def in_torch(case: Case) -> Callable[..., Any] | None:
    options = case.options
    functions: dict[str, Callable[..., Any]] = {
        "map": lambda a, b: a * b + a,
        "reduce": lambda a: getattr(
            a, options["op"].replace("max", "amax", options["op"] == "max")
        )(options["axis"]),
        "scan": lambda a: a.cumsum(options["axis"]),
        "sort": lambda a: a.sort().values,
        "permute": lambda a: a.permute(options["axes"]).contiguous(),
    }
    return functions.get(case.operation)


def pytorch(_: Library, case: Case, __: Array, inputs: list[Array]) -> Call | None:
    function = in_torch(case)
    return functools.partial(function, *load_torch(inputs)[1]) if function else None


def cudnn(_: Library, case: Case, out: Array, inputs: list[Array]) -> Call | None:
    """With zeros for a border, which is the only one that it has."""
    if case.operation != "stencil" or out.dtype.kind != "f":
        return None
    torch, [a] = load_torch(inputs)
    weights = torch.as_tensor(case.options["weights"], device="cuda").to(a.dtype)
    convolve = getattr(torch.nn.functional, f"conv{a.ndim}d")
    return lambda: convolve(a[None, None], weights[None, None], padding="same")


def cusparse(_: Library, case: Case, __: Array, inputs: list[Array]) -> Call | None:
    if case.operation != "constmul":
        return None
    torch, [a] = load_torch(inputs)
    matrix = torch.as_tensor(case.options["matrix"], device="cuda").to(a.dtype).to_sparse_csr()
    return lambda: matrix @ a


def shifted_sum(weights: Any) -> Callable[[Any], Any]:
    """Of the interior only, which spares it the borders."""
    taps = [
        (float(weights[place]), place) for place in map(tuple, numpy.argwhere(weights).tolist())
    ]
    reach = len(weights) - 1

    def correlate(a: Any) -> Any:
        total = 0
        for weight, place in taps:
            part = [
                slice(start, start + n - reach) for start, n in zip(place, a.shape, strict=True)
            ]
            total = total + weight * a[tuple(part)]
        return total

    return correlate


def compiled(_: Library, case: Case, out: Array, inputs: list[Array]) -> Call | None:
    """It takes seconds for each case, so it gets only those where it has a chance."""
    function = in_torch(case) if case.operation in ("map", "reduce", "permute") else None
    if (
        case.operation == "stencil"
        and numpy.count_nonzero(case.options["weights"]) <= MOST_COMPILED_TAPS
    ):
        function = shifted_sum(case.options["weights"])
    if case.operation == "gemm" and out.shape[-1] <= LARGEST_COMPILED_GEMM:
        function = lambda a, b: (a[..., None] * b[:, None]).sum(2)  # noqa: E731
    if not function or not case.target:
        return None
    torch, tensors = load_torch(inputs)
    torch.compiler.reset()
    return functools.partial(torch.compile(function, dynamic=False), *tensors)


PEERS = {
    "CuPy": cupy,
    "PyTorch": pytorch,
    "cuDNN": cudnn,
    "cuSPARSE": cusparse,
    "torch.compile": compiled,
}


def agrees(case: Case, ours: Array, theirs: Any) -> bool:
    """Sums come in another order, and a few random systems are nearly singular."""
    xp = importlib.import_module("cupy")
    found, expected = xp.asarray(ours).astype("f8").ravel(), theirs.astype("f8").ravel()
    rounding = {"f": {2: 4e-3, 4: 1e-3, 8: 1e-9}.get(ours.dtype.itemsize, 0)}.get(
        ours.dtype.kind, 0
    )
    cut_off = case.operation == "stencil" and ours.dtype.kind != "f"
    room = rounding * (abs(expected) + abs(expected[:1000000]).mean()) + cut_off
    share = float((abs(found - expected) <= room).mean())
    return share >= (0.999 if case.operation == "solve" else 1)
