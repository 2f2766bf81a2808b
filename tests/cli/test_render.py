"""gpuspec render, and the ways to give a config."""

import numpy

from sandbox import SOURCE_DIR
from user_case import UserCase

SHOW = '${lit(option("v"), option("type", "f64"))}\n'


class Values(UserCase):
    def define_of(self, value):
        self.write("empty.cu", "")
        lines = self.gpuspec("render", "empty.cu", "-s", f"v={value}").splitlines()
        return lines[-1].removeprefix("#define v ")

    def test_settings_are_numbers_json_or_strings(self):
        spellings = {
            "12": "12",
            "0x10": "16",
            "-3": "(-3)",
            "2.5": "2.5",
            "2.5f": "2.5f",
            "1e3": "1000.0",
            "18446744073709551615": "18446744073709551615ULL",
            "true": "1",
            "[1, [2, 3]]": "{1, {2, 3}}",
            "float": "float",
            "a=b c": '"a=b c"',
            '"12"': '"12"',
            "": '""',
        }
        self.assertEqual({text: self.define_of(text) for text in spellings}, spellings)

    def test_array_from_a_file(self):
        self.save("v.npy", numpy.array([[1, 2], [3, 4]], dtype=">i2", order="F"))
        self.assertEqual(self.define_of("@v.npy"), "{{1, 2}, {3, 4}}")
        self.save("v.npy", numpy.float32(0.1))
        self.assertEqual(self.define_of("@v.npy"), "0.1f")

    def test_later_files_win_and_settings_win_over_files(self):
        self.write("abc.cu.tpl", '${option("a")} ${option("b")} ${option("c")}\n')
        self.write("1.json", '{"a": 1, "b": 1, "c": 1}')
        self.write("2.json", '{"b": 2, "c": 2}')
        text = self.gpuspec("render", "abc.cu.tpl", "-s", "c=3", "-c", "1.json", "-c", "2.json")
        self.assertEqual(text, "1 2 3\n")

    def test_config_from_a_pipe(self):
        self.write("show.cu.tpl", SHOW)
        text = self.gpuspec("render", "show.cu.tpl", "-c", "/dev/stdin", stdin=b'{"v": 0.5}')
        self.assertEqual(text, "0.5\n")

    def test_bad_values_name_their_cause(self):
        self.write("show.cu.tpl", SHOW)
        causes = {
            "v=[1,": "v.*expected",
            "v=1e999": "1e999",
            "v=@none.npy": "none.npy: No such file",
            "2v=1": "2v",
            "w=1": "must set v",
        }
        for setting, cause in causes.items():
            with self.subTest(setting):
                self.refused(cause, "render", "show.cu.tpl", "-s", setting)

    def test_bad_files_name_the_place(self):
        self.write("show.cu.tpl", SHOW)
        causes = {
            '{"v": 1,\n}': "bad.json:2",
            '{"v": 1,\n"v": 2}': ":2: duplicate",
            "[1]": "bad",
            '{"v": [1, null]}': "bad.json: v: null",
            "\n": "bad.json is empty",
        }
        for text, cause in causes.items():
            self.write("bad.json", text)
            self.refused(cause, "render", "show.cu.tpl", "-c", "bad.json")


class Templates(UserCase):
    FIR = SOURCE_DIR / "examples/fir.cu.tpl"

    def test_zero_taps_are_dropped(self):
        text = self.gpuspec("render", self.FIR, "-s", "taps=[0.5,0,0.25]", "-s", "items=1")
        sums = [line.strip() for line in text.splitlines() if "sum +=" in line]
        self.assertEqual(sums, ["sum += 0.5f * x[i + 0];", "sum += 0.25f * x[i + 2];"])

    def test_misspelt_name_gets_a_suggestion(self):
        self.refused("did you mean clamp", "render", self.FIR, "-s", "taps=[1]", "-s", "clmap=1")

    def test_broken_constraint_names_its_line(self):
        self.refused(r"fir.cu.tpl:5: ", "render", self.FIR, "-s", "taps=[1]", "-s", "block=1024")

    def test_arch_reaches_the_template(self):
        self.write("arch.cu.tpl", "${target.name} ${target.arch}\n")
        self.assertEqual(self.gpuspec("render", "arch.cu.tpl", "--arch", "sm_90a"), "sm_90a 90\n")

    def test_helpers_are_found_in_include_directories(self):
        self.write("lua/twice.lua", "return function(n) return 2 * n end")
        self.write("uses.cu.tpl", '${import("twice")(21)}\n')
        self.assertEqual(self.gpuspec("render", "uses.cu.tpl", "-I", "lua"), "42\n")
        self.refused("cannot find twice.lua", "render", "uses.cu.tpl")
