"""The wave solver. It exits with 0 only if both kernels match the host's step and each other."""

import re

from program_case import ProgramCase


class Wave(ProgramCase):
    name = "wave"

    def solve(self, switches="", status=0):
        small = "--size", "24", "--steps", "36", "--tries", "1"
        return self.execute(self.app, *small, *switches.split(), status=status)

    def figure(self, label, switches):
        return float(re.search(rf"{label} +(\S+)", self.solve(switches))[1])

    def test_error_falls_with_the_order(self):
        errors = [self.figure("exact wave", f"--order {order}") for order in (2, 4, 6, 10)]
        for coarse, fine in zip(errors, errors[1:], strict=False):
            self.assertLess(fine, coarse / 5)

    def test_walls_keep_a_standing_wave_exact(self):
        for walls in "periodic", "fixed", "free":
            with self.subTest(walls):
                switches = f"--order 16 --size 16 --boundary {walls}"
                self.assertLess(self.figure("exact wave", switches), 1e-5)

    def test_each_piece_of_physics_changes_the_field(self):
        switches = "", "--varying", "--source", "--damping 0.05", "--boundary absorbing"
        self.assertEqual(len({self.figure("of the field", s) for s in switches}), len(switches))

    def test_absorbing_walls_take_the_energy(self):
        self.assertLess(self.figure("of the field", "--boundary absorbing --steps 300"), 0.02)

    def test_all_switches_at_once_are_stable_on_a_cube_of_several_blocks(self):
        switches = "--order 14 --boundary absorbing --varying --source --damping 0.25 --size 68"
        self.assertLess(self.figure("of the field", switches), 0.5)

    def test_only_a_new_model_is_tuned(self):
        def outcomes(switches):
            return re.findall(r"(tuned|stored) +(\{.*\})", self.solve(f"--tries 3 {switches}"))

        first = outcomes("")
        self.assertEqual([how for how, _ in first], ["tuned", "tuned"])
        self.assertEqual(outcomes(""), [("stored", winner) for _, winner in first])
        self.assertEqual([how for how, _ in outcomes("--order 2")], ["stored", "tuned"])

    def test_a_wrong_wall_is_caught(self):
        self.edit("wave.cu.tpl", "? 1 : -1", "? 1 : 1")
        self.assertRegex(self.solve("--boundary fixed", status=1), r"wave: cell \(0, 0, 0\) is ")

    def test_bad_switches_are_named(self):
        for switches, message in {
            "--order 18": "--order takes a whole number from 2 to 16, not '18'",
            "--order 5": "--order takes a multiple of 2, not 5",
            "--size 12": "--size takes a whole number from 16 to 1024",
            "--size 18": "--size takes a multiple of 4",
            "--steps many": "--steps takes a whole number",
            "--damping nan": "--damping takes a number from 0 to 0.25",
            "--boundary open": "no boundary is called 'open'",
            "--colour": "usage: wave",
            "fixed": "'fixed' is no option",
        }.items():
            with self.subTest(switches):
                self.assertIn(message, self.solve(switches, status=2))
