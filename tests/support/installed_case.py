"""A sandbox whose tools find an installed libgpuspec as they would find the system's own.

Under `make check` that is the copy staged in tests/stage; under `make installcheck`, the real one.
"""

import os
from pathlib import Path

from sandbox import SOURCE_DIR
from user_case import UserCase

EXAMPLES = SOURCE_DIR / "examples"
BINDIR, LIBDIR, INCLUDEDIR, DATADIR, PKGCONFIGDIR = (
    Path(os.environ["INSTALL_ROOT"] + os.environ[f"INSTALL_{name}"])
    for name in ("bindir", "libdir", "includedir", "datadir", "pkgconfigdir")
)


class InstalledCase(UserCase):
    """`cc app.c -lgpuspec` and `gpuspec` just work here."""

    program = BINDIR / "gpuspec"

    def setUp(self) -> None:
        super().setUp()
        self.search_first(
            PATH=BINDIR, CPATH=INCLUDEDIR, LIBRARY_PATH=LIBDIR, LD_LIBRARY_PATH=LIBDIR
        )

    def search_first(self, **folders: Path) -> None:
        for variable, folder in folders.items():
            self.env[variable] = ":".join(filter(None, [str(folder), self.env.get(variable)]))

    def output_of(self, compiler: list[str], source: Path, *flags: str) -> str:
        """Build a program, with warnings as errors, and run it."""
        self.build(compiler, source, *flags)
        return self.execute("./app")

    def build(self, compiler: list[str], source: Path, *flags: str) -> None:
        strict = "-Wall", "-Wextra", "-Werror"
        self.execute(*compiler, *strict, source, "-lgpuspec", *flags, "-o", "app")
