"""The shared library exports what the committed list says. As a script, it rewrites the list."""

import re
import subprocess
import unittest
from pathlib import Path

from sandbox import SOURCE_DIR
from user_case import BUILD_DIR

LIBRARY = BUILD_DIR / ".libs/libgpuspec.so"
LIST = Path(__file__).with_name("exported-symbols.txt")


def exported():
    table = subprocess.check_output(["nm", "--dynamic", "--defined-only", LIBRARY], text=True)
    return sorted(line.split()[-1] for line in table.splitlines())


@unittest.skipUnless(LIBRARY.exists(), "the shared library is not built")
class Symbols(unittest.TestCase):
    def test_list_is_current(self):
        remedy = "if the change is meant, run `make refresh-symbols`"
        self.assertEqual(set(exported()), set(LIST.read_text().split()), remedy)

    def test_exports_are_the_functions_of_the_public_headers(self):
        headers = "".join(path.read_text() for path in SOURCE_DIR.glob("include/**/*.h"))
        declared = re.findall(r"(?m)^GPUSPEC_API [^(]*?(\w+)\(", headers)
        self.assertEqual(set(exported()), set(declared))


if __name__ == "__main__":
    LIST.write_text("".join(f"{name}\n" for name in exported()))
