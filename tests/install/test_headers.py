"""The installed headers, under each compiler and standard, with warnings as errors."""

from installed_case import INCLUDEDIR, InstalledCase
from sandbox import SOURCE_DIR
from user_case import configured

STRICT = "-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wundef -Werror".split()
STANDARDS = "c++11", "c++14", "c++17", "c++20"
HEADERS = sorted(
    path.relative_to(SOURCE_DIR / "include") for path in SOURCE_DIR.glob("include/**/*.h")
)
MACROS = SOURCE_DIR / "tests/install/macros.cpp"
# What macros.cpp must print.
RESULTS = """config: 3 2.5 wrap 30 4 7 tag
arguments: -1 2 1 3 4 11 1
stream and grid: 2 8
wrong pointer: argument 1 of take is a pointer to f32, but the kernel takes long long*
too large: argument 2 of take is 1000, which does not fit in signed char
"""


class Headers(InstalledCase):
    def assert_each_stands_alone(self, compiler, suffix, *standards):
        self.require(compiler)
        self.assertEqual([name for name in HEADERS if not (INCLUDEDIR / name).exists()], [])
        files = [self.write(name.stem + suffix, f"#include <{name}>\n" * 2) for name in HEADERS]
        for standard in standards:
            self.execute(compiler, f"-std={standard}", *STRICT, "-fsyntax-only", *files)

    def test_alone_in_c_with_gcc(self):
        self.assert_each_stands_alone("gcc", ".c", "c11")

    def test_alone_in_c_with_clang(self):
        self.assert_each_stands_alone("clang", ".c", "c11")

    def test_alone_in_cxx_with_gcc(self):
        self.assert_each_stands_alone("g++", ".cpp", *STANDARDS)

    def test_alone_in_cxx_with_clang(self):
        self.assert_each_stands_alone("clang++", ".cpp", *STANDARDS)

    def test_c_macros_with_clang(self):
        self.require("clang")
        examples = SOURCE_DIR.glob("examples/*.c")
        self.execute("clang", "-std=c11", *STRICT, "-fsyntax-only", *examples)

    def assert_cxx_macros_work(self, compiler):
        self.require(compiler)
        for standard in STANDARDS:
            found = self.output_of([compiler, f"-std={standard}", "-O2", *STRICT], MACROS)
            self.assertEqual(found, RESULTS, standard)

    def test_cxx_macros_with_gcc(self):
        self.assert_cxx_macros_work("g++")

    def test_cxx_macros_with_clang(self):
        self.assert_cxx_macros_work("clang++")

    def test_cxx_macros_with_nvcc(self):
        self.execute(*configured("NVCC"), "-Werror=all-warnings", "-x=cu", MACROS, "-lgpuspec")
        self.assertEqual(self.execute("./a.out"), RESULTS)

    def test_cxx_argument_that_cannot_be_copied_does_not_compile(self):
        text = "#include <gpuspec.h>\n#include <string>\n"
        text += "bool b = GPUSPEC_LAUNCH(nullptr, GPUSPEC_OVER(1), nullptr, std::string());\n"
        said = self.execute("g++", "-fsyntax-only", self.write("bad.cpp", text), status=1)
        self.assertIn("a kernel argument is copied as bytes", said)

    def test_pointer_is_not_taken_for_an_array(self):
        text = "#include <gpuspec.h>\nstruct s { int n; float *taps; };\n"
        text += "gpuspec_field field = GPUSPEC_ARRAY(struct s, taps, n);\n"
        for name in "bad.c", "bad.cpp":
            said = self.execute("gcc", "-fsyntax-only", self.write(name, text), status=1)
            self.assertIn("a pointer takes GPUSPEC_POINTER", said)
