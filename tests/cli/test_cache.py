"""gpuspec cache, and the cache as a user of the command line meets it."""

import os

from scale_case import ScaleCase


class Cache(ScaleCase):
    def setUp(self):
        super().setUp()
        self.cache = self.root / "cache"
        self.env |= {"GPUSPEC_CACHE_DIR": str(self.cache), "GPUSPEC_LOG": "info"}

    def compiles(self, factor=2):
        self.assert_scales_by(factor, "-s", f"factor={factor}")
        return self.messages.count("compiled scale.cu.tpl")

    def report(self, action):
        return dict(line.split()[:2] for line in self.gpuspec("cache", action).splitlines())

    def test_each_config_compiles_once_until_the_cache_is_cleared(self):
        self.assertEqual(self.report("stats")["files"], "0")
        self.assertEqual([self.compiles(factor) for factor in (2, 3, 2)], [1, 1, 0])
        size = sum(entry.stat().st_size for entry in self.cache.glob("*.entry"))
        expected = {"directory": str(self.cache), "files": "2", "bytes": str(size)}
        self.assertEqual(self.report("stats"), expected)
        foreign = self.write("cache/notes.txt", "mine")
        self.assertEqual(self.report("clear")["removed"], "2")
        self.assertEqual(list(self.cache.iterdir()), [foreign])
        self.assertEqual(self.compiles(), 1)

    def test_prune_removes_what_a_dead_builder_left(self):
        self.compiles()
        abandoned, live = (self.write(f"cache/{digit * 32}.lease", "") for digit in "01")
        os.utime(abandoned, (0, 0))
        self.assertEqual(self.report("prune")["files"], "1")
        self.assertEqual(list(self.cache.glob("*.lease")), [live])

    def test_off(self):
        self.env["GPUSPEC_CACHE_DIR"] = "off"
        self.assertEqual([self.compiles(), self.compiles()], [1, 1])
        self.refused("turned off", "cache", "stats", status=2)

    def test_unusable_directory_costs_one_warning(self):
        self.write("cache", "a file")
        self.assertEqual(self.compiles(), 1)
        self.assertEqual(self.messages.count("kernels are not kept on disk"), 1)
