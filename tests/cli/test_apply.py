"""gpuspec apply, with SciPy as the judge."""

import importlib.util
import unittest

import numpy

from user_case import UserCase

# Odd, smaller than the window, and more than one tile.
SIZES = (37, 53), (1, 1), (2, 3), (70, 261)
RANDOM = numpy.random.default_rng(1)


class StencilCase(UserCase):
    def stencil(self, image, weights, *settings):
        self.save("image.npy", image)
        self.save("w.npy", weights)
        options = [word for setting in ("weights=@w.npy", *settings) for word in ("-s", setting)]
        self.gpuspec("apply", "stencil", *options, "image.npy", "-o", "out.npy")
        return self.load("out.npy")


@unittest.skipUnless(importlib.util.find_spec("scipy"), "there is no SciPy")
class AgainstSciPy(StencilCase):
    def assert_matches(self, border, cval=0):
        from scipy import ndimage

        for window in (5, 7), (4, 2):
            weights = RANDOM.uniform(-1, 1, window)
            for size in SIZES:
                image = RANDOM.uniform(-1, 1, size).astype("f4")
                found = self.stencil(image, weights, f"border={border}", f"cval={cval}")
                expected = ndimage.correlate(image, weights, mode=border, cval=cval)
                self.assertEqual((found.dtype, found.shape), (expected.dtype, size))
                numpy.testing.assert_allclose(found, expected, atol=2e-5, err_msg=f"{window}")

    def test_reflect(self):
        self.assert_matches("reflect")

    def test_constant(self):
        self.assert_matches("constant", cval=1.5)

    def test_nearest(self):
        self.assert_matches("nearest")

    def test_mirror(self):
        self.assert_matches("mirror")

    def test_wrap(self):
        self.assert_matches("wrap")


class Stencil(StencilCase):
    IMAGE = numpy.arange(12, dtype="f4").reshape(3, 4)

    def test_cval_touches_only_the_border(self):
        row, weights = numpy.array([1, 2, 3, 100, 101, 255], "u1"), numpy.array([0.25, 0.5, 0.25])
        self.assertEqual(list(self.stencil(row, weights, "cval=inf")), [1, 2, 27, 76, 139, 216])
        found = self.stencil(row, weights, "border=constant", "cval=1e20")
        self.assertEqual(list(found[1:-1]), [2, 27, 76, 139])

    def test_nearly_whole_sums_of_wide_pixels_are_cut(self):
        found = self.stencil(numpy.array([1, 50, 60001], "u2"), numpy.array([0.99]))
        self.assertEqual(list(found), [0, 49, 59400])

    def test_mean_of_the_largest_floats_is_finite(self):
        image = numpy.full((9, 9), -3e38, "f4")
        numpy.testing.assert_allclose(self.stencil(image, numpy.ones((7, 7)) / 49), image, 1e-5)

    def test_default_border_repeats_the_edge(self):
        found = self.stencil(self.IMAGE, numpy.array([[0, 0, 0, 0, 1]]))
        numpy.testing.assert_array_equal(found, self.IMAGE[:, [2, 3, 3, 2]])

    def test_empty_image(self):
        self.assertEqual(self.stencil(self.IMAGE[:0], numpy.ones((1, 1))).shape, (0, 4))

    def test_mistakes_name_their_cause(self):
        self.save("image.npy", self.IMAGE)
        causes = {
            "stencl": "no operation is named stencl.*stencil",
            "stencil": "must set weights",
            "stencil -s weights=3": "weights",
            "stencil -s weights=[[1,2],[3]]": "weights",
            "stencil -s weights=[[1]] -s border=edge": "border.*edge.*nearest",
            "stencil -s weights=[[1]] -s boarder=wrap": "did you mean border",
            "stencil -s weights=[[1]] image.npy": "takes 1 input, but was given 2",
        }
        for words, cause in causes.items():
            with self.subTest(words):
                self.refused(cause, "apply", *words.split(), "image.npy", "-o", "out.npy")


class Operations(UserCase):
    def apply(self, operation, settings, *arrays, more=(), status=0):
        names = [f"{index}.npy" for index in range(len(arrays))]
        for name, array in zip(names, arrays, strict=True):
            self.save(name, array)
        options = [word for setting in settings.split() for word in ("-s", setting)]
        self.gpuspec("apply", operation, *options, *names, *more, "-o", "out.npy", status=status)
        return None if status else self.load("out.npy")

    def assert_close(self, found, expected):
        self.assertEqual((found.dtype, found.shape), (expected.dtype, expected.shape))
        numpy.testing.assert_allclose(found, expected, rtol=1e-5, atol=1e-5)

    @unittest.skipUnless(importlib.util.find_spec("scipy"), "there is no SciPy")
    def test_filters_match_scipy(self):
        from scipy import ndimage

        image, volume = RANDOM.integers(0, 256, (19, 45), "u1"), RANDOM.random((9, 7, 11))
        expected = {
            "size=3": ndimage.median_filter(image, 3),
            "size=[2,5] rank=max border=wrap": ndimage.maximum_filter(image, (2, 5), mode="wrap"),
            "size=4 rank=-3": ndimage.rank_filter(image, -3, 4),
        }
        for settings, result in expected.items():
            self.assert_close(self.apply("rank", settings, image), result)
        for array, weights in (volume, RANDOM.random((2, 3, 3))), (image[0], [0.25, 0.5, 0.25]):
            self.save("w.npy", weights)
            found = self.apply("stencil", "weights=@w.npy", array)
            self.assert_close(found, ndimage.correlate(array, weights))

    def test_matrices_match_numpy(self):
        a, b, c = RANDOM.random((3, 70, 5, 5))
        self.assert_close(self.apply("gemm", "", a, b[0]), a @ b[0])
        found = self.apply("gemm", "alpha=2 beta=-1 transa=true", a, b, c)
        self.assert_close(found, 2 * a.swapaxes(1, 2) @ b - c)
        self.assert_close(self.apply("solve", "", a, b), numpy.linalg.solve(a, b))
        wide, matrix = RANDOM.random((3, 100), "f4"), numpy.array([[1, 0, 2], [0, 0, -3]], "f4")
        self.assert_close(self.apply("constmul", "matrix=[[1,0,2],[0,0,-3]]", wide), matrix @ wide)

    def test_singular_system_is_named_and_nothing_is_written(self):
        a = numpy.array([numpy.eye(2), numpy.eye(2), [[1, 2], [2, 4]], numpy.zeros((2, 2))])
        self.apply("solve", "", a, numpy.ones((4, 2)), status=1)
        self.assertRegex(self.messages, r"system 2 \(from 0\) is singular")
        self.assertFalse((self.root / "out.npy").exists())

    def test_array_operations_match_numpy(self):
        a, row = RANDOM.random((3, 4, 50), "f4"), RANDOM.integers(-9, 9, 50, "i2")
        cases = [
            ("map", "expr=a*b+1", (a, row), a * row + 1),
            ("map", "expr=a/2.0 type=f64", (row,), row / 2),
            ("reduce", "", (row,), row.sum()),
            ("reduce", "op=argmax axis=-2", (a,), a.argmax(1)),
            ("reduce", "expr=a*b axis=2", (a, a), (a * a).sum(2)),
            ("reduce", "op=a|b identity=0", (row,), numpy.bitwise_or.reduce(row)),
            ("scan", "", (a,), a.cumsum()),
            ("scan", "exclusive=true", (row,), row.cumsum() - row),
            ("scan", "op=max axis=1", (a,), numpy.maximum.accumulate(a, 1)),
            ("sort", "descending=true", (a,), -numpy.sort(-a)),
            ("sort", "indices=true", (row,), row.argsort(kind="stable")),
            ("permute", "axes=[2,0,1]", (a,), a.transpose(2, 0, 1)),
            ("permute", "", (a,), a.T),
        ]
        for operation, settings, arrays, expected in cases:
            with self.subTest(f"{operation} {settings}"):
                self.assert_close(self.apply(operation, settings, *arrays), expected)

    def test_fractions_of_whole_inputs_are_not_cut_in_silence(self):
        self.apply("map", "expr=a*0.5", numpy.arange(3), status=1)
        self.assertIn("set type to f32 or f64", self.messages)

    def test_tuning_gives_the_same_answer_and_is_stored(self):
        a = RANDOM.random((40, 30), "f4")
        self.assert_close(self.apply("permute", "", a, more=("--tune", "--budget", "3")), a.T)
        self.assertEqual(len(list((self.root / "data").rglob("*.json"))), 1)


class Slips(UserCase):
    def setUp(self):
        super().setUp()
        self.save("a.npy", numpy.array([1, 2, 3, 5]))

    def map(self, code):
        return "apply", "map", "-s", f"expr={code}", "a.npy", "-o", "out.npy"

    def test_semicolon_does_not_turn_an_expression_into_zeros(self):
        doubles = (
            "a*2;",
            "a*2 // twice; and out",
            "out = a; if (out == a) out += a",
            "([&]{ return a*2; }())",
        )
        for code in doubles:
            self.gpuspec(*self.map(code))
            self.assert_holds("out.npy", numpy.array([2, 4, 6, 10]))
        macro = "preamble=#define TWICE(v) if (v) out = 2 * v; else out = 0"
        self.gpuspec(*self.map("TWICE(a);"), "-s", macro)
        self.assert_holds("out.npy", numpy.array([2, 4, 6, 10]))
        self.refused("must not declare out", *self.map("int out = a * 2;"))
        self.refused("must set out", *self.map("int t = a*2; t + 1;"))

    def test_statements_lose_no_fraction_in_silence(self):
        self.refused("gives fractions", *self.map("out = a / 2.0;"))
        self.refused("gives fractions", *self.map("out = a; out *= 0.5;"))

    def test_k_without_its_rank(self):
        self.save("a.npy", numpy.ones((3, 3), "f4"))
        command = "apply", "rank", "-s", "size=3", "a.npy", "-o", "out.npy"
        self.refused("must set rank", *command, "-s", "k=0")
        self.refused("k counts only", *command, "-s", "k=2", "-s", "rank=median")

    def test_pivot_too_small_to_invert(self):
        self.save("a.npy", numpy.array([[[2e-39, 1e-39], [1e-39, 4e-39]]], "f4"))
        self.save("b.npy", numpy.ones((1, 2), "f4"))
        self.refused("singular", "apply", "solve", "a.npy", "b.npy", "-o", "out.npy")
