"""Makes the inputs that fuzzing starts from: seeds.py OUT PTX-FILE...

OUT gets a folder for each reader, and a dictionary of words for libFuzzer.
"""

import io
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy

SOURCE_DIR = Path(os.environ["SOURCE_DIR"])
GPUSPEC = Path(os.environ["BUILD_DIR"]) / "gpuspec"
HEADING = ".version 8.0\n.target sm_80\n.address_size 64\n"
REGISTERS = {"p": "pred", "rs": "b16", "r": "b32", "rd": "b64", "f": "f32", "fd": "f64"}
REGISTER = re.compile(rf"%({'|'.join(REGISTERS)})(\d+)\b")
INSTRUCTION = re.compile(r"(?m)^\s*([a-z][\w.:]*)\s+((?:%[\w.]+|\d\w*|[-+!|,\s{}\[\]])*);")
LARGEST_KERNEL = 8000
CONFIGS: dict[str, dict[str, object]] = {
    "constmul.ptx.tpl": {"matrix": [[1, 0], [0.5, -2]]},
    "gemm.cu.tpl": {"m": 2, "n": 3, "k": 4},
    "map.cu.tpl": {"expr": "a + 1"},
    "rank.cu.tpl": {"size": 3},
    "solve.cu.tpl": {"n": 3},
    "sort.cu.tpl": {"length": 8, "descending": True},
    "stencil.cu.tpl": {"weights": [[1, 2], [0, 1e-3]], "border": "wrap"},
    "fir.cu.tpl": {"taps": [0.25, 0.5]},
}
ODD_CONFIG = {"a": {"b": [{"c": None}, 2**64 - 1]}, "x": [float("nan"), -0.0], "s": "é\n?"}


def paths(pattern: str) -> list[Path]:
    return sorted(SOURCE_DIR.glob(pattern))


def read(pattern: str) -> list[str]:
    return [path.read_text() for path in paths(pattern)]


def listings(ending: str) -> list[str]:
    block = re.compile(rf"(?ms)^```\w* \S+{re.escape(ending)}\n(.*?)^```$")
    return [text for page in read("docs/*.md") for text in block.findall(page)]


def templates() -> Iterator[str]:
    for path in *paths("ptx-templates/*.tpl"), *paths("examples/*.tpl"):
        yield f"{path.read_text()}\f{json.dumps(CONFIGS.get(path.name, {}))}"
    yield from listings(".tpl")
    for literal in re.findall(r'"((?:\\.|[^"\\\n])*)"', "".join(read("tests/generate/*.c"))):
        if "$" in literal:
            text = literal.encode().decode("unicode_escape")
            yield f"$ option('a') option('x') option('s')\n{text}\f{json.dumps(ODD_CONFIG)}"


def configs() -> Iterator[bytes]:
    for config in *CONFIGS.values(), ODD_CONFIG, {"loop_unroll_factor": 0, "block_size_x": 32}:
        yield json.dumps(config).encode()
    yield json.dumps(ODD_CONFIG, indent=1).encode("utf-16")


def around(instruction: str) -> str:
    """A kernel whose 64-bit registers all point to memory."""
    declared = "".join(f".reg .{kind} %{name}<4>;\n" for name, kind in REGISTERS.items())
    loads = "".join(f"ld.param.u64 %rd{i}, [data];\n" for i in range(4))
    return f"{HEADING}.entry k(.param .u64 data) {{\n{declared}{loads}{instruction};\n}}\n"


def single_instructions(modules: list[str]) -> Iterator[str]:
    operands = dict(INSTRUCTION.findall("".join(modules)))
    # The recorded answers name instructions that nvcc never writes, but not their operands.
    for line in "".join(read("tests/conformance/answers/video*")).splitlines()[::4]:
        operands.setdefault(line.split()[2], "%r0, %r1.b1, %r2, %r3")
    for name, written in operands.items():
        yield around(name + " " + REGISTER.sub(lambda m: f"%{m[1]}{int(m[2]) % 4}", written))


def single_kernels(modules: list[str]) -> Iterator[str]:
    kernel = re.compile(r"(?ms)^(?:\.visible )?\.entry .*?^}\n(?=\s*(?:\.|//|\Z))")
    for module in modules:
        rest = kernel.sub("", module)
        for text in kernel.findall(module):
            whole = re.sub(r"[ \t]*//.*|(?<=\n)\s+", "", rest + text)
            if len(whole) <= LARGEST_KERNEL:
                yield whole


def arrays() -> Iterator[bytes]:
    for kind in "?", "i1", ">u2", "<f4", ">f8", "V2":
        for shape in (), (0, 2), (5,), (2, 3, 2):
            for order, version in ("C", (1, 0)), ("F", (3, 0)):
                file = io.BytesIO()
                array = numpy.zeros(shape, kind)
                array = numpy.asfortranarray(array) if order == "F" else array
                numpy.lib.format.write_array(file, array, version)
                yield file.getvalue()


def compiled() -> dict[str, list[bytes]]:
    """What nvcc, ar and gpuspec make of small sources."""
    script = """
        echo '__device__ int f(int x) { return x + 1; }' >a_unit_with_a_long_name.cu
        echo '__device__ int f(int); __global__ void k(int *y) { *y = f(*y); }' >caller.cu
        "$NVCC" -arch=sm_80 -dc a_unit*.cu
        "$NVCC" -arch=compute_80 -rdc=true -lineinfo -ptx caller.cu a_unit*.cu
        "$NVCC" -arch=sm_80 -fatbin a_unit*.cu
        ar rcs units.a a_unit*.o
        echo '__global__ void k() {}' >empty.cu
        GPUSPEC_CACHE_DIR=cache "$0" compile empty.cu --arch sm_80 -o empty.cubin
    """
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["sh", "-ec", script, GPUSPEC], cwd=folder, check=True)

        def files(*patterns: str) -> list[bytes]:
            return [file.read_bytes() for p in patterns for file in sorted(Path(folder).glob(p))]

        return {
            "container": files("*.o", "*.a", "*.fatbin", "*.cubin"),
            "cache": files("cache/*.entry"),
            "units": [b"\f".join(files("caller.ptx", "a_unit*.ptx"))],
        }


def samples(pattern: str) -> list[bytes]:
    return [path.read_bytes() for path in paths(pattern)]


def bundles() -> Iterator[bytes]:
    for bundle in samples("tests/store/sample-*.bundle"):
        yield bundle
        index = bundle[bundle.index(b'{"variants"') :].split(b"\0")[0]
        variant = json.loads(index)["variants"][0] | {"size": [4, 5]}
        yield json.dumps({"variants": [variant]}).encode()


def dictionary(texts: Iterable[str], word: str) -> str:
    return "".join(f'"{found}"\n' for found in sorted(set(re.findall(word, "".join(texts)))))


def main(out: Path, modules: list[str]) -> None:
    made = compiled()
    ptx = [*single_instructions(modules), *single_kernels(modules), *read("tests/fuzz/*.ptx")]
    seeds: dict[str, Iterable[str | bytes]] = {
        "config": configs(),
        "template": templates(),
        "ptx": ptx,
        "kernel": [*ptx, *modules, *made["units"]],
        "container": made["container"],
        "npy": arrays(),
        "cache": made["cache"],
        "bundle": bundles(),
        "result": samples("tests/tune/sample-*/*/*.json"),
        "trials": samples("tests/tune/sample-*/*/*.trials"),
    }
    ptx_words = dictionary([*ptx, *read("tests/conformance/answers/*")], r"\.[a-zA-Z][\w:]{0,30}")
    lua_words = dictionary(read("src/generate/*.c"), r'(?<=")[a-z_]{3,16}(?=")')
    json_words = '"{\\"$number\\":\\"-nan(0x1)\\"}"\n"null"\n"[]"\n"{}"\n"\\"\\""\n"\\\\u00e9"\n'
    words = {"ptx": ptx_words, "kernel": ptx_words, "template": lua_words}
    shutil.rmtree(out, ignore_errors=True)
    for reader, inputs in seeds.items():
        (out / reader).mkdir(parents=True)
        (out / f"{reader}.dict").write_text(words.get(reader, json_words))
        for number, seed in enumerate(inputs):
            contents = seed.encode() if isinstance(seed, str) else seed
            (out / reader / str(number)).write_bytes(contents)


if __name__ == "__main__":
    main(Path(sys.argv[1]), [Path(name).read_text() for name in sys.argv[2:]])
