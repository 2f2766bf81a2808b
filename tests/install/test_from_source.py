"""A release's files, configured with a prefix, built, installed, and used once they are gone."""

import itertools
import os
import re
import shutil

import numpy

from sandbox import CC, SOURCE_DIR
from user_case import BUILD_DIR, UserCase, configured

DIRECTORIES = {
    "bindir": "bin",
    "libdir": "lib",
    "pkglibdir": "lib/gpuspec",
    "includedir": "include",
    "datadir": "share",
    "docdir": "share/doc/libgpuspec",
    "mandir": "share/man",
}


def documented_patterns():
    """The first column of the manual's table of installed files, as globs under the prefix."""
    page = (SOURCE_DIR / "docs/installing.md").read_text()
    section = page.partition("## What is installed")[2].partition("\n## ")[0]
    cells = re.findall(r"(?m)^\| (`.*?) \|", section)
    patterns = itertools.chain(*(re.findall("`(.*?)`", cell) for cell in cells))
    return [re.sub(r"\$\((\w+)\)", lambda name: DIRECTORIES[name[1]], text) for text in patterns]


def files_under(folder):
    return {path.relative_to(folder) for path in folder.rglob("*") if not path.is_dir()}


class FromSource(UserCase):
    """One case, since the build is the cost."""

    def make(self, *arguments):
        self.execute("make", "-C", "tree/build", f"-j{len(os.sched_getaffinity(0))}", *arguments)

    def build(self):
        self.execute("make", "-C", BUILD_DIR, "distdir", f"distdir={self.root}/tree")
        (self.root / "tree/build").mkdir()
        kept = [f"{name}={' '.join(configured(name))}" for name in ("NVCC", "CPPFLAGS", "LDFLAGS")]
        configure = "env", "-C", "tree/build", "../configure", *kept, "CFLAGS=-O0"
        # This object knows where the tuner's helper is, so a new prefix must rebuild it.
        self.execute(*configure, "--prefix=/another")
        self.make("src/tune/crew.lo")
        self.execute(*configure, f"--prefix={self.prefix}")
        self.make()

    def assert_staging_matches_and_uninstalls(self):
        stage = self.root / "stage"
        self.make("install", f"DESTDIR={stage}")
        self.assertFalse(self.prefix.exists())
        self.make("install")
        inside = self.prefix.relative_to("/")
        self.assertEqual(files_under(stage), {inside / file for file in files_under(self.prefix)})
        self.make("uninstall", f"DESTDIR={stage}")
        self.assertEqual(files_under(stage), set())

    def assert_manual_lists_the_files(self):
        matches = {pattern: set(self.prefix.glob(pattern)) for pattern in documented_patterns()}
        self.assertEqual([pattern for pattern, found in matches.items() if not found], [])
        files = filter(os.path.isfile, set().union(*matches.values()))
        listed = {path.relative_to(self.prefix) for path in files}
        self.assertEqual(files_under(self.prefix), listed)

    def assert_installed_template_and_program_work(self):
        self.program = self.prefix / "bin/gpuspec"
        templates = self.prefix / "share/gpuspec/ptx-templates"
        self.assertIn(str(templates), self.gpuspec("info"))
        rendered = self.gpuspec("render", templates / "stencil.cu.tpl", "-s", "weights=[[3]]")
        self.assertIn("3.0f", rendered)
        image = numpy.arange(6, dtype="f4").reshape(2, 3)
        self.save("image.npy", image)
        self.gpuspec("apply", "stencil", "-s", "weights=[[3]]", "image.npy", "-o", "out.npy")
        self.assert_holds("out.npy", 3 * image)
        self.assertRegex(self.gpuspec("emulate", self.program, "info"), r"gpu:0 .*\(in use\)")

    def assert_library_works(self):
        self.env["PKG_CONFIG_PATH"] = str(self.prefix / "lib/pkgconfig")
        flags = self.execute("pkg-config", "--cflags", "--libs", "gpuspec").split()
        self.assertEqual(flags, [f"-I{self.prefix}/include", f"-L{self.prefix}/lib", "-lgpuspec"])
        source = SOURCE_DIR / "examples/outside/app.c"
        self.execute(*CC, source, *flags, f"-Wl,-rpath,{self.prefix}/lib", "-o", "app")
        self.assertEqual(self.execute("./app"), f"12 squared is {12**2}\n")
        for binary in self.program, self.prefix / "lib/libgpuspec.so":
            self.assertNotRegex(self.execute("readelf", "-d", binary), "libcuda|libnv|stubs|/tree")

    def assert_tunes(self, *flags):
        self.execute(*CC, SOURCE_DIR / "tests/install/tune_and_run.c", *flags, "-o", "tuner")
        for wrapper in [], [self.program, "emulate"]:
            self.assertEqual(self.execute(*wrapper, "./tuner"), "2 trials, last number 99\n")

    def assert_tuner_works_shared_and_static(self):
        flags = self.execute("pkg-config", "--static", "--cflags", "--libs", "gpuspec")
        self.assert_tunes(*flags.split(), f"-Wl,-rpath,{self.prefix}/lib")
        self.assert_tunes(*flags.replace("-lgpuspec", "-l:libgpuspec.a").split())

    def test_build_install_and_use(self):
        self.prefix = self.root / "prefix"
        self.build()
        self.assert_staging_matches_and_uninstalls()
        shutil.rmtree(self.root / "tree")
        self.assert_manual_lists_the_files()
        self.assert_installed_template_and_program_work()
        self.assert_library_works()
        self.assert_tuner_works_shared_and_static()
