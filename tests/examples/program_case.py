"""An example of several files, built once against the installed library."""

import shutil

from installed_case import EXAMPLES, InstalledCase
from sandbox import CC
from user_case import lasting_folder


class ProgramCase(InstalledCase):
    """The sandbox holds a copy of the example's files, since the program reads its kernels."""

    name: str

    def setUp(self) -> None:
        super().setUp()
        for file in (EXAMPLES / self.name).iterdir():
            if file.is_file():
                shutil.copyfile(file, self.root / file.name)
        self.app = lasting_folder("program") / self.name
        if not self.app.exists():
            sources = [*EXAMPLES.glob(f"{self.name}/*.c"), EXAMPLES / "support/support.c"]
            flags = "-O2", "-Wall", "-Wextra", "-Werror"
            self.execute(*CC, *flags, *sources, "-lgpuspec", "-lm", "-o", self.app)

    def edit(self, name: str, old: str, new: str) -> None:
        text = (self.root / name).read_text()
        self.assertIn(old, text)
        self.write(name, text.replace(old, new))
