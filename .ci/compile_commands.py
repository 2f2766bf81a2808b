"""Print a build's compilation database, without compiling: compile_commands.py BUILD-DIR"""

import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

MARK = "THE_C_COMPILER"
# Automake writes a source as DIR/FILE, or as `test -f FILE || echo DIR/`FILE.
COMPILE = re.compile(rf"{MARK} (?P<flags>.*) -c -o \S+ (?:`.*'(?P<dir>.*)'`)?(?P<file>\S+\.c)\b")


def make(build: Path, *arguments: str) -> str:
    objects_mk = Path(__file__).resolve().with_name("objects.mk")
    command = ["make", "-f", "Makefile", "-f", str(objects_mk), *arguments]
    return subprocess.check_output(command, cwd=build, text=True)


def main(build: Path) -> None:
    if not (build / "Makefile").exists():
        sys.exit(f"{build} is not configured: run ./bootstrap check, or set BUILD_DIR")
    make(build, "built-sources")
    recipes = make(build, "-n", "V=1", f"CC={MARK}", "every-object").replace("\\\n", " ")
    entries: dict[str, object] = {}
    for found in COMPILE.finditer(recipes):
        source = build / found["file"]
        if not source.exists():
            source = build / (found["dir"] or "") / found["file"]
        file = str(source.resolve())
        arguments = ["cc", *shlex.split(found["flags"]), "-Wno-unknown-warning-option", "-c", file]
        entries.setdefault(file, {"directory": str(build), "file": file, "arguments": arguments})
    if not entries:
        sys.exit(f"make printed no compile command in {build}")
    json.dump(list(entries.values()), sys.stdout, indent=1)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
