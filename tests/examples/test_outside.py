"""Other projects find the library through pkg-config, Autotools and CMake."""

import os
import shutil

from installed_case import DATADIR, EXAMPLES, LIBDIR, PKGCONFIGDIR, InstalledCase
from sandbox import CC
from user_case import configured

CMAKE_DIR = f"-Dgpuspec_DIR={LIBDIR}/cmake/gpuspec"


class Outside(InstalledCase):
    def setUp(self):
        super().setUp()
        # Only the project's own way of finding the library may help it.
        for variable in "CPATH", "LIBRARY_PATH":
            self.env[variable] = os.environ.get(variable, "")
        self.search_first(PKG_CONFIG_PATH=PKGCONFIGDIR, ACLOCAL_PATH=DATADIR / "aclocal")
        self.env["PKG_CONFIG_SYSROOT_DIR"] = os.environ["INSTALL_ROOT"]

    def copy_project(self, name):
        shutil.copytree(EXAMPLES / "outside" / name, self.root, dirs_exist_ok=True)
        self.root.chmod(0o700)  # the copy takes the source's mode, which may be read-only

    def assert_runs(self, program, shared=True):
        self.assertEqual(self.execute(program), f"12 squared is {12**2}\n")
        shared = shared and (LIBDIR / "libgpuspec.so").exists()
        self.assertEqual("libgpuspec.so" in self.execute("readelf", "-d", program), shared)

    def test_pkg_config(self):
        self.copy_project("pkg-config")
        self.execute("make")
        self.assert_runs("./app")

    def test_pkg_config_for_the_static_library(self):
        if not (LIBDIR / "libgpuspec.a").exists():
            self.skipTest("the static library is not installed")
        flags = self.execute("pkg-config", "--static", "--cflags", "--libs", "gpuspec")
        flags = flags.replace("-lgpuspec", "-l:libgpuspec.a").split()
        self.execute(*CC, EXAMPLES / "outside/app.c", *flags, "-o", "app")
        self.assert_runs("./app", shared=False)

    def test_autotools(self):
        self.require("autoreconf", "automake")
        self.copy_project("autotools")
        self.execute("autoreconf", "--install")
        self.assertIn("checking for the CUDA toolkit", self.execute("./configure"))
        self.execute("make")
        self.assert_runs("./app")

    def test_cmake(self):
        self.require("cmake")
        self.copy_project("cmake")
        self.execute("cmake", "-S", ".", "-B", "build", CMAKE_DIR)
        self.execute("cmake", "--build", "build")
        self.assert_runs("build/app")
        if (LIBDIR / "libgpuspec.a").exists():
            self.assert_runs("build/app-static", shared=False)

    def test_cmake_versions_program_and_templates(self):
        self.require("cmake")
        version = configured("VERSION")[0]
        major, minor, _ = map(int, version.split("."))
        requests = {f"{version} EXACT": 1, f"{major}": 1, f"{major}.{minor + 1}": 0, "99": 0}
        lines = ["cmake_minimum_required(VERSION 3.13)", "project(probe NONE)"]
        for request in requests:
            lines += [
                f"find_package(gpuspec {request} QUIET NO_DEFAULT_PATH PATHS {LIBDIR}/cmake)",
                f'message("{request} gives ${{gpuspec_FOUND}}")',
            ]
        lines += [
            "get_target_property(program gpuspec::program LOCATION)",
            'message("${program}\n${gpuspec_TEMPLATE_DIR}")',
        ]
        self.write("CMakeLists.txt", "\n".join(lines))
        said = self.execute("cmake", "-S", ".", "-B", "build").splitlines()
        self.assertEqual(said[:4], [f"{asked} gives {found}" for asked, found in requests.items()])
        self.assertTrue(self.program.samefile(said[4]))
        self.assertTrue((DATADIR / "gpuspec/ptx-templates").samefile(said[5]))
