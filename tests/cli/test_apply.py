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
