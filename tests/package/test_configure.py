"""libgpuspec's configure stops, and names the package, when a dependency is missing."""

from mock_toolkit import make_toolkit
from sandbox import SHELL, SOURCE_DIR, Sandbox, link, write

VERSIONS = {"lua5.4": "5.4.6", "libxxhash": "0.8.1", "jansson": "2.14"}


class MissingDependency(Sandbox):
    def error_with(self, versions):
        """Configure's error when pkg-config knows only these modules."""
        for name, version in versions.items():
            write(self.root / f"pc/{name}.pc", f"Name: x\nDescription: x\nVersion: {version}\n")
        self.env["PKG_CONFIG_LIBDIR"] = str(self.root / "pc")
        # Links, because configure refuses a source tree that is itself configured.
        for name in "configure", "build-aux", "include":
            link(self.root / "source" / name, SOURCE_DIR / name)
        cuda = make_toolkit(self.root / "cuda")
        output = self.execute(SHELL, "source/configure", f"--with-cuda={cuda}", status=1)
        return output.partition("configure: error: ")[2]

    def error_without(self, module):
        return self.error_with({name: v for name, v in VERSIONS.items() if name != module})

    def test_lua(self):
        self.assertIn("liblua5.4-dev", self.error_without("lua5.4"))

    def test_lua_too_old(self):
        self.assertIn("liblua5.4-dev", self.error_with({"lua": "5.3.6"}))

    def test_xxhash(self):
        self.assertIn("libxxhash-dev", self.error_without("libxxhash"))

    def test_jansson(self):
        self.assertIn("libjansson-dev", self.error_without("jansson"))
