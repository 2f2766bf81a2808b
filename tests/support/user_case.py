"""A sandbox in which the built programs run as a user would run them, on GPUSPEC_DEVICE."""

import atexit
import functools
import os
import shlex
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import numpy
from numpy.typing import NDArray

from sandbox import Sandbox, write

BUILD_DIR = Path(os.environ["BUILD_DIR"])
CXX = shlex.split(os.environ.get("CXX", "c++"))
ON_EMULATOR = os.environ.get("GPUSPEC_DEVICE") == "cpu"


@functools.cache
def lasting_folder(name: str) -> Path:
    """One folder for all the cases of a file."""
    folder = Path(tempfile.mkdtemp(prefix=name)).resolve()
    atexit.register(shutil.rmtree, folder)
    return folder


def configured(variable: str) -> list[str]:
    """The words that configure gave a variable of the Makefile."""
    lines = (BUILD_DIR / "Makefile").read_text().splitlines()
    return next(words[2:] for words in map(str.split, lines) if words[:2] == [variable, "="])


class UserCase(Sandbox):
    """It keeps the caller's variables, which may lead to the driver, but not their settings."""

    program = BUILD_DIR / "gpuspec"

    def setUp(self) -> None:
        super().setUp()
        inherited = {
            name: value
            for name, value in os.environ.items()
            if name == "GPUSPEC_DEVICE" or not name.startswith(("GPUSPEC_", "MAKE", "MFLAGS"))
        }
        self.scratch = self.root / "scratch"
        self.scratch.mkdir()
        self.env = inherited | {
            "PATH": self.env["PATH"],
            "TMPDIR": str(self.scratch),
            "XDG_CACHE_HOME": str(lasting_folder("cache")),
            "XDG_DATA_HOME": str(self.root / "data"),
        }

    def require(self, *programs: str) -> None:
        for program in programs:
            if not shutil.which(program):
                self.skipTest(f"there is no {program}")

    def start(self, *arguments: str | Path, **options: Any) -> subprocess.Popen[bytes]:
        pipes: dict[str, Any] = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        return subprocess.Popen(
            [self.program, *arguments], cwd=self.root, env=self.env, **pipes | options
        )

    def gpuspec(self, *arguments: str | Path, status: int = 0, stdin: bytes = b"") -> str:
        """Check the exit status and return stdout; self.messages is stderr."""
        process = self.start(*arguments)
        output, messages = process.communicate(stdin)
        self.messages = messages.decode(errors="replace")
        self.assertEqual(process.returncode, status, self.messages)
        return output.decode(errors="surrogateescape")

    def refused(self, cause: str, *arguments: str | Path, status: int = 1) -> None:
        """The command fails, prints no result, and its message matches `cause`."""
        self.assertEqual(self.gpuspec(*arguments, status=status), "")
        self.assertRegex(self.messages, f"^gpuspec: .*(?:{cause})")

    def write(self, name: str, text: str) -> Path:
        return write(self.root / name, text)

    def save(self, name: str, array: NDArray[Any]) -> None:
        numpy.save(self.root / name, array)

    def load(self, name: str) -> Any:
        return numpy.load(self.root / name)

    def assert_holds(self, name: str, expected: NDArray[Any]) -> None:
        found = self.load(name)
        self.assertEqual((found.dtype, found.shape), (expected.dtype, expected.shape))
        numpy.testing.assert_array_equal(found, expected)
