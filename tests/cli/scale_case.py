"""A sandbox that holds a small template and its input."""

import numpy

from user_case import UserCase

TEMPLATE = """$ allow_nvrtc()
$ launch{block = tune("block", {64, 32})}
extern "C" __global__ void scale(float *y, const float *x, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] = ${lit(option("factor", 2.0), "f32")} * x[i];
}
"""
X = numpy.arange(100, dtype="f4")
RUN = ("run", "scale.cu.tpl", "--size", "100")
ARGUMENTS = ("out:y.npy:f32:100", "in:x.npy", "i32:100")


class ScaleCase(UserCase):
    def setUp(self) -> None:
        super().setUp()
        self.write("scale.cu.tpl", TEMPLATE)
        self.save("x.npy", X)

    def assert_scales_by(self, factor: float, *options: str) -> None:
        self.gpuspec(*RUN, *options, *ARGUMENTS)
        self.assert_holds("y.npy", factor * X)
        (self.root / "y.npy").unlink()
