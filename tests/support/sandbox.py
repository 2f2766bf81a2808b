"""A temporary folder and a plain environment to run the build tools in."""

import os
import shlex
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

SOURCE_DIR = Path(__file__).resolve().parents[2]
CC = shlex.split(os.environ.get("CC", "cc"))
# dash has little beyond POSIX, so it catches what bash forgives.
SHELL = shutil.which("dash") or "/bin/sh"


def write(path: Path, text: str = "") -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


def write_script(path: Path, body: str) -> Path:
    write(path, f"#!/bin/sh\n{body}\n").chmod(0o755)
    return path


def link(path: Path, target: Path | str) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.symlink_to(target)
    return path


class Sandbox(unittest.TestCase):
    """Commands see none of the caller's variables, and find self.bin first on PATH."""

    def setUp(self) -> None:
        self.root = Path(tempfile.mkdtemp()).resolve()
        self.addCleanup(shutil.rmtree, self.root)
        self.bin = self.root / "path" / "bin"
        self.env = {
            "PATH": f"{self.bin}:{os.environ['PATH']}",
            "CC": shlex.join(CC),
            "CONFIG_SHELL": SHELL,
        }

    def execute(self, *command: str | Path, status: int = 0) -> str:
        """Run a command in the sandbox, check its exit status and return all that it printed."""
        done = subprocess.run(
            command,
            cwd=self.root,
            env=self.env,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            check=False,
        )
        self.assertEqual(done.returncode, status, done.stdout)
        return done.stdout
