"""Runs the listings of every page of the manual, and follows its links.

A block that opens with ```LANGUAGE NAME is saved as NAME, and the page must go on to use it. In a
```console block, each `$ ` command must print the lines after it, where `...` stands for any text.
Any other block fails, unless it is in FRAGMENTS, which have tests of their own, or in NOT_RUN.
"""

import doctest
import os
import re
import shlex
import shutil
import sys
import unittest
from pathlib import Path
from typing import NamedTuple

from installed_case import DATADIR, EXAMPLES, InstalledCase
from sandbox import CC, SOURCE_DIR, write_script
from user_case import configured

PAGES = [SOURCE_DIR / "README.md", *sorted(SOURCE_DIR.glob("docs/*.md"))]
BLOCK = re.compile(r"(?ms)^```(\w*) ?(\S*)\n(.*?)^```$")
COMMAND = re.compile(r"(?m)^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)")
NVCC = Path(os.environ["NVCC"])

# Both tables know a listing by its page and its first words.
FRAGMENTS = {
    "macro": ("installing.md", "AX_CHECK_CUDA"),
    "macro's variables": ("installing.md", "app_CPPFLAGS"),
    "search": ("search.md", "#include <gpuspec/search.h>"),
    "makefile": ("testing-without-a-gpu.md", "NVCCFLAGS"),
    "make": ("testing-without-a-gpu.md", "gpuspec emulate make"),
    "report": ("testing-without-a-gpu.md", "$ nvcc -cudart shared"),
}
NOT_RUN = {
    ("README.md", "./bootstrap demo"): "it installs as root; test_bootstrap.py tests the script",
    ("installing.md", "autoreconf"): "it installs as root; test_from_source.py takes its steps",
    ("architecture.md", "config struct"): "it is a diagram",
    ("conformance.md", "export SOURCE_DIR"): "it runs the test suite itself, partly on a GPU",
    ("conformance.md", "GPUSPEC_DEVICE=gpu"): "it needs a GPU, and rewrites the source tree",
    ("search.md", "SEARCH_SPACES="): "it is a benchmark of data that is not shipped",
    ("search.md", "block,items"): "it shows a file format",
    ("testing-without-a-gpu.md", "cmake -B"): "test_runtime.py builds that project with CMake",
    ("testing-without-a-gpu.md", "(cd libgpuspec"): "it installs packages",
    ("testing-without-a-gpu.md", "make -C build bench"): "it is a benchmark",
}


class Listing(NamedTuple):
    language: str
    name: str
    text: str


def listings_of(page):
    return [Listing(*parts) for parts in BLOCK.findall(page.read_text())]


def starting_with(page_name, start):
    page = next(page for page in PAGES if page.name == page_name)
    return [listing for listing in listings_of(page) if listing.text.startswith(start)]


def fragment(name):
    (listing,) = starting_with(*FRAGMENTS[name])
    return listing.text


def ordinary_listings_of(page):
    apart = tuple(start for name, start in (*FRAGMENTS.values(), *NOT_RUN) if name == page.name)
    return [listing for listing in listings_of(page) if not listing.text.startswith(apart)]


def untested(listings):
    """Those that are not commands, nor a file that a command or another such file then uses."""
    users, left = "", []
    for listing in reversed(listings):
        commands = COMMAND.findall(listing.text) if listing.language == "console" else []
        if commands and listing.text.startswith("$ "):
            users += "".join(f"{command}\n" for command, _ in commands)
        elif listing.name and uses(users, listing.name):
            users += listing.text
        else:
            left.append(listing)
    return left


def uses(text, name):
    mention = f'import("{name.removesuffix(".lua")}")' if name.endswith(".lua") else name
    return re.search(rf"(?<![\w.]){re.escape(mention)}(?![\w.])", text)


class Reader(InstalledCase):
    def setUp(self):
        super().setUp()
        self.env["XDG_CACHE_HOME"] = str(self.root / "cache")
        write_script(self.bin / "python3", f'exec "{sys.executable}" "$@"')
        compiler = shlex.join([shutil.which(CC[0]), *CC[1:]])
        write_script(self.bin / "cc", f'exec {compiler} -Wall -Wextra -Werror "$@"')

    def assert_prints(self, command, expected, may_fail=False):
        # A listing shows a failure by the program's message alone.
        ending = " || true" if may_fail or expected.startswith("gpuspec: ") else ""
        printed = self.execute("sh", "-c", f"{{ {command}\n}}{ending}")
        matches = doctest.OutputChecker().check_output(expected, printed, doctest.ELLIPSIS)
        self.assertTrue(matches, f"$ {command}\n{printed}but the manual has:\n{expected}")


class Pages(Reader):
    """It gets a test for each page that has commands."""

    def follow(self, page):
        for language, name, text in ordinary_listings_of(page):
            if name:
                self.write(name, text)
            for command, expected in COMMAND.findall(text) if language == "console" else []:
                with self.subTest(command):
                    self.assert_prints(command, expected)


for each in PAGES:
    if any(listing.language == "console" for listing in ordinary_listings_of(each)):
        title = each.stem.lower().replace("-", "_")
        setattr(Pages, f"test_{title}", lambda self, page=each: self.follow(page))


class Fragments(Reader):
    def test_macro(self):
        self.require("autoreconf", "automake")
        self.search_first(ACLOCAL_PATH=DATADIR / "aclocal")
        opening = "AC_INIT([app], [1])\nAM_INIT_AUTOMAKE([foreign])\nAC_PROG_CC\n"
        closing = "AC_CONFIG_FILES([Makefile])\nAC_OUTPUT\n"
        self.write("configure.ac", opening + fragment("macro") + closing)
        self.write("Makefile.am", "bin_PROGRAMS = app\n" + fragment("macro's variables"))
        self.write("app.c", "#include <cuda.h>\nint main(void) { return cuInit(0); }\n")
        self.execute("autoreconf", "--install")
        # Where the toolkit has no stub of libcuda.so, LDFLAGS leads to bootstrap's.
        ldflags = " ".join(configured("LDFLAGS"))
        self.execute("./configure", f"--with-cuda={NVCC.parents[1]}", f"LDFLAGS={ldflags}")
        self.execute("make")
        self.assertIn("libcuda.so", self.execute("readelf", "-d", "app"))

    def test_search(self):
        measure = "double measure(double b, double i, unsigned l) { return 1 + b * i + l; }\n"
        self.write("search.c", fragment("search") + measure)
        command = "cc -Wno-unused-parameter search.c -lgpuspec && ./a.out"
        self.assert_prints(command, "block 32, items 1, layout 0\n")

    def test_makefile_is_part_of_the_project_that_test_runtime_builds(self):
        project = (EXAMPLES / "emulator/project/Makefile").read_text().replace("$(ARCH)", "sm_80")
        for paragraph in fragment("makefile").split("\n\n"):
            self.assertIn(paragraph, project)

    def test_make_passes_the_emulator_on(self):
        self.write("Makefile", "check:\n\t@gpuspec info\n")
        self.assert_prints(fragment("make").strip(), "...gpuspec CPU emulator...\n")

    def test_report(self):
        self.search_first(PATH=NVCC.parent)
        self.require("cuobjdump")
        shutil.copyfile(EXAMPLES / "emulator/off_by_one.cu", self.root / "off_by_one.cu")
        # These depend on the run, the folder and the toolkit.
        text = re.sub(r"0x[0-9a-f]+|/src|(?<=PTX line )\d+", "...", fragment("report"))
        for command, expected in COMMAND.findall(text):
            self.assert_prints(command, expected, may_fail=bool(expected))


class Coverage(unittest.TestCase):
    def test_each_listing_is_run_or_has_a_reason_not_to_be(self):
        for page in PAGES:
            with self.subTest(page.name):
                fences = len(re.findall(r"(?m)^\s*(?:```|~~~)", page.read_text()))
                self.assertEqual(fences, 2 * len(listings_of(page)), "a fence is not understood")
                self.assertEqual(untested(ordinary_listings_of(page)), [])

    def test_each_reason_is_for_one_listing(self):
        for page_name, start in NOT_RUN:
            self.assertEqual(len(starting_with(page_name, start)), 1, f"{page_name}: {start}")

    def test_a_listing_that_nothing_uses_is_noticed(self):
        used, unused = Listing("c", "a.c", "used"), Listing("c", "data.c", "unused")
        loose, silent = Listing("sh", "", "make\n"), Listing("console", "", "make\n")
        commands = Listing("console", "", "$ cc a.c\ndata.c\n")
        late = Listing("c", "a.c", "too late")
        found = untested([used, unused, loose, silent, commands, late])
        self.assertCountEqual(found, [unused, loose, silent, late])


class Links(unittest.TestCase):
    def test_each_leads_to_a_file_and_a_heading(self):
        for page in PAGES:
            prose = BLOCK.sub("", page.read_text())
            for name, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", prose):
                target = page.parent / name if name else page
                self.assertTrue(target.exists(), f"{page.name} links to {name}")
                if anchor:
                    titles = re.findall(r"(?m)^#+ (.*)", target.read_text().lower())
                    anchors = [re.sub(r"[^\w -]", "", t).replace(" ", "-") for t in titles]
                    self.assertIn(anchor, anchors, f"{page.name} links to {name}")
