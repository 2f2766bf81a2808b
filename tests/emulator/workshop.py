"""Builds programs with nvcc, and runs them on the emulator."""

import os
from pathlib import Path

from sandbox import SOURCE_DIR
from user_case import UserCase

NVCC = Path(os.environ["NVCC"])
TOOLKIT = NVCC.parents[1]
EXAMPLES = SOURCE_DIR / "examples/emulator"


class Workshop(UserCase):
    def emulate(self, *command: str | Path, status: int = 0) -> str:
        """Return stdout; self.messages is stderr."""
        return self.gpuspec("emulate", *command, status=status)

    def nvcc(self, *arguments: str | Path) -> None:
        """Build ./program, with the shared runtime."""
        self.execute(NVCC, "-cudart", "shared", "-o", "program", *arguments)
