"""Runtime API programs. With GPUSPEC_DEVICE=gpu they run on the GPU, and must print the same."""

import shutil
from pathlib import Path

from sandbox import SOURCE_DIR
from user_case import BUILD_DIR, ON_EMULATOR
from workshop import EXAMPLES, NVCC, TOOLKIT, Workshop

ARCH = "sm_80" if ON_EMULATOR else "native"
PROGRAMS = SOURCE_DIR / "tests/emulator/runtime"
PROJECT_OUTPUT = "f(999) = 998002, and 0 results are wrong\n"
CALLS_OUTPUT = """\
device: 10
memory: 16
boxes: 6
symbols: 9
streams: 12
hello from block 0
launches: 12
errors: 10
reset and fault: 4
"""


class SameOnEveryDevice(Workshop):
    def setUp(self) -> None:
        super().setUp()
        # The real runtime is always within reach, as on a machine that has a GPU.
        for variable in "LD_LIBRARY_PATH", "LIBRARY_PATH":
            paths = [f"{TOOLKIT}/lib64:{TOOLKIT}/lib", self.env.get(variable)]
            self.env[variable] = ":".join(filter(None, paths))

    def output_of(self, *command: str | Path) -> str:
        return self.emulate(*command) if ON_EMULATOR else self.execute(*command)

    def test_runtime_calls(self) -> None:
        self.nvcc(f"-arch={ARCH}", PROGRAMS / "calls.cu")
        self.assertEqual(self.output_of("./program"), CALLS_OUTPUT)

    def test_runtime_calls_separately_compiled_with_a_stream_per_thread(self) -> None:
        self.nvcc(f"-arch={ARCH}", "-rdc=true", "-default-stream=per-thread", PROGRAMS / "calls.cu")
        self.assertEqual(self.output_of("./program"), CALLS_OUTPUT)

    def test_thrust_and_cub(self) -> None:
        self.nvcc(f"-arch={ARCH}", PROGRAMS / "algorithms.cu")
        self.assertEqual(self.output_of("./program"), "thrust: 4\ncub: 10\n")

    def test_libgpuspec_beside_the_runtime(self) -> None:
        libraries = BUILD_DIR / ".libs"
        self.env["LD_LIBRARY_PATH"] += f":{libraries}"
        flags = [f"-arch={ARCH}", f"-I{SOURCE_DIR}/include", f"-L{libraries}", "-lgpuspec"]
        self.nvcc(PROGRAMS / "mixed.cu", *flags)
        self.assertEqual(self.output_of("./program"), "0 4 8 12 cudaSuccess\n")

    def test_make_project_with_a_device_library(self) -> None:
        project = EXAMPLES / "project"
        make = ["make", "-s", "-f", f"{project}/Makefile", f"VPATH={project}", "check"]
        output = self.output_of(*make, f"CUDA_HOME={TOOLKIT}", f"ARCH={ARCH}")
        self.assertEqual(output, PROJECT_OUTPUT)

    def test_cmake_project_through_ctest(self) -> None:
        if not shutil.which("cmake"):
            self.skipTest("CMake is not installed")
        choices = [f"-DCMAKE_CUDA_COMPILER={NVCC}"]
        if not ON_EMULATOR:
            choices.append("-DCMAKE_CUDA_ARCHITECTURES=native")
        self.execute("cmake", EXAMPLES / "project", *choices)
        self.execute("cmake", "--build", ".")
        output = self.output_of("ctest", "--verbose")
        self.assertIn(PROJECT_OUTPUT, output)
        self.assertRegex(output, "100% tests passed(, 0 tests failed)? out of 1")
