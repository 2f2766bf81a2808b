"""bootstrap, around a mock project, with mock package managers: nothing is really installed."""

import os
import shutil

from mock_toolkit import make_toolkit
from sandbox import SHELL, SOURCE_DIR, Sandbox, write, write_script

# It fails as the real one does until it has a toolkit, and then until it has libcuda.
CONFIGURE = """echo "configure $*" >>../calls
for argument; do case $argument in --with-cuda=*) cuda=${argument#*=} ;; esac; done
test -f "$cuda/bin/nvcc" || { echo "configure: error: nvcc is missing"; exit 1; }
echo "checking for the CUDA toolkit... $cuda/bin/nvcc, $cuda/include/cuda.h"
case $* in *-L*/stubs) ;; *) test -d "$cuda/lib64/stubs" ;; esac ||
    { echo "configure: error: libcuda.so is missing"; exit 1; }
printf 'NVCC = %s\\ninclude ../rules.mk\\n' "$cuda/bin/nvcc" >Makefile"""
RULES = """all:
\t@test ! -e ../broken
demo:
\t@echo the demo runs
check:
\t@cp ../results/* .
clean:
\t@echo clean >>../calls
"""
PYTHON = """case $* in *"pip install"*)
    echo "$*" >>../calls; mkdir -p wheels/nvidia; cp -R ../wheel wheels/nvidia/cu13 ;;
esac"""


class BootstrapCase(Sandbox):
    def setUp(self):
        super().setUp()
        shutil.copy(SOURCE_DIR / "bootstrap", self.root)
        write_script(self.root / "configure", CONFIGURE)
        write(self.root / "rules.mk", RULES)
        write(self.root / "Makefile.in")
        make_toolkit(self.root / "cuda")
        make_toolkit(self.root / "wheel", lib="lib", stub=False)
        write_script(self.bin / "python3", PYTHON)
        write_script(self.bin / "apt-get", f'echo "apt-get $*" >>{self.root}/calls')
        write_script(self.bin / "sudo", f'echo sudo >>{self.root}/calls; exec "$@"')
        write_script(self.bin / "id", "echo 0")
        for present in "pkg-config", "cuobjdump", "autoreconf", "automake", "libtoolize", "g++":
            write_script(self.bin / present, "")

    def bootstrap(self, *arguments, status=0):
        """Return what it printed; self.calls is what it asked of the mocks."""
        calls = write(self.root / "calls")
        output = self.execute(SHELL, "bootstrap", *arguments, status=status)
        self.calls = calls.read_text()
        return output


class Installing(BootstrapCase):
    def test_wrong_usage(self):
        self.assertIn("usage:", self.bootstrap("install", status=2))

    def test_installs_only_the_missing_package_through_sudo(self):
        write_script(self.bin / "pkg-config", 'test "$1" != jansson')
        write_script(self.bin / "id", "echo 1000")
        self.assertIn("the demo runs", self.bootstrap("demo", "--with-cuda=cuda"))
        self.assertRegex(self.calls, r"sudo\napt-get .* --no-install-recommends libjansson-dev\n")

    def test_without_apt_it_says_what_to_install(self):
        (self.bin / "apt-get").unlink()
        (self.bin / "automake").unlink()
        write_script(self.bin / "dirname", "echo .")
        self.env["PATH"] = str(self.bin)
        self.assertRegex(self.bootstrap("demo", status=1), "install these packages.* automake\n")

    def test_no_toolkit_gets_wheels_and_a_stub_and_only_once(self):
        self.assertIn("the demo runs", self.bootstrap("demo", "LDFLAGS=-s"))
        self.assertIn("nvidia-cuda-nvcc==13.0", self.calls)
        self.assertIn(f"LDFLAGS=-s -L{self.root}/build/stubs\n", self.calls)
        self.assertIn("cuInit", self.execute("nm", "-D", "build/stubs/libcuda.so"))
        self.assertIn("the demo runs", self.bootstrap("demo", "LDFLAGS=-s"))
        self.assertEqual(self.calls, "")

    def test_wrong_prefix_is_not_replaced_by_wheels(self):
        self.assertIn("nvcc is missing", self.bootstrap("demo", "--with-cuda=/no/such", status=1))
        self.assertNotIn("pip", self.calls)

    def test_autoreconf_runs_only_after_a_change(self):
        write_script(self.bin / "autoreconf", "echo autoreconf >>calls")
        self.bootstrap("demo", "--with-cuda=cuda")
        self.assertNotIn("autoreconf", self.calls)
        os.utime(self.root / "Makefile.in", (0, 0))
        self.bootstrap("demo", "--with-cuda=cuda")
        self.assertIn("autoreconf", self.calls)

    def test_new_arguments_rebuild(self):
        self.bootstrap("demo", "--with-cuda=cuda")
        self.bootstrap("demo", "--with-cuda=cuda", "CFLAGS=-O0 -g")
        self.assertRegex(self.calls, "^clean\nconfigure .* CFLAGS=-O0 -g\n$")


class Checking(BootstrapCase):
    def add_test(self, name, *results):
        write(self.root / f"results/{name}.trs", "".join(f":test-result: {r}\n" for r in results))
        write(self.root / f"results/{name}.log", f"the log of {name}\n")

    def check(self, summary, status):
        output = self.bootstrap("check", "--with-cuda=cuda", status=status)
        self.assertEqual(output.splitlines()[-1], summary)
        return output

    def test_failures_are_counted_and_only_their_logs_shown(self):
        self.add_test("good", "PASS", "PASS", "SKIP")
        self.add_test("bad", "PASS", "FAIL", "ERROR")
        output = self.check("3 passed, 2 failed, 1 skipped", status=1)
        self.assertIn("the log of bad", output)
        self.assertNotIn("the log of good", output)

    def test_a_broken_build_fails_and_counts_no_earlier_result(self):
        self.add_test("good", "PASS", "SKIP")
        self.check("1 passed, 0 failed, 1 skipped", status=0)
        write(self.root / "broken")
        self.assertIn("the build failed", self.check("0 passed, 0 failed, 0 skipped", status=1))

    def test_optional_package_that_cannot_be_installed_stops_nothing(self):
        write_script(self.bin / "pkg-config", 'test "$1" != eigen3')
        write_script(self.bin / "apt-get", "exit 100")
        self.add_test("good", "PASS", "SKIP")
        output = self.check("1 passed, 0 failed, 1 skipped", status=0)
        self.assertRegex(output, "could not install.* libeigen3-dev")

    def test_a_chosen_python_without_numpy_is_named(self):
        self.assertIn("false cannot import", self.bootstrap("check", "PYTHON=false", status=1))
