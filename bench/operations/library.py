"""libgpuspec through ctypes."""

import ctypes
import json
import math
import statistics
from collections.abc import Callable
from typing import Any

import numpy

TYPES = {"u8": 3, "u16": 5, "i32": 6, "i64": 8, "f16": 10, "f32": 12, "f64": 13}
POINTER, SIZE = ctypes.c_void_p, ctypes.c_size_t
BATCHES, BATCH_MILLISECONDS, MOST_CALLS = 7, 3, 200
TABLE = 0


def numpy_type(name: str) -> Any:
    return numpy.dtype(f"{name[0]}{int(name[1:]) // 8}")


class Array(ctypes.Structure):
    _fields_ = (
        ("data", POINTER),
        ("type", ctypes.c_int),
        ("ndim", ctypes.c_int),
        ("extents", ctypes.c_int64 * 8),
        ("strides", ctypes.c_int64 * 8),
        ("by_value", ctypes.c_bool),
    )

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(self.extents[: self.ndim])

    @property
    def dtype(self) -> Any:
        return numpy_type(next(name for name, code in TYPES.items() if code == self.type))

    @property
    def nbytes(self) -> int:
        return math.prod(self.shape) * int(self.dtype.itemsize)

    @property
    def __cuda_array_interface__(self) -> dict[str, Any]:
        pointer = self.data, False
        return {"shape": self.shape, "typestr": self.dtype.str, "data": pointer, "version": 2}


class Search(ctypes.Structure):
    """gpuspec_tune_options, as far as its budget."""

    _fields_ = (("struct_size", SIZE), ("unused", POINTER * 9), ("seconds", ctypes.c_double))


class Library:
    def __init__(self, path: str) -> None:
        self.c = ctypes.CDLL(path)
        self.error = POINTER()
        for name in "context_new", "context_device", "config_new", "alloc", "event_record":
            getattr(self.c, f"gpuspec_{name}").restype = POINTER
        self.c.gpuspec_apply_tuned.restype = POINTER
        self.c.gpuspec_error_message.restype = ctypes.c_char_p
        self.c.gpuspec_tuning_report.restype = ctypes.c_char_p
        self.c.gpuspec_event_milliseconds.restype = ctypes.c_double
        self.context = POINTER(self.call("context_new", None))

    def call(self, name: str, *arguments: Any) -> Any:
        result = getattr(self.c, f"gpuspec_{name}")(*arguments, ctypes.byref(self.error))
        self.check()
        return result

    def check(self) -> None:
        if self.error:
            message = self.c.gpuspec_error_message(self.error).decode()
            self.c.gpuspec_error_clear(ctypes.byref(self.error))
            raise RuntimeError(message)

    def device_name(self) -> str:
        return ctypes.string_at(self.call("context_device", self.context)).decode()

    def alloc(self, size: int) -> int:
        return int(self.call("alloc", self.context, SIZE(size)))

    def copy(self, to: int, source: int, size: int) -> None:
        self.call("copy_async", self.context, POINTER(to), POINTER(source), SIZE(size), None)

    def wait(self) -> None:
        self.call("wait", self.context, None)

    def config(self, options: dict[str, Any]) -> Any:
        config = POINTER(self.call("config_new"))
        text = json.dumps(options, default=lambda array: array.tolist())
        self.call("config_add_json", config, text.encode())
        return config

    def bind(self, name: str, *arguments: Any) -> Callable[[], object]:
        """A call with as little of Python in it as can be. check() finds its error."""
        function, arguments = getattr(self.c, name), (*arguments, None, ctypes.byref(self.error))
        return lambda: function(self.context, *arguments)

    def tune(self, arguments: tuple[Any, ...], seconds: float) -> str:
        search = Search(struct_size=ctypes.sizeof(Search), seconds=seconds)
        tuning = POINTER(self.call("apply_tuned", self.context, *arguments, ctypes.byref(search)))
        return str(self.call("tuning_report", tuning, TABLE).decode())

    def time_batch(self, queue: Callable[[], object], calls: int) -> float:
        """One call goes ahead of the first event, so the device is busy when the timing starts."""
        queue()
        start = POINTER(self.call("event_record", self.context, None))
        for _ in range(calls):
            queue()
        end = POINTER(self.call("event_record", self.context, None))
        return float(self.call("event_milliseconds", self.context, start, end)) / calls

    def milliseconds(self, queue: Callable[[], object]) -> float:
        first = self.time_batch(queue, 1)
        calls = min(1 + int(BATCH_MILLISECONDS / first), MOST_CALLS)
        batches = BATCHES if first < 10 * BATCH_MILLISECONDS else 1
        return statistics.median(self.time_batch(queue, calls) for _ in range(batches))
