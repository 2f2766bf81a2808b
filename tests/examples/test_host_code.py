"""The C++ examples, which the host's compiler builds alone."""

import subprocess

from installed_case import EXAMPLES, InstalledCase
from user_case import CXX, ON_EMULATOR, configured


class HostCode(InstalledCase):
    def test_eigen_and_boost(self):
        eigen = subprocess.run(["pkg-config", "--cflags", "eigen3"], capture_output=True, text=True)
        probe = self.write("probe.cpp", "#include <boost/version.hpp>\n")
        if eigen.returncode or subprocess.run([*CXX, "-E", probe], capture_output=True).returncode:
            self.skipTest("there is no Eigen, or no Boost")
        flags = eigen.stdout.replace("-I", "-isystem").split()
        output = self.output_of(CXX, EXAMPLES / "host/julia.cpp", *flags)
        self.assertEqual(output, f"{101 * 37} of 101 x 37 points match Eigen's\n")

    def build_graph(self):
        runtime = "-lcudart_static", "-ldl", "-lpthread", "-lrt"
        toolkit = configured("CUDA_CFLAGS") + configured("CUDA_LDFLAGS")
        self.build(CXX, EXAMPLES / "host/graph.cpp", *toolkit, *runtime)

    def test_runtime_api_program_builds_and_says_when_there_is_no_gpu(self):
        self.build_graph()
        self.env["CUDA_VISIBLE_DEVICES"] = ""
        self.assertRegex(self.execute("./app", status=1), "driver|device")

    def test_runtime_api_program_replays_its_graph(self):
        if ON_EMULATOR:
            self.skipTest("CUDA graphs need a GPU")
        self.build_graph()
        self.assertEqual(self.execute("./app"), "1000 of 1000 values are right after 3 replays\n")
