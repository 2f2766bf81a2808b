"""A release holds every tracked file, other than the settings of git, CI and the linters."""

import re
import unittest

from sandbox import SOURCE_DIR
from user_case import BUILD_DIR, UserCase

CHECKOUT_ONLY = re.compile(r"(.*/)?\..*|mypy\.ini|ruff\.toml")


@unittest.skipUnless((SOURCE_DIR / ".git").exists(), "this is not a git checkout")
class Tarball(UserCase):
    def test_no_tracked_file_is_left_out(self):
        self.require("git")
        release = self.root / "release"
        self.execute("make", "-C", BUILD_DIR, "distdir", f"distdir={release}")
        tracked = self.execute("git", "-C", SOURCE_DIR, "ls-files", "-z").split("\0")[:-1]
        self.assertIn("configure.ac", tracked)
        wanted = [name for name in tracked if not CHECKOUT_ONLY.fullmatch(name)]
        left_out = [name for name in wanted if not (release / name).exists()]
        self.assertEqual(left_out, [], "add these to EXTRA_DIST, in their folder's local.mk")
