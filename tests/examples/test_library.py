"""A kernel that calls into a static device library, whoever built that."""

import os

from installed_case import EXAMPLES, InstalledCase
from sandbox import CC

TABLE = "".join(f"f({x}) = {x**3 - 2 * x + 1}\n" for x in range(5))


class Library(InstalledCase):
    def assert_tabulates(self):
        self.build(CC, EXAMPLES / "library/tabulate.c")
        self.assertEqual(self.execute("./app", "libcubic.a"), TABLE)

    def test_built_by_gpuspec(self):
        self.gpuspec("compile", EXAMPLES / "library/cubic.cu", "-o", "libcubic.a")
        self.assert_tabulates()

    def test_built_by_nvcc(self):
        self.execute(os.environ["NVCC"], "-dc", EXAMPLES / "library/cubic.cu")
        self.execute("ar", "rcs", "libcubic.a", "cubic.o")
        self.assert_tabulates()
