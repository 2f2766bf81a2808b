"""gpuspec info, and what every command says when the driver or the compiler is not there."""

from sandbox import CC
from scale_case import ARGUMENTS, RUN, ScaleCase


class Info(ScaleCase):
    def test_names_the_device_compiler_and_cache(self):
        report = self.gpuspec("info")
        self.assertRegex(report, r"(?m)^(cpu|gpu:\d+) .*sm_\d+.*\(in use\)$")
        self.assertRegex(report, r"(?m)^nvcc +/.*, CUDA \d+\.\d+$")
        self.assertIn(self.env["XDG_CACHE_HOME"] + "/gpuspec", report)

    def test_missing_nvcc(self):
        self.env["GPUSPEC_NVCC"] = "/no/such/nvcc"
        self.assertRegex(self.gpuspec("info"), "nvcc +none: .*/no/such/nvcc")
        self.refused("cannot find nvcc.*/no/such/nvcc", "compile", "scale.cu.tpl")

    def test_cache_that_others_can_write(self):
        self.env["GPUSPEC_CACHE_DIR"] = str(self.scratch)
        self.scratch.chmod(0o777)
        self.assertIn("other users can write", self.gpuspec("info"))


class MockDriver(ScaleCase):
    def assert_explained(self, source, cause):
        self.write("driver/mock.c", source)
        self.execute(*CC, "-shared", "-fPIC", "driver/mock.c", "-o", "driver/libcuda.so.1")
        libraries = f"{self.root / 'driver'}:{self.env.get('LD_LIBRARY_PATH', '')}"
        self.env |= {"LD_LIBRARY_PATH": libraries, "GPUSPEC_DEVICE": "gpu"}
        self.refused(f"{cause}.*GPUSPEC_DEVICE=cpu", *RUN, *ARGUMENTS)
        self.assertFalse((self.root / "y.npy").exists())
        self.assertRegex(self.gpuspec("info"), f"device +none: .*{cause}")
        self.assertIn(".target sm_80", self.gpuspec("compile", "scale.cu.tpl"))

    def test_stub(self):
        self.assert_explained("int cuInit(unsigned flags) { return 34; }", "toolkit's stub")

    def test_no_symbols(self):
        self.assert_explained("int unrelated;", "lacks cu")

    def test_no_gpu(self):
        self.assert_explained("int cuInit(unsigned flags) { return 100; }", "finds no GPU")

    def test_driver_that_does_not_start(self):
        self.assert_explained("int cuInit(unsigned flags) { return 803; }", "does not start.*803")
