"""AX_CHECK_CUDA, alone in a tiny project, against mock toolkits."""

import functools
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from mock_toolkit import (
    CPU,
    TARGET,
    hide_real_libcuda,
    make_libcuda,
    make_nvcc,
    make_toolkit,
    make_wrapper,
)
from sandbox import SHELL, SOURCE_DIR, Sandbox, link, write, write_script

PLAIN = "AX_CHECK_CUDA"
WITH_ACTIONS = 'AX_CHECK_CUDA([outcome=found], [outcome="lost: $ax_cuda_problem"])'
REPORTED = "CUDA_CFLAGS CUDA_LDFLAGS CUDA_LIBS NVCC CFLAGS CPPFLAGS LDFLAGS LIBS outcome".split()

CONFIGURE_AC = """AC_INIT([outside], [1])
m4_include([ax_check_cuda.m4])
AC_CONFIG_HEADERS([config.h])
{call}
AC_SUBST([outcome])
AC_CONFIG_FILES([Makefile report])
AC_OUTPUT
"""
MAKEFILE_IN = """by_variables:
\t@CC@ @CUDA_CFLAGS@ app.c -o $@ @CUDA_LDFLAGS@ @CUDA_LIBS@ @LDFLAGS@
by_libs:
\t@CC@ @CUDA_CFLAGS@ app.c -o $@ @LIBS@
"""
APP = "#include <cuda.h>\nint main(void) { return cuInit(MOCK_HEADER) + mock_driver(); }\n"


@functools.cache
def project(call):
    """The files of a project that calls the macro this way, after autoconf."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        shutil.copy(SOURCE_DIR / "m4/ax_check_cuda.m4", folder)
        write(folder / "configure.ac", CONFIGURE_AC.format(call=call))
        for tool in "autoconf", "autoheader":
            subprocess.run([tool, "-Wall,error"], cwd=folder, check=True)
        return {
            "configure": (folder / "configure").read_text(),
            "config.h.in": (folder / "config.h.in").read_text(),
            "Makefile.in": MAKEFILE_IN,
            "report.in": "".join(f"{name}=@{name}@\n" for name in REPORTED),
            "app.c": APP,
        }


class MacroCase(Sandbox):
    def setUp(self):
        super().setUp()
        self.cuda = self.root / "cuda"
        self.default = self.root / "default"
        self.usr = self.root / "usr"

    def run_configure(self, *arguments, call=PLAIN, status=0):
        """The two system paths that the macro knows are moved into the sandbox."""
        for name, text in project(call).items():
            moved = text.replace("/usr/local/cuda", str(self.default))
            write(self.root / name, moved.replace("!= /usr/include", f"!= {self.usr}/include"))
        return self.execute(SHELL, "./configure", *arguments, status=status)

    def configure(self, *arguments, call=PLAIN):
        self.run_configure(*arguments, call=call)
        lines = (self.root / "report").read_text().splitlines()
        return dict(line.split("=", 1) for line in lines)

    def assert_finds(self, prefix, *arguments, include="include", lib="lib64", **expected):
        found = self.configure(*arguments)
        expected = {
            "CUDA_CFLAGS": f"-I{prefix}/{include}",
            "CUDA_LDFLAGS": f"-L{prefix}/{lib} -L{prefix}/{lib}/stubs",
            "CUDA_LIBS": "-lcuda",
            "NVCC": prefix / "bin/nvcc",
        } | expected
        for name, value in expected.items():
            self.assertEqual(found[name], str(value), name)
        config_h = (self.root / "config.h").read_text()
        self.assertIn(f'#define NVCC_PATH "{expected["NVCC"]}"', config_h)
        self.execute("make", "by_variables")

    def assert_stops(self, arguments, *phrases):
        error = self.run_configure(*arguments, status=1).partition("configure: error: ")[2]
        for phrase in phrases:
            self.assertIn(str(phrase), error)


class Layouts(MacroCase):
    def check_layout(self, **layout):
        make_toolkit(self.cuda, **layout)
        self.assert_finds(self.cuda, f"--with-cuda={self.cuda}", **layout)

    def make_hpc_sdk(self):
        release = self.root / "hpc_sdk/25.9"
        make_toolkit(release / "cuda/13.0")
        for name in "bin", "include", "lib64":
            link(release / "cuda" / name, f"13.0/{name}")
        make_wrapper(release / "compilers/bin/nvcc", release / "cuda/13.0/bin/nvcc")
        return release

    def test_lib64(self):
        self.check_layout(lib="lib64")

    def test_lib(self):
        self.check_layout(lib="lib")

    def test_targets_passes_over_another_cpu(self):
        write(self.cuda / "targets/a64-linux/include/cuda.h", "#error another CPU\n")
        self.check_layout(include=f"{TARGET}/include", lib=f"{TARGET}/lib")

    def test_conda_keeps_its_general_folders_out_of_the_flags(self):
        write(self.cuda / "include/zlib.h")
        link(self.cuda / "lib/libcudart.so.13", f"../{TARGET}/lib/libcudart.so.13")
        self.check_layout(include=f"{TARGET}/include", lib=f"{TARGET}/lib")

    def test_debian(self):
        lib = f"lib/{CPU}-linux-gnu"
        make_toolkit(self.usr, lib=lib)
        write(self.usr / "lib64/ld-linux.so.2")
        make_wrapper(self.usr / "bin/nvcc", make_nvcc(self.usr / "lib/toolkit/bin/nvcc"))
        self.env["PATH"] = f"{link(self.root / 'bin', 'usr/bin')}:{self.env['PATH']}"
        self.env["C_INCLUDE_PATH"] = str(self.usr / "include")
        self.assert_finds(self.usr, lib=lib, CUDA_CFLAGS="", NVCC=self.root / "bin/nvcc")

    def test_hpc_sdk_by_release_folder(self):
        release = self.make_hpc_sdk()
        self.assert_finds(release / "cuda", f"--with-cuda={release}")

    def test_hpc_sdk_on_path(self):
        release = self.make_hpc_sdk()
        self.env["PATH"] = f"{release}/compilers/bin:{self.env['PATH']}"
        self.assert_finds(release / "cuda/13.0", NVCC=release / "compilers/bin/nvcc")

    def test_wheels_with_a_driver_on_the_linkers_path(self):
        make_toolkit(self.cuda, lib="lib", stub=False)
        self.env["LDFLAGS"] = f"-L{make_libcuda(self.root / 'driver')}"
        self.assert_finds(self.cuda, f"--with-cuda={self.cuda}", CUDA_LDFLAGS=f"-L{self.cuda}/lib")

    def test_wheels_with_a_driver_that_only_the_loader_knows(self):
        make_toolkit(self.cuda, lib="lib", stub=False)
        driver = make_libcuda(self.root / "driver")
        self.env["LDFLAGS"] = hide_real_libcuda(self.root / "decoy", self.bin)
        write_script(self.bin / "ldconfig", f"echo 'libcuda.so.1 (libc6) => {driver}/libcuda.so.1'")
        flags = f"-L{self.cuda}/lib -L{driver}"
        self.assert_finds(self.cuda, f"--with-cuda={self.cuda}", CUDA_LDFLAGS=flags)


class Choice(MacroCase):
    def setUp(self):
        super().setUp()
        make_toolkit(self.cuda)

    def test_default_prefix_comes_before_cuda_home(self):
        self.env["CUDA_HOME"] = str(self.cuda)
        self.assert_finds(make_toolkit(self.default), "--with-cuda")

    def test_cuda_home_comes_after_an_incomplete_default_and_before_path(self):
        make_nvcc(self.default / "bin/nvcc")
        make_toolkit(self.bin.parent)
        self.env["CUDA_HOME"] = str(self.cuda)
        self.assert_finds(self.cuda)

    def test_link_on_path_is_resolved(self):
        link(self.bin / "nvcc", link(self.root / "alternatives/nvcc", "../cuda/bin/nvcc"))
        self.assert_finds(self.cuda)

    def test_link_to_a_compiler_cache_is_kept(self):
        link(self.bin / "nvcc", make_wrapper(self.root / "ccache", self.cuda / "bin/nvcc"))
        self.assert_finds(self.cuda, NVCC=self.bin / "nvcc")

    def test_relative_prefix_with_a_trailing_slash(self):
        make_toolkit(self.default)
        self.assert_finds(self.cuda, "--with-cuda=cuda/")

    def test_nvcc_variable_chooses_its_toolkit(self):
        make_toolkit(self.default)
        self.assert_finds(self.cuda, "NVCC=cuda/bin/nvcc")

    def test_nvcc_variable_with_a_prefix_chooses_only_the_compiler(self):
        nvcc = make_nvcc(self.bin / "nvcc-13")
        self.assert_finds(self.cuda, "--with-cuda=cuda", "NVCC=nvcc-13", NVCC=nvcc)


class Failures(MacroCase):
    """A good toolkit stands at the default prefix, and must not be taken instead."""

    def setUp(self):
        super().setUp()
        make_toolkit(self.default)
        make_toolkit(self.cuda)

    def test_wrong_prefix(self):
        self.assert_stops(
            ["--with-cuda=/no/such"], "nvcc is missing", "/no/such/bin/nvcc", "--with-cuda=PREFIX"
        )

    def test_wrong_nvcc_variable(self):
        self.assert_stops(["NVCC=/no/such"], "nvcc is missing", "NVCC=/no/such")

    def test_without_cuda(self):
        self.assert_stops(["--without-cuda"], "turned off by --without-cuda")

    def test_no_nvcc(self):
        (self.cuda / "bin/nvcc").unlink()
        self.assert_stops(["--with-cuda=cuda"], "nvcc is missing", self.cuda / "bin/nvcc")

    def test_nvcc_that_does_not_run(self):
        nvcc = write_script(self.cuda / "bin/nvcc", "exit 1")
        self.assert_stops(["--with-cuda=cuda"], f"{nvcc} does not run")

    def test_no_header(self):
        (self.cuda / "include/cuda.h").unlink()
        self.env["CPPFLAGS"] = f"-I{self.default}/include"
        self.assert_stops(["--with-cuda=cuda"], "cuda.h is missing", self.cuda / "include")

    def test_no_libcuda(self):
        (self.cuda / "lib64/stubs/libcuda.so").unlink()
        self.env["LDFLAGS"] = hide_real_libcuda(self.root / "decoy", self.bin)
        self.assert_stops(
            ["--with-cuda=cuda"], "libcuda.so is missing", self.cuda / "lib64", "NVIDIA driver"
        )

    def test_prefix_with_a_space(self):
        make_toolkit(self.root / "my cuda")
        self.assert_stops(["--with-cuda=my cuda"], "spaces", self.root / "my cuda")

    def test_no_toolkit_lists_every_place(self):
        shutil.rmtree(self.default)
        self.env["CUDA_HOME"] = "/no/such"
        # The compiler may share a folder with a real nvcc, so PATH is rebuilt from links.
        self.bin.mkdir(parents=True)
        for folder in os.defpath.split(":") + os.environ["PATH"].split(":"):
            for program in Path(folder).glob("*"):
                if program.name != "nvcc" and not os.path.lexists(self.bin / program.name):
                    (self.bin / program.name).symlink_to(program)
        self.env["PATH"] = str(self.bin)
        self.assert_stops([], self.default / "bin/nvcc", "/no/such/bin/nvcc", "no nvcc on PATH")


class CallForms(MacroCase):
    def setUp(self):
        super().setUp()
        make_toolkit(self.default)
        self.flags = {"CFLAGS": "-O1", "CPPFLAGS": "-DMINE", "LDFLAGS": "-L/mine", "LIBS": "-lm"}
        self.env |= self.flags

    def assert_includes(self, found, expected):
        self.assertEqual({name: found[name] for name in expected}, expected)

    def test_no_arguments_adds_libcuda_to_libs(self):
        found = self.configure()
        self.assert_includes(found, self.flags | {"LIBS": f"{found['CUDA_LDFLAGS']} -lcuda -lm"})
        self.execute("make", "by_libs")
        self.assertNotRegex(self.execute("readelf", "-d", "by_libs"), "RPATH|RUNPATH")

    def test_if_found_leaves_all_flags(self):
        self.assert_includes(self.configure(call=WITH_ACTIONS), self.flags | {"outcome": "found"})

    def test_if_not_found_goes_on_with_nothing_set(self):
        make_libcuda(self.default / "lib64/stubs", "int damaged;")
        found = self.configure(call=WITH_ACTIONS)
        self.assertRegex(found["outcome"], "^lost: libcuda.so is missing")
        empty = dict.fromkeys(["CUDA_CFLAGS", "CUDA_LDFLAGS", "CUDA_LIBS", "NVCC"], "")
        self.assert_includes(found, self.flags | empty)
        self.assertNotIn("#define NVCC_PATH", (self.root / "config.h").read_text())
