"""The small C examples, built with `cc example.c -lgpuspec` and no CUDA header or flag."""

import shutil

import numpy

from installed_case import EXAMPLES, InstalledCase
from sandbox import CC


class Basics(InstalledCase):
    def test_fir(self):
        shutil.copy(EXAMPLES / "fir.cu.tpl", self.root)
        expected = numpy.correlate([0, 0, 4, 8, 0, 0], [0.25, 0.5, 0.25])
        found = self.output_of(CC, EXAMPLES / "fir.c").split()
        self.assertEqual([float(word) for word in found], list(expected))

    def test_fir_without_its_template_says_so(self):
        self.build(CC, EXAMPLES / "fir.c")
        self.assertIn("fir.cu.tpl: No such file", self.execute("./app", status=1))

    def test_background(self):
        self.assertRegex(
            self.output_of(CC, EXAMPLES / "background.c"),
            rf"^3\^13 is {3**13} in \d+ generic steps, then {3**13} specialised\n$",
        )

    def test_demo_checks_both_kernels_and_takes_the_plain_road(self):
        self.env["GPUSPEC_LOG"] = "info"
        output = self.output_of(CC, EXAMPLES / "demo.c", "-O2", "-lm")
        for kernel in "generic", "specialised":
            self.assertRegex(output, rf"{kernel} +[\d.]+ ms, and matches the CPU's answer")
        self.assertRegex(output, r"compiled stencil.cu.tpl for sm_\d+ with nvcc")
