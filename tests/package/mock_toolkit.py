"""Mock CUDA toolkits, just real enough to compile and link a call to cuInit."""

import functools
import subprocess
import tempfile
from pathlib import Path

from sandbox import CC, write, write_script

CPU = subprocess.check_output([*CC, "-dumpmachine"], text=True).split("-")[0]
TARGET = "targets/sbsa-linux" if CPU == "aarch64" else f"targets/{CPU}-linux"

# The mock_ names let a program prove that it got these files and not a real toolkit's.
HEADER = "int cuInit(unsigned flags);\nint mock_driver(void);\n#define MOCK_HEADER 0\n"
DRIVER = "int cuInit(unsigned flags) { return flags; }\nint mock_driver(void) { return 0; }\n"


@functools.cache
def shared_library(source: str) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "library.so")
        command = [*CC, "-shared", "-fPIC", "-Wl,-soname,libcuda.so.1", "-xc", "-"]
        subprocess.run([*command, "-o", output], input=source, text=True, check=True)
        return output.read_bytes()


def make_libcuda(folder: Path, source: str = DRIVER) -> Path:
    write(folder / "libcuda.so").write_bytes(shared_library(source))
    return folder


def make_nvcc(path: Path) -> Path:
    """Like the real one, it takes its home from the name it was started by."""
    return write_script(path, 'test "$1" != --dryrun || echo "#\\$ _HERE_=${0%/*}" >&2')


def make_wrapper(path: Path, nvcc: Path) -> Path:
    return write_script(path, f'exec {nvcc} "$@"')


def make_toolkit(
    prefix: Path, include: str = "include", lib: str = "lib64", stub: bool = True
) -> Path:
    make_nvcc(prefix / "bin/nvcc")
    write(prefix / include / "cuda.h", HEADER)
    write(prefix / lib / "libcudart.so.13")
    if stub:
        make_libcuda(prefix / lib / "stubs")
    return prefix


def hide_real_libcuda(folder: Path, programs: Path) -> str:
    """Return LDFLAGS under which this machine's own libcuda.so, if any, is out of reach."""
    write_script(programs / "ldconfig", "")
    return f"-L{make_libcuda(folder, 'int not_a_driver;')}"
