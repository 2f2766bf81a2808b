"""gpuspec compile."""

from scale_case import ScaleCase


class Compile(ScaleCase):
    def test_ptx_goes_to_stdout_or_to_a_file(self):
        command = "compile", "scale.cu.tpl", "-s", "factor=3", "--arch", "sm_90"
        ptx = self.gpuspec(*command)
        self.assertRegex(ptx, r"(?s)\.target sm_90\n.*\.entry scale\(.*0f40400000")
        self.assertEqual(self.gpuspec(*command, "-o", "out.ptx"), "")
        self.assertEqual((self.root / "out.ptx").read_text(), ptx)

    def test_cubin(self):
        self.gpuspec("compile", "scale.cu.tpl", "-o", "out.cubin")
        self.assertRegex((self.root / "out.cubin").read_bytes(), rb"(?s)^\x7fELF.*\.text\.scale")

    def test_flags_reach_the_compiler(self):
        self.assertNotIn(".ftz", self.gpuspec("compile", "scale.cu.tpl"))
        self.assertIn(".ftz", self.gpuspec("compile", "scale.cu.tpl", "--flag", "--ftz=true"))

    def test_line_info_points_at_the_generated_text(self):
        ptx = self.gpuspec("compile", "scale.cu.tpl", "--line-info", "--arch", "sm_80")
        kept = next(line.split('"')[1] for line in ptx.splitlines() if ".gpuspec.cu" in line)
        self.assertEqual((self.root / kept).read_text(), self.gpuspec("render", "scale.cu.tpl"))

    def test_error_names_the_line_shows_the_log_and_keeps_the_old_output(self):
        self.write("bad.cu.tpl", "$ -- first\n$ -- second\n__global__ void k() { oops(); }\n")
        old = self.write("out.ptx", "old")
        self.refused(r"bad.cu.tpl:3: .*oops", "compile", "bad.cu.tpl", "-o", "out.ptx")
        self.assertIn("1 error detected", self.messages)
        self.assertEqual(old.read_text(), "old")
        self.assertEqual(list(self.scratch.iterdir()), [])

    def test_architecture_that_the_toolkit_lacks(self):
        self.refused("not for sm_990.*newer", "compile", "scale.cu.tpl", "--arch", "sm_990")

    def test_dump_directory_gets_source_and_ptx(self):
        self.env["GPUSPEC_DUMP_DIR"] = "dump"
        ptx = self.gpuspec("compile", "scale.cu.tpl")
        dumped = {path.suffix: path.read_text() for path in self.root.glob("dump/scale-*")}
        self.assertEqual(dumped, {".cu": self.gpuspec("render", "scale.cu.tpl"), ".ptx": ptx})
