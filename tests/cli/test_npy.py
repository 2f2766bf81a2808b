"""Reading and writing .npy files, with NumPy as the judge."""

import io

import numpy
from numpy.lib import format as npy_format

from user_case import UserCase

# It changes nothing, so an output is the input as the program read it.
KEEP = """$ allow_nvrtc()
$ local pointers = {}
$ for i = 1, option("count") do pointers[i] = "void *" end
extern "C" __global__ void keep(${table.concat(pointers, ", ")}) {}
"""
RUN = "run", "keep.cu.tpl", "--size", "1"
TYPES = "b1 i1 u1 i2 u2 i4 u4 i8 u8 f2 f4 f8".split()


def counting(shape, dtype="f4"):
    return (numpy.arange(1, numpy.prod(shape) + 1) % 2039).reshape(shape).astype(dtype)


def bytes_of(array, version=None):
    file = io.BytesIO()
    npy_format.write_array(file, array, version)
    return file.getvalue()


def with_header(text, data=b""):
    return b"\x93NUMPY\1\0" + len(text).to_bytes(2, "little") + text.encode() + data


class NpyCase(UserCase):
    def setUp(self):
        super().setUp()
        self.write("keep.cu.tpl", KEEP)


class Sound(NpyCase):
    def assert_read(self, files):
        for i, contents in enumerate(files):
            (self.root / f"{i}.npy").write_bytes(contents)
        arguments = [f"inout:{i}.npy:out{i}.npy" for i in range(len(files))]
        self.gpuspec(*RUN, "-s", f"count={len(files)}", *arguments)
        for i, contents in enumerate(files):
            array = numpy.load(io.BytesIO(contents))
            self.assert_holds(f"out{i}.npy", array.astype(array.dtype.newbyteorder("=")))

    def test_every_type_in_either_byte_order(self):
        self.assert_read([bytes_of(counting((3, 5), end + t)) for t in TYPES for end in "<>"])

    def test_versions(self):
        self.assert_read([bytes_of(counting((2, 3)), (major, 0)) for major in (1, 2, 3)])

    def test_fortran_order(self):
        shapes = (2, 3), (131, 7), (3, 1, 70), (65, 2, 3, 4)
        arrays = [counting(shape, t) for shape in shapes for t in ("u1", ">i2", "f4", ">f8")]
        self.assert_read([bytes_of(numpy.asfortranarray(array)) for array in arrays])

    def test_no_axes_no_elements_and_many_axes(self):
        shapes = (), (0,), (3, 0, 2), (1,), (1, 2) * 10
        self.assert_read([bytes_of(counting(shape)) for shape in shapes])

    def test_headers_of_other_writers(self):
        headers = [
            "{'descr': '<f4', 'fortran_order': False, 'shape': (2L, 3L), }\n",
            '{"shape":(2,3),"fortran_order":True,"descr":"<f4"}',
            "{ 'descr' : '=f4' ,\t'fortran_order' :\tFalse , 'shape' : ( 2 ,\t3 , ) }\n",
        ]
        self.assert_read([with_header(text, counting(6).tobytes()) for text in headers])

    def test_large_array_through_pipes(self):
        contents = bytes_of(counting((1200, 1001)))
        process = self.start(*RUN, "-s", "count=1", "inout:/dev/stdin:/dev/stdout")
        output, messages = process.communicate(contents)
        self.assertEqual((process.returncode, messages), (0, b""))
        numpy.testing.assert_array_equal(numpy.load(io.BytesIO(output)), counting((1200, 1001)))


class Unusable(NpyCase):
    def assert_refused(self, causes):
        for cause, contents in causes:
            with self.subTest(cause):
                (self.root / "bad.npy").write_bytes(contents)
                self.refused(f"bad.npy.*{cause}", *RUN, "-s", "count=1", "in:bad.npy")

    def test_damage(self):
        sound = bytes_of(counting((2, 3)))
        self.assert_refused(
            [
                ("is empty", b""),
                ("cut short", sound[:7]),
                ("cut short in its header", sound[:9]),
                ("cut short in its header", sound[:40]),
                ("cut short.* 24 bytes.* 23", sound[:-1]),
                ("several arrays", sound + sound),
                ("version 4", sound.replace(b"NUMPY\1", b"NUMPY\4")),
                ("no type", sound.replace(b"descr", b"dexcr")),
                ("fortran_order", sound.replace(b"False", b"Flase")),
                ("shape", sound.replace(b"(2, 3)", b"(2,-3)")),
                ("shape", sound.replace(b"(2, 3)", b"(2, 3 ")),
                (
                    "shape",
                    with_header(f"{{'descr':'<f4','fortran_order':False,'shape':({9**21},)}}"),
                ),
            ]
        )

    def test_endless_pipe_is_read_only_as_far_as_its_header_promises(self):
        process = self.start(*RUN, "-s", "count=1", "in:/dev/stdin", bufsize=0)
        with process, self.assertRaises(BrokenPipeError):
            process.stdin.write(bytes_of(counting(3)))
            for _ in range(64):
                process.stdin.write(bytes(1 << 20))
        self.assertEqual(process.returncode, 1)

    def test_other_kinds_of_file(self):
        archive = io.BytesIO()
        numpy.savez(archive, x=counting(3))
        self.assert_refused([("npz", archive.getvalue()), ("not a .npy file", b"1,2,3\n4,5,6\n")])
        self.refused("scratch: Is a directory", *RUN, "-s", "count=1", "in:scratch")

    def test_other_types(self):
        self.assert_refused(
            [
                ("complex", bytes_of(counting(3, "c8"))),
                ("records", bytes_of(numpy.zeros(3, [("shape", "f4"), ("y", "i4")]))),
                ("'U2'", bytes_of(numpy.array(["ab"]))),
                ("'O'", bytes_of(numpy.array([None]))),
            ]
        )
