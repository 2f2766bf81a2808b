"""An output file is replaced whole, and only by a command that succeeds."""

import resource
import signal

from scale_case import ARGUMENTS, RUN, ScaleCase, X

FAULT = """$ allow_nvrtc()
extern "C" __global__ void fault(float *y) { *y = 1; __trap(); }
"""


class Outputs(ScaleCase):
    def setUp(self):
        super().setUp()
        self.old = self.write("y.npy", "old")

    def assert_untouched(self):
        self.assertEqual(self.old.read_text(), "old")
        self.assertEqual(list(self.root.glob(".*")), [])

    def test_kernel_that_faults(self):
        self.write("fault.cu.tpl", FAULT)
        self.refused("cannot (finish|launch)", "run", "fault.cu.tpl", "--size", "1", ARGUMENTS[0])
        self.assert_untouched()

    def test_later_output_that_cannot_be_written(self):
        y, _, n = ARGUMENTS
        self.refused("no/x.npy: No such file", *RUN, y, "inout:x.npy:no/x.npy", n)
        self.assert_untouched()

    def test_failed_operation(self):
        self.refused("weights", "apply", "stencil", "x.npy", "-o", "y.npy", "-s", "weights=[")
        self.assert_untouched()

    def test_limit_on_file_size(self):
        def limit():
            signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
            resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 20, 1 << 20))

        process = self.start(*RUN, "out:y.npy:f32:1000000", *ARGUMENTS[1:], preexec_fn=limit)
        self.assertRegex(process.communicate()[1], b"cannot write y.npy: File too large")
        self.assertEqual(process.returncode, 1)
        self.assert_untouched()

    def test_reader_of_another_output_goes_away(self):
        y, _, n = ARGUMENTS
        process = self.start(*RUN, y, "inout:/dev/stdin:/dev/stdout", n)
        process.stdout.close()
        process.communicate((self.root / "x.npy").read_bytes())
        self.assertEqual(process.returncode, -signal.SIGPIPE)
        self.assert_untouched()

    def test_input_can_be_the_output(self):
        self.gpuspec(*RUN, "out:x.npy:f32:100", *ARGUMENTS[1:])
        self.assert_holds("x.npy", 2 * X)

    def test_link_and_permissions_stay(self):
        self.old.chmod(0o640)
        (self.root / "link.npy").symlink_to("y.npy")
        self.gpuspec(*RUN, "out:link.npy:f32:100", *ARGUMENTS[1:])
        self.assert_holds("y.npy", 2 * X)
        self.assertEqual(self.old.stat().st_mode & 0o777, 0o640)

    def test_link_to_a_file_that_is_yet_to_be(self):
        (self.scratch / "link.npy").symlink_to("../new.npy")
        self.gpuspec(*RUN, "out:scratch/link.npy:f32:100", *ARGUMENTS[1:])
        self.assert_holds("new.npy", 2 * X)
