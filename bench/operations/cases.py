"""What is timed."""

from dataclasses import dataclass, field
from typing import Any

import numpy

Shape = tuple[int, ...]


@dataclass
class Case:
    name: str
    operation: str
    dtype: str
    shapes: list[Shape]
    options: dict[str, Any] = field(default_factory=dict)
    target: float | None = None
    offset: int = 0  # in elements, of every array, to spoil its alignment


RANDOM = numpy.random.default_rng(1)
IMAGE = 8192, 8192
LENGTH = 1 << 26


def dense(*shape: int) -> Any:
    return RANDOM.uniform(-1, 1, shape).astype("f4").astype("f8")


def gaussian(width: int, ndim: int = 2) -> Any:
    line = numpy.exp(-(numpy.linspace(-3, 3, width) ** 2) / 2)
    line /= line.sum()
    return numpy.prod(numpy.meshgrid(*[line] * ndim), axis=0)


def star(radius: int) -> Any:
    off_centre = (numpy.indices([2 * radius + 1] * 3) != radius).sum(axis=0)
    return dense(*off_centre.shape) * (off_centre <= 1)


def label(name: str, dtype: str, shape: Shape) -> str:
    return f"{name} {dtype} {'x'.join(map(str, shape))}"


def stencil(kind: str, weights: Any, dtype: str, shape: Shape, target: float | None = None) -> Case:
    options = {"weights": weights, "border": "nearest"}
    return Case(label(kind, dtype, shape), "stencil", dtype, [shape], options, target)


def square(width: int, dtype: str, shape: Shape, target: float | None = None) -> Case:
    return stencil(f"stencil {width}x{width}", dense(width, width), dtype, shape, target)


def rank(kind: str, size: int, dtype: str, shape: Shape, target: float | None = None) -> Case:
    options = {"rank": kind, "size": size, "border": "nearest"}
    name = label(f"{kind} {size}x{size}", dtype, shape)
    return Case(name, "rank", dtype, [shape], options, target)


def gemm(m: int, n: int, k: int, dtype: str, target: float | None = None, batch: int = 0) -> Case:
    batch = batch or (1 << 25) // max(m * k, k * n, m * n)
    name = label("gemm", dtype, (m, n, k)) + f", {batch}"
    return Case(name, "gemm", dtype, [(batch, m, k), (batch, k, n)], {}, target)


def solve(n: int, dtype: str, target: float | None = None, batch: int = 0) -> Case:
    batch = batch or (1 << 24) // (n * n)
    name = label("solve", dtype, (n, n)) + f", {batch}"
    return Case(name, "solve", dtype, [(batch, n, n), (batch, n)], {}, target)


def constmul(m: int, k: int, full: float, dtype: str, n: int, target: float | None = None) -> Case:
    matrix = dense(m, k) * (RANDOM.random((m, k)) < full)
    name = label(f"constmul {m}x{k} {full:.0%}", dtype, (k, n))
    return Case(name, "constmul", dtype, [(k, n)], {"matrix": matrix}, target)


def fused(dtype: str, *shapes: Shape, target: float | None = None, offset: int = 0) -> Case:
    name = label("map", dtype, shapes[0]) + ", broadcast" * (shapes[0] != shapes[1])
    options = {"expr": "a * b + a"}
    return Case(name + ", unaligned" * offset, "map", dtype, list(shapes), options, target, offset)


def along(op: str, dtype: str, shape: Shape, axis: int, target: float | None = None) -> Case:
    options = {"axis": axis} if op == "scan" else {"axis": axis, "op": op}
    name = label(op, dtype, shape) + f", axis {axis}" * (len(shape) > 1)
    return Case(name, op if op == "scan" else "reduce", dtype, [shape], options, target)


def sort(length: int, dtype: str, target: float | None = None, count: int = LENGTH) -> Case:
    shape = count // length, length
    return Case(label("sort", dtype, shape), "sort", dtype, [shape], {}, target)


def permute(dtype: str, shape: Shape, axes: Shape, target: float | None = None) -> Case:
    name = label("permute", dtype, shape) + " by " + "".join(map(str, axes))
    return Case(name, "permute", dtype, [shape], {"axes": list(axes)}, target)


# The defaults were chosen on these.
SEEN = [
    square(3, "f32", IMAGE, 0.195),
    square(5, "f32", IMAGE, 0.200),
    square(7, "f32", IMAGE, 0.220),
    square(11, "f32", IMAGE, 0.360),
    stencil("Gaussian 17x17", gaussian(17), "f32", IMAGE, 0.260),
    stencil("star 1", star(1), "f32", (512, 512, 512), 0.410),
    stencil("star 4", star(4), "f32", (512, 512, 512), 0.470),
    square(3, "f32", (8191, 8191)),
    square(7, "f32", (6001, 9999)),
    square(31, "f32", (2048, 2048)),
    square(5, "f32", (1080, 1920)),
    square(5, "f32", (256, 256)),
    square(5, "f64", (4000, 6000)),
    stencil("Gaussian 7x7", gaussian(7), "u8", IMAGE),
    stencil("stencil 255", dense(255), "f32", (1 << 24,)),
    stencil("stencil 3x3x3", dense(3, 3, 3), "f32", (301, 301, 301)),
    square(9, "f32", (3000, 5003)),
    square(4, "f16", (5000, 7000)),
    stencil("Gaussian 31x31", gaussian(31), "u16", (4096, 6144)),
    stencil("star 3", star(3), "f32", (150, 700, 420)),
    rank("median", 3, "f32", IMAGE, 0.230),
    rank("median", 5, "f32", IMAGE, 0.700),
    rank("median", 7, "f32", IMAGE, 1.600),
    rank("median", 5, "u8", IMAGE, 0.400),
    rank("max", 9, "u8", IMAGE, 0.150),
    rank("median", 3, "u16", (4001, 6001)),
    rank("median", 15, "f32", (1024, 1024)),
    rank("min", 31, "f32", (4096, 4096)),
    rank("median", 3, "u8", (480, 640)),
    rank("median", 9, "f32", (3001, 4003)),
    rank("max", 5, "f64", (4000, 4000)),
    gemm(4, 4, 4, "f32", 0.145),
    gemm(8, 8, 8, "f32", 0.145),
    gemm(13, 13, 13, "f32", 0.155),
    gemm(23, 23, 23, "f32", 0.165),
    gemm(8, 8, 8, "f64", 0.290),
    gemm(13, 13, 13, "f64", 0.310),
    gemm(3, 3, 3, "f64"),
    gemm(20, 9, 35, "f32"),
    gemm(32, 32, 32, "f32"),
    gemm(64, 64, 64, "f32"),
    gemm(6, 6, 6, "f32", batch=1000),
    solve(4, "f32", 0.050),
    solve(8, "f32", 0.060),
    solve(16, "f32", 0.120),
    solve(6, "f64"),
    solve(11, "f32"),
    solve(32, "f64"),
    solve(3, "f32", batch=1000),
    constmul(64, 96, 0.1, "f64", 1 << 19, 0.259),
    constmul(125, 150, 0.04, "f32", 500001),
    constmul(20, 30, 0.5, "f32", 3000017),
    fused("f32", (LENGTH,), (LENGTH,), target=0.280),
    fused("f32", (LENGTH - 1,), (LENGTH - 1,), offset=1),
    fused("f16", (8192, 8200), (8200,)),
    fused("u8", (3000, 1000, 3), (3000, 1, 3)),
    fused("f32", (1000,), (1000,)),
    along("sum", "f32", (LENGTH,), 0, 0.095),
    along("sum", "f32", (1 << 23, 8), 0, 0.100),
    along("sum", "f32", (LENGTH // 100, 100), 1, 0.105),
    along("sum", "f32", (LENGTH // 7, 7), 1),
    along("max", "f32", (8191, 8191), 0),
    along("argmax", "f16", (4096, 32000), 1),
    along("sum", "f16", (300, 200, 1000), 1),
    along("sum", "f64", (90, 700, 500), 1),
    along("sum", "f64", (100000,), 0),
    along("sum", "f32", (1000,), 0),
    along("scan", "f32", (LENGTH,), 0, 0.225),
    along("scan", "f32", (LENGTH // 16, 16), 1, 0.200),
    along("scan", "f32", (LENGTH // 100, 100), 1, 0.210),
    along("scan", "f64", (3001, 10007), 1),
    along("scan", "f32", (8192, 8192), 0),
    along("scan", "f32", (1000,), 0),
    sort(16, "f32", 0.200),
    sort(100, "f32", 0.350),
    sort(1024, "f32", 0.800),
    sort(33, "i32"),
    sort(300, "f32"),
    sort(4096, "f64", count=1 << 24),
    sort(10, "f32", count=1000),
    permute("f32", IMAGE, (1, 0), 0.200),
    permute("u8", (64, 1024, 1024, 3), (0, 3, 1, 2), 0.160),
    permute("f32", (24, 20, 18, 22, 19, 21), (5, 3, 1, 4, 2, 0), 0.240),
    permute("f64", (5001, 6007), (1, 0)),
    permute("u8", (16000, 16000), (1, 0)),
    permute("f16", (64, 2048, 16, 64), (0, 2, 1, 3)),
    permute("u16", (300, 500, 700), (2, 1, 0)),
    permute("f32", (33, 33), (1, 0)),
]

UNSEEN = [
    square(6, "f32", (5500, 7001)),
    square(3, "f16", (7001, 9000)),
    stencil("Gaussian 13x13", gaussian(13), "f32", (4320, 7680)),
    stencil("star 2", star(2), "f64", (210, 330, 340)),
    rank("median", 7, "u8", (3000, 4001)),
    rank("min", 7, "u16", (6000, 9000)),
    gemm(17, 17, 17, "f64"),
    gemm(5, 48, 11, "f32"),
    solve(5, "f32"),
    solve(23, "f32"),
    constmul(40, 25, 0.3, "f64", 1000003),
    fused("f64", (700, 1, 300), (700, 111, 1)),
    along("max", "f32", (130, 900, 440), 1),
    along("argmin", "f32", (500000, 60), 1),
    along("scan", "f32", (1001, 50001), 1),
    sort(750, "i32"),
    permute("f16", (37, 1501, 1803), (0, 2, 1)),
    permute("f32", (5000000, 5), (1, 0)),
]
CASES = SEEN + UNSEEN
