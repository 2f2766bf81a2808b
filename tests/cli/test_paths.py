"""Any character may be in any path, and none reaches a shell."""

import numpy

from user_case import UserCase

AWKWARD = "a b'c\"d,e$HOME`touch ran`$(touch ran);é\\f:g=%s*"
SOURCE = """#include "beside.h"
#include <elsewhere.h>
extern "C" __global__ void k(int *y) { *y += BESIDE + ELSEWHERE + given; }
"""


class AwkwardPaths(UserCase):
    def setUp(self):
        super().setUp()
        self.source = self.write(f"source {AWKWARD}/{AWKWARD}.cu", SOURCE)
        self.write(f"source {AWKWARD}/beside.h", "#define BESIDE 1\n")
        self.header = self.write(f"include {AWKWARD}/elsewhere.h", "#define ELSEWHERE 20\n")
        config = self.write(f"{AWKWARD}.json", '{"given": 300}')
        self.save(f"in {AWKWARD}.npy", numpy.array([4000], dtype="i4"))
        self.scratch = self.scratch.rename(self.root / f"tmp {AWKWARD}")
        self.env |= {
            "TMPDIR": str(self.scratch),
            "GPUSPEC_CACHE_DIR": f"cache {AWKWARD}",
            "GPUSPEC_DUMP_DIR": f"dump {AWKWARD}",
            "GPUSPEC_LOG": "info",
        }
        self.options = self.source, "-I", self.header.parent, "-c", config

    def assert_runs(self, expected, compiles):
        files = f"inout:in {AWKWARD}.npy:out {AWKWARD}.npy"
        self.gpuspec("run", *self.options, "--grid", "1", "--block", "1", files)
        self.assertEqual(list(self.load(f"out {AWKWARD}.npy")), [expected])
        self.assertEqual(self.messages.count("compiled"), compiles, self.messages)
        self.assertEqual([*self.scratch.iterdir(), *self.root.rglob("ran")], [])

    def choose(self, compiler):
        if f"{compiler} none" in " ".join(self.gpuspec("info").split()):
            self.skipTest(f"there is no {compiler}")
        self.env["GPUSPEC_COMPILER"] = compiler

    def assert_compiler_copes(self, compiler):
        self.choose(compiler)
        self.assert_runs(4321, compiles=1)
        self.assert_runs(4321, compiles=0)
        self.header.write_text("#define ELSEWHERE 50\n")
        self.assert_runs(4351, compiles=1)
        self.gpuspec("bundle", *self.options, "--arch", "sm_80", "-o", AWKWARD)
        self.assertEqual((self.root / AWKWARD).read_bytes()[:8], b"GSPBUNDL")

    def test_nvcc(self):
        self.assert_compiler_copes("nvcc")

    def test_nvrtc(self):
        self.assert_compiler_copes("nvrtc")

    def test_line_info(self):
        for compiler in "nvcc", "nvrtc":
            self.choose(compiler)
            self.gpuspec("compile", *self.options, "--line-info", "-o", "out.cubin")
            self.assertIn(b".debug_line", (self.root / "out.cubin").read_bytes())

    def test_error_names_the_real_header(self):
        self.header.write_text("\nnot C\n")
        self.refused("elsewhere.h:2", "compile", *self.options)
        self.assertIn(str(self.header), self.messages)
