"""The man pages name all that the program and the library offer, and format without a warning."""

import re

from sandbox import SOURCE_DIR
from user_case import BUILD_DIR, UserCase

PAGES = "gpuspec.1", "libgpuspec.3"


def found_in(files, pattern):
    return {
        name for path in SOURCE_DIR.glob(files) for name in re.findall(pattern, path.read_text())
    }


def item_tags(page):
    """The first line of each list item, without roff's escapes."""
    tags = "\n".join(re.findall(r"(?m)^\.TP.*\n(.*)", (BUILD_DIR / page).read_text()))
    return re.sub(r"\\(f[BR]|[&%])", "", tags).replace("\\-", "-")


class ManPages(UserCase):
    def assert_items(self, page, pattern, expected):
        self.assertTrue(expected)
        self.assertEqual(set(re.findall(pattern, item_tags(page))), expected)

    def test_commands(self):
        commands = set(re.findall(r"(?m)^  (\w+) ", self.gpuspec("--help")))
        self.assert_items("gpuspec.1", r"(?m)^gpuspec (\w+)", commands)

    def test_long_options(self):
        options = found_in("src/cli/command_line.c", r'(?m)^ +\{"([\w-]+)", ')
        self.assert_items("gpuspec.1", r"--([\w-]+)", options)

    def test_short_options(self):
        letters = found_in("src/cli/command_line.c", r"""(?m)^ +\{"[\w-]+", '(\w)'""")
        self.assert_items("gpuspec.1", r"(?m)(?:^| )-(\w)\b", letters)

    def test_environment_variables(self):
        variables = found_in("src/**/*.c", r'"(GPUSPEC_[A-Z_]+)"')
        self.assert_items("gpuspec.1", r"GPUSPEC_\w+", variables)

    def test_exported_functions(self):
        functions = found_in("tests/install/exported-symbols.txt", r"\w+")
        self.assert_items("libgpuspec.3", r"\w+", functions)

    def test_no_placeholder_or_markdown_is_left(self):
        for page in PAGES:
            self.assertNotRegex((BUILD_DIR / page).read_text(), r"@\w+@|`|\]\(|(?m:^[@|])")

    def test_groff_has_no_warning(self):
        self.require("groff")
        for page in PAGES:
            self.assertEqual(
                self.execute("groff", "-man", "-Tutf8", "-ww", "-z", BUILD_DIR / page), ""
            )
