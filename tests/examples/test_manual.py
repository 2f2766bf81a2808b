"""Runs the manual's listings, page by page, and follows its links.

A block that opens with ```LANGUAGE NAME is saved as NAME. In a ```console block, each `$ ` command
must print the lines after it, where `...` stands for any text.
"""

import doctest
import re
import shlex
import shutil
import sys
import unittest

from installed_case import InstalledCase
from sandbox import CC, SOURCE_DIR, write_script

BLOCK = re.compile(r"(?ms)^```(\w*) ?(\S*)\n(.*?)^```$")
COMMAND = re.compile(r"(?m)^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)")


class Listings(InstalledCase):
    def setUp(self):
        super().setUp()
        self.env["XDG_CACHE_HOME"] = str(self.root / "cache")
        write_script(self.bin / "python3", f'exec "{sys.executable}" "$@"')
        compiler = shlex.join([shutil.which(CC[0]), *CC[1:]])
        write_script(self.bin / "cc", f'exec {compiler} -Wall -Wextra -Werror "$@"')

    def assert_prints(self, command, expected):
        # A listing shows a failure by the program's message alone.
        may_fail = " || true" if expected.startswith("gpuspec: ") else ""
        printed = self.execute("sh", "-c", f"{{ {command}\n}}{may_fail}")
        matches = doctest.OutputChecker().check_output(expected, printed, doctest.ELLIPSIS)
        self.assertTrue(matches, f"$ {command}\n{printed}but the manual has:\n{expected}")

    def assert_page_works(self, page):
        commands = 0
        for language, name, text in BLOCK.findall((SOURCE_DIR / page).read_text()):
            self.assertTrue(name or language != "c", f"this listing needs a file name:\n{text}")
            if name:
                self.write(name, text)
            for command, expected in COMMAND.findall(text) if language == "console" else []:
                commands += 1
                with self.subTest(command):
                    self.assert_prints(command, expected)
        self.assertGreater(commands, 0)

    def test_readme(self):
        self.assert_page_works("README.md")

    def test_templates(self):
        self.assert_page_works("docs/templates.md")

    def test_c_api(self):
        self.assert_page_works("docs/c-api.md")

    def test_command_line(self):
        self.assert_page_works("docs/command-line.md")

    def test_caching(self):
        self.assert_page_works("docs/caching.md")

    def test_linking(self):
        self.assert_page_works("docs/linking.md")

    def test_tuning(self):
        self.assert_page_works("docs/tuning.md")

    def test_bundles(self):
        self.assert_page_works("docs/bundles.md")


class Links(unittest.TestCase):
    def test_each_leads_to_a_file_and_a_heading(self):
        for page in SOURCE_DIR / "README.md", *SOURCE_DIR.glob("docs/*.md"):
            prose = BLOCK.sub("", page.read_text())
            for name, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", prose):
                target = page.parent / name if name else page
                self.assertTrue(target.exists(), f"{page.name} links to {name}")
                if anchor:
                    titles = re.findall(r"(?m)^#+ (.*)", target.read_text().lower())
                    anchors = [re.sub(r"[^\w -]", "", t).replace(" ", "-") for t in titles]
                    self.assertIn(anchor, anchors, f"{page.name} links to {name}")
