"""Text files as other systems and editors save them give the same result, or a clear error."""

import itertools

from user_case import UserCase

FORMS = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "latin-1": lambda text: text.encode("latin-1"),
    "no last newline": lambda text: text.rstrip().encode(),
}
TEMPLATE = """$ allow_nvrtc() -- Größe
// Größe
extern "C" __global__ void k(int *y) { *y = ${option("n")} + __LINE__; }
"""


class TextForms(UserCase):
    def test_template_and_config(self):
        for form, encode in FORMS.items():
            with self.subTest(form):
                (self.root / "k.cu.tpl").write_bytes(encode(TEMPLATE))
                (self.root / "k.json").write_bytes(encode('{\n"n": 40\n}\n'))
                self.gpuspec("run", "k.cu.tpl", "-c", "k.json", "--size", "1", "out:y.npy:i32:1")
                self.assertEqual(list(self.load("y.npy")), [43])

    def test_header_works_and_is_never_stale(self):
        self.write("inner.h", "#define INNER 7000")
        for compiler, form in itertools.product(("", "allow_nvrtc()"), FORMS):
            source = f'$ {compiler}\n#include "my.h"\n__global__ void k(int *y) {{ *y = MINE; }}'
            self.write("k.cu.tpl", source)
            for value in 1, 2:
                with self.subTest(f"{compiler} {form} {value}"):
                    header = f'// Größe\n#include "inner.h"\n#define MINE (INNER + {value})\n'
                    (self.root / "my.h").write_bytes(FORMS[form](header))
                    self.assertIn(f"700{value};", self.gpuspec("compile", "k.cu.tpl"))

    def test_extension_in_capitals(self):
        self.write("SUM.CU.TPL", "${1 + 2}\n")
        self.assertEqual(self.gpuspec("render", "SUM.CU.TPL"), "3\n")

    def test_other_extensions_in_capitals(self):
        self.write("HELPER.LUA", "return 3")
        self.write("k.ptx.tpl", ".version 8.0\n.target sm_75\n// ${import('HELPER.LUA')}\n")
        self.gpuspec("compile", "k.ptx.tpl", "--arch", "sm_80", "-o", "K.PTX")
        self.assertIn("// 3\n", (self.root / "K.PTX").read_text())

    def test_slips_in_json_are_named(self):
        self.write("k.cu", "")
        slips = {
            "2: .*no comma after the last item": b'{"n": [1, NaN],\n}',
            "1: .*no comments": b'// sizes\n{"n": 1}',
            "1: .*plain double quotes": b"{'n': 1}",
            "2: .*plain double quotes": "{\n“n”: 1}".encode(),
            "1: .*save it as UTF-8": '{"n": "Größe"}'.encode("latin-1"),
        }
        for cause, contents in slips.items():
            with self.subTest(cause):
                (self.root / "k.json").write_bytes(contents)
                self.refused(f"k.json:{cause}", "render", "k.cu", "-c", "k.json")

    def test_no_break_space_does_not_turn_lua_into_text(self):
        self.write("pasted.cu.tpl", "\n$\N{NO-BREAK SPACE}launch{block = 32}\n")
        self.refused("pasted.cu.tpl:2: .*no-break space", "render", "pasted.cu.tpl")

    def test_binary_file(self):
        self.write("binary.cu", "int\0")
        self.refused("binary.cu is not text", "render", "binary.cu")
