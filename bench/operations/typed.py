"""Each case as a call of its own C function, as a program would make it."""

import ctypes
from collections.abc import Callable
from typing import Any

import numpy

from cases import Case
from library import POINTER, SIZE, Array, Library

INT, REAL, TEXT, BOOL = ctypes.c_int, ctypes.c_double, ctypes.c_char_p, ctypes.c_bool
BORDERS = "reflect", "constant", "nearest", "mirror", "wrap"
RANKS = "median", "min", "max"


def doubles(values: Any) -> Any:
    return ctypes.cast((REAL * values.size)(*numpy.ravel(values)), POINTER)


def members(operation: str, options: dict[str, Any]) -> list[Any]:
    """Those of its config struct in gpuspec/ops.h, after the size."""
    border = [INT(BORDERS.index(options.get("border", "reflect"))), REAL()]
    op = [TEXT(options.get("op", "sum").encode()), INT(options.get("axis", 0))]
    match operation:
        case "stencil":
            weights = options["weights"]
            return [doubles(weights), INT(weights.ndim), (INT * 3)(*weights.shape), *border]
        case "rank":
            size = (INT * 2)(options["size"], options["size"])
            return [size, INT(RANKS.index(options["rank"])), INT(), *border]
        case "constmul":
            return [doubles(options["matrix"]), (INT * 2)(*options["matrix"].shape)]
        case "map":
            return [TEXT(options["expr"].encode()), TEXT()]
        case "permute":
            return [(INT * 8)(*options["axes"]), SIZE()]
    constant: dict[str, list[Any]] = {
        "gemm": [REAL(1), REAL(), BOOL(), BOOL()],
        "solve": [POINTER()],
        "reduce": [*op, TEXT(), TEXT(), TEXT(), INT()],
        "scan": [*op, BOOL(), TEXT(), TEXT()],
        "sort": [BOOL()],
    }
    return constant[operation]


def typed_call(gpu: Library, case: Case, out: Array, inputs: list[Array]) -> Callable[[], object]:
    values = [SIZE(), *members(case.operation, case.options)]
    fields = [(f"member{i}", type(value)) for i, value in enumerate(values)]
    config = type("Config", (ctypes.Structure,), {"_fields_": fields})(*values)
    config.member0 = ctypes.sizeof(config)
    listed = (Array * len(inputs))(*inputs), SIZE(len(inputs))
    forms: dict[str, tuple[Any, ...]] = {
        "map": (SIZE(1), *listed),
        "reduce": listed,
        "sort": (None, listed[0]),
    }
    rest = forms.get(case.operation, tuple(map(ctypes.byref, inputs)))
    return gpu.bind(f"gpuspec_{case.operation}", ctypes.byref(config), ctypes.byref(out), *rest)
