"""gpuspec tune, on a kernel with #define parameters."""

import json
import os
import pty
import signal
import time

import numpy

from user_case import ON_EMULATOR, UserCase, configured

SOURCE = """__constant__ float factor[1];
__global__ void scale(float *y, const float *x, int n) {
  for (int item = 0; item < items - (items == 3); item++) {
    int i = (blockIdx.x * items + item) * block_size_x + threadIdx.x;
    if (i < n) y[i] = factor[0] * x[i];
  }
}
"""
X = numpy.arange(1000, dtype="f4")
LAUNCH = "scale.cu", "--size", "1000", "--tile", "block_size_x * items"
ARGUMENTS = "out:y.npy:f32:1000", "in:x.npy", "i32:1000", "var:factor:factor.npy"
SPACE = "--try", "block_size_x=32,64,2048", "--try", "items=1,2,3"
ENDLESS = "--try", "block_size_x=32", "--try", "items=1", "--budget", "1h"
ENDLESS += tuple(f"--try=unused{i}=0,1,2,3,4,5,6,7,8,9" for i in range(9))


class Tune(UserCase):
    def setUp(self):
        super().setUp()
        self.env["GPUSPEC_COMPILER"] = "nvrtc"
        self.write("scale.cu", SOURCE)
        self.save("x.npy", X)
        self.save("factor.npy", numpy.array([3], "f4"))

    def tune(self, *options):
        table = self.gpuspec("tune", *LAUNCH, *ARGUMENTS, "--t4", "t4.json", *options)
        return table, json.loads((self.root / "t4.json").read_text())["results"]

    def stored_trials(self):
        files = self.root.glob("data/gpuspec/*/*.trials")
        return [line for file in files for line in file.read_text().splitlines() if line]

    def test_winner_serves_only_the_launch_shape_that_it_was_checked_in(self):
        default = "#ifndef BLOCK\n#define BLOCK 256\n#endif\n"
        self.write(
            "k.cu",
            default + "__global__ void k(int *y) { y[blockIdx.x * BLOCK + threadIdx.x] = 1; }",
        )
        launch = "k.cu", "--size", "1024", "out:y.npy:i32:1024"
        self.gpuspec("tune", *launch, "--block", "BLOCK", "--try", "BLOCK=64,128")
        self.gpuspec("tune", *launch, "--block", "BLOCK + 0", "--try", "BLOCK=64,128")
        self.assertEqual(len(list(self.root.glob("data/gpuspec/*/*.json"))), 2)
        for block in "BLOCK", "256":
            self.gpuspec("run", *launch, "--block", block)
            self.assert_holds("y.npy", numpy.ones(1024, "i4"))

    def test_tolerance_spares_indices_beside_floats(self):
        self.write("k.cu", "__global__ void k(float *y, int *i) { *y = 1; *i = 100000 + v; }")
        outputs = "out:y.npy:f32:1", "out:i.npy:i32:1"
        table = self.gpuspec(
            "tune", "k.cu", "--size", "1", "--try", "v=0,1", "--tolerance", "1e-3", *outputs
        )
        self.assertIn("wrong", table)

    def test_winner_keeps_its_suffix(self):
        self.write("k.cu", "__global__ void k(int *y) { *y = sizeof v; }")
        launch = "k.cu", "--size", "1", "out:y.npy:i32:1"
        for command in ("tune", *launch, "--try", "v=1LL,2LL"), ("run", *launch):
            self.gpuspec(*command)
            self.assertEqual(list(self.load("y.npy")), [8])

    def start_endless(self, **options):
        process = self.start("tune", *LAUNCH, *ARGUMENTS, *ENDLESS, **options)
        self.addCleanup(process.kill)
        while len(self.stored_trials()) < 3:
            self.assertIsNone(process.poll())
            time.sleep(0.05)
        return process

    def test_winner_is_run_stored_and_used_later(self):
        table, results = self.tune(*SPACE, "--where", "block_size_x * items ~= 64", "--report", "r")
        verdicts = sorted(result["invalidity"] for result in results)
        self.assertEqual(verdicts.count("correct"), 2)
        self.assertEqual(verdicts.count("correctness"), 2)
        self.assertEqual(len(results), 7)
        self.assertRegex(table, "(?s)wrong.*too large|too large.*wrong")
        self.assertIn("block_size_x", (self.root / "r").read_text())
        self.assert_holds("y.npy", 3 * X)
        (self.root / "y.npy").unlink()
        self.gpuspec("run", *LAUNCH, *ARGUMENTS)
        self.assert_holds("y.npy", 3 * X)

    def test_given_answer_outranks_the_default(self):
        self.save("right.npy", 3 * X)
        space = "--try", "block_size_x=32", "--try", "items=3,2"
        self.tune(*space, "--answer", "y.npy=right.npy")
        self.assert_holds("y.npy", 3 * X)

    def test_wrong_options_are_named(self):
        for option, cause in (
            ("--budget=soon", "a time, such as 30s"),
            ("--strategy=best", "model, random or exhaustive"),
            ("--timeout=5", "a time"),
            ("--tolerance=0", "above 0"),
            ("--answer=x.npy=x.npy", "that an argument writes"),
            ("--try=items", "NAME=V1,V2"),
        ):
            with self.subTest(option):
                self.refused(cause, "tune", *LAUNCH, *ARGUMENTS, option, status=2)

    def test_interrupt_keeps_what_was_found_and_a_terminal_shows_progress(self):
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        process = self.start_endless(stderr=theirs)
        os.close(theirs)
        shown = b""
        while b"best" not in shown:
            shown += os.read(ours, 4096)
        process.send_signal(signal.SIGINT)
        table, _ = process.communicate()
        self.assertEqual(process.returncode, -signal.SIGINT)
        self.assertRegex(shown, rb"of 1e\+09 tried, best .* ms .* s left")
        self.assertIn(b"block_size_x", table)
        [result] = self.root.glob("data/gpuspec/*/*.json")
        self.assertFalse(json.loads(result.read_text())["search"]["finished"])

    def test_killed_search_resumes(self):
        process = self.start_endless()
        process.kill()
        process.communicate()
        before = len(self.stored_trials())
        _, results = self.tune(*(word.replace("1h", str(before + 2)) for word in ENDLESS))
        self.assertEqual((len(results), len(self.stored_trials())), (before + 2, before + 2))

    def test_concurrent_searches_merge(self):
        endless = [word.replace("1h", "4") for word in ENDLESS]
        command = "tune", *LAUNCH, *ARGUMENTS, *endless
        for process in [self.start(*command, "--afresh", f"--seed={seed}") for seed in (1, 2)]:
            _, messages = process.communicate()
            self.assertEqual((process.returncode, messages), (0, b""))
        _, results = self.tune(*(word.replace("1h", "7") for word in ENDLESS))
        self.assertEqual((len(results), len(self.stored_trials())), (7, 8))

    def test_ranks_share_one_search(self):
        self.require("mpirun")
        if not configured("MPI_LIBS") or not ON_EMULATOR:
            self.skipTest("this needs --with-mpi, and the emulator")
        self.env |= {"OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1"}
        self.env |= {"GPUSPEC_LOG": "info", "GPUSPEC_CACHE_DIR": "off"}
        space = "--try", "block_size_x=32,64,96,128,160,192", "--try", "items=1,2,4,5,6,7,8,9"
        printed = self.execute(
            *("mpirun", "--oversubscribe", "--bind-to", "none", "--tag-output", "-n", "3"),
            *(self.program, "tune", *LAUNCH, *ARGUMENTS, *space),
        )
        values = [json.dumps(json.loads(line)["trial"]["values"]) for line in self.stored_trials()]
        self.assertEqual((len(values), len(set(values))), (48, 48))
        self.assertNotRegex(printed, r",[12]\]<stdout>")
        for rank in 1, 2:
            self.assertGreater(printed.count(f",{rank}]<stderr>:gpuspec: compiled scale.cu"), 1)
        self.assert_holds("y.npy", 3 * X)
