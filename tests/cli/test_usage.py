"""Help, wrong usage and exit statuses."""

from scale_case import ARGUMENTS, RUN, ScaleCase
from user_case import configured

WRONG = {
    "frobnicate": "frobnicate is not a command",
    "info extra": "info takes no operand",
    "render": "render takes one FILE",
    "render scale.cu.tpl --bogus": "--bogus is not an option",
    "render scale.cu.tpl -O3": "-O.* is not an option",
    "render scale.cu.tpl -s": "-s needs a value",
    "render scale.cu.tpl -s factor": "NAME=VALUE",
    "render scale.cu.tpl --size 3": "render takes no --size",
    "render scale.cu.tpl --arch sm_80 --arch sm_90": "--arch is given twice",
    "render scale.cu.tpl --arch hopper": "not an architecture",
    "compile scale.cu.tpl -o out.txt": "must end in .ptx",
    "run scale.cu.tpl": "needs --size",
    "run scale.cu.tpl --size 1,2,3,4": "up to 3 whole numbers",
    "run scale.cu.tpl --size -1": "whole numbers",
    "run scale.cu.tpl --size 1 x.npy": "x.npy must start with in:",
    "run scale.cu.tpl --size 1 out:y.npy:100": "a file, a type and a shape",
    "run scale.cu.tpl --size 1 out:y.npy:f32:4x": "whole numbers",
    "run scale.cu.tpl --size 1 out:y.npy:f32:4000000000x4000000000": "too large",
    "run scale.cu.tpl --size 1 inout:x.npy": "needs two files",
    "run scale.cu.tpl --size 1 var:x.npy": "a name and a file",
    "run scale.cu.tpl --size 1 i8:300": "300 does not fit in i8",
    "run scale.cu.tpl --size 1 i32:2.5": "2.5 does not fit in i32",
    "run scale.cu.tpl --size 1 f32:2,5": "not a number",
    "run scale.cu.tpl --size 1 out:y.npy:f32:1 out:y.npy:f32:1": "two arguments write y.npy",
    "apply stencil x.npy": "needs -o",
    "bundle scale.cu.tpl -o out": "needs --arch",
    "cache flush": "stats, prune or clear",
}


class Usage(ScaleCase):
    def test_no_arguments_print_the_usage_as_an_error(self):
        self.assertEqual(self.gpuspec(status=2), "")
        self.assertIn("usage: gpuspec", self.messages)

    def test_help_goes_to_stdout(self):
        for words in ["--help"], ["-h"], ["help"], ["run", "--help"]:
            self.assertIn("usage: gpuspec", self.gpuspec(*words))
            self.assertEqual(self.messages, "")

    def test_version(self):
        self.assertEqual(self.gpuspec("--version").split(), ["gpuspec", *configured("VERSION")])

    def test_wrong_usage_exits_with_2_and_names_the_cause(self):
        for line, cause in WRONG.items():
            with self.subTest(line):
                self.refused(cause, *line.split(), status=2)

    def test_wrong_variable_exits_with_2_and_lists_the_choices(self):
        choices = {"DEVICE": "cpu", "COMPILER": "nvrtc", "IMAGE": "ptx", "LOG": "debug"}
        sound = self.env
        for name, choice in choices.items():
            self.env = sound | {f"GPUSPEC_{name}": "bogus"}
            self.refused(f"GPUSPEC_{name}.*bogus.*{choice}", *RUN, *ARGUMENTS, status=2)

    def test_failure_exits_with_1(self):
        self.refused("missing.cu: No such file", "render", "missing.cu")
        self.assertNotIn("--help", self.messages)

    def test_full_stdout_is_a_failure(self):
        with open("/dev/full", "wb") as full:
            process = self.start("render", "scale.cu.tpl", stdout=full)
        self.assertIn(b"No space left", process.communicate()[1])
        self.assertEqual(process.returncode, 1)

    def test_two_dashes_end_the_options(self):
        self.write("-odd.cu", "// odd\n")
        self.assertEqual(self.gpuspec("render", "--", "-odd.cu"), "// odd\n")
