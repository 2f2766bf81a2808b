"""A signal during a compile ends the program by that signal, with nothing left behind."""

import os
import signal

from sandbox import write_script
from scale_case import ARGUMENTS, RUN, ScaleCase

# It makes a file as nvcc does, says through one pipe that it runs, and waits on another.
NVCC = """echo partial >"$TMPDIR/tmpxft_1"
exec 3>"{root}/running"
echo started >&3
cat "{root}/proceed"
exit 1"""


class DuringNvcc(ScaleCase):
    def setUp(self):
        super().setUp()
        # If the program never starts nvcc, opening the pipe would wait for ever.
        signal.alarm(300)
        self.addCleanup(signal.alarm, 0)
        os.mkfifo(self.root / "running")
        os.mkfifo(self.root / "proceed")
        nvcc = write_script(self.bin / "nvcc", NVCC.format(root=self.root))
        self.env |= {"GPUSPEC_NVCC": str(nvcc), "GPUSPEC_CACHE_DIR": "cache"}

    def signalled(self, number, disposition, *command):
        """Return the process, and a pipe that ends when nvcc and its children have."""
        process = self.start(*command, preexec_fn=lambda: signal.signal(number, disposition))
        running = open(self.root / "running")
        self.addCleanup(running.close)
        self.assertEqual(running.readline(), "started\n")
        self.assertEqual(len(list(self.scratch.glob("*/tmpxft_1"))), 1)
        process.send_signal(number)
        return process, running

    def assert_ends_cleanly(self, number, *command):
        old = self.write("y.npy", "old")
        process, running = self.signalled(number, signal.SIG_DFL, *command)
        self.assertEqual(process.communicate(), (b"", b""))
        self.assertEqual(process.returncode, -number)
        self.assertEqual(running.read(), "")
        self.assertEqual([*self.scratch.iterdir(), *self.root.glob("cache/*")], [])
        self.assertEqual(old.read_text(), "old")

    def test_interrupted_run(self):
        self.assert_ends_cleanly(signal.SIGINT, *RUN, *ARGUMENTS)

    def test_terminated_compile(self):
        self.assert_ends_cleanly(signal.SIGTERM, "compile", "scale.cu.tpl")

    def test_hangup_of_a_background_build(self):
        command = "bundle", "scale.cu.tpl", "--arch", "sm_80", "-o", "y.npy"
        self.assert_ends_cleanly(signal.SIGHUP, *command)

    def test_second_signal_does_not_cut_the_cleaning_short(self):
        process, _ = self.signalled(signal.SIGINT, signal.SIG_DFL, "compile", "scale.cu.tpl")
        process.terminate()
        process.communicate()
        self.assertIn(-process.returncode, (signal.SIGINT, signal.SIGTERM))
        self.assertEqual(list(self.scratch.iterdir()), [])

    def test_nohup_is_honoured(self):
        process, _ = self.signalled(signal.SIGHUP, signal.SIG_IGN, "compile", "scale.cu.tpl")
        (self.root / "proceed").write_text("error: reached its end\n")
        self.assertIn(b"reached its end", process.communicate()[1])
        self.assertEqual(process.returncode, 1)


class DuringOutput(ScaleCase):
    def test_output_that_cannot_be_finished_leaves_no_partial_file(self):
        """The second output is a pipe that nobody empties, so the write never returns."""
        arguments = ARGUMENTS[0], "out:/dev/stdout:f32:1000000", ARGUMENTS[2]
        with self.start(*RUN, *arguments) as process:
            self.assertEqual(process.stdout.read(6), b"\x93NUMPY")
            process.terminate()
            self.assertEqual(process.wait(), -signal.SIGTERM)
        self.assertEqual([*self.root.glob(".*"), *self.root.glob("y.npy")], [])
