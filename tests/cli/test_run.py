"""gpuspec run: arguments, shapes and kernel names."""

import numpy

from scale_case import ARGUMENTS, RUN, ScaleCase, X

KERNELS = """$ allow_nvrtc()
namespace ns { __constant__ float table[3]; }
__global__ void look_up(float *y) { y[threadIdx.x] += ns::table[threadIdx.x]; }
__global__ void numbers(long long *whole, double *real, signed char a, unsigned long long b,
                        bool c, float d, double e) {
  whole[0] = a, whole[1] = b, whole[2] = c, real[0] = d, real[1] = e;
}
template <class T, int N> __global__ void put(T *y) { *y = N; }
"""
# A plain source, as written for Kernel Tuner.
SHAPE = """extern "C" __global__ void shape(unsigned *y) {
  if (blockIdx.x || blockIdx.y) return;
  y[0] = gridDim.x, y[1] = gridDim.y, y[2] = blockDim.x, y[3] = blockDim.y;
  asm("mov.u32 %0, %%dynamic_smem_size;" : "=r"(y[4]));
}
"""


class Arguments(ScaleCase):
    def command(self, kernel, *arguments):
        self.write("kernels.cu.tpl", KERNELS)
        return "run", "kernels.cu.tpl", "--kernel", kernel, "--grid", "1", *arguments

    def test_config_changes_the_result(self):
        self.assert_scales_by(2)
        self.assert_scales_by(-0.5, "-s", "factor=-0.5", "-s", "block=32")

    def test_numbers_arrive_exactly(self):
        numbers = "i8:-128", "u64:0xffffffffffffffff", "bool:true", "f32:0.1", "f64:-5e-324"
        self.gpuspec(*self.command("numbers", "out:whole.npy:i64:3", "out:r.npy:f64:2", *numbers))
        self.assert_holds("whole.npy", numpy.array([-128, -1, 1]))
        self.assert_holds("r.npy", numpy.array([numpy.float32(0.1), -5e-324], dtype="f8"))

    def test_variable_and_array_that_is_read_and_written(self):
        self.save("table.npy", X[10:13])
        command = self.command("look_up", "--block", "3", "inout:x.npy:y.npy")
        self.gpuspec(*command, "var:ns::table:table.npy")
        self.assert_holds("y.npy", X + numpy.pad(X[10:13], (0, 97)))
        self.assert_holds("x.npy", X)
        self.refused("table", *command)
        self.refused("tabel", *command, "var:tabel:table.npy")
        self.refused("12.*400|400.*12", *command, "var:ns::table:x.npy")
        self.save("double.npy", numpy.array([1.0]))
        self.refused(
            "holds f64, but the variable table is of f32", *command, "var:table:double.npy"
        )

    def test_one_file_by_two_names_is_refused(self):
        (self.root / "link.npy").symlink_to("y.npy")
        for other in "./y.npy", "link.npy":
            outputs = "out:y.npy:i64:3", f"out:{other}:f64:2"
            self.refused("two arguments write", *self.command("numbers", *outputs), status=2)

    def test_output_to_stdout_adds_to_the_file_behind_it(self):
        log = self.write("log", "earlier\n")
        with log.open("ab") as stream:
            command = self.command("put<short, 7>", "out:/dev/stdout:i16:1")
            process = self.start(*command, stdout=stream)
            process.communicate()
        self.assertEqual(process.returncode, 0)
        self.assertRegex(log.read_bytes(), b"^earlier\n.NUMPY")

    def test_template_kernel_and_outputs_start_as_zeros(self):
        self.gpuspec(*self.command("put<short, 7>", "out:y.npy:i16:2x2"))
        self.assert_holds("y.npy", numpy.array([[7, 0], [0, 0]], dtype="i2"))

    def test_unknown_or_unnamed_kernel_lists_the_kernels(self):
        self.refused("look_up.*numbers|numbers.*look_up", *self.command("lookup"))
        self.refused("look_up.*numbers|numbers.*look_up", "run", "kernels.cu.tpl", "--size", "1")

    def test_mismatches_name_the_position(self):
        y, x, n = ARGUMENTS
        self.save("wide.npy", X.astype("f8"))
        self.refused("takes 3 arguments, but was given 2", *RUN, y, x)
        self.refused("argument 2 .*f64.*float", *RUN, y, "in:wide.npy", n)
        self.refused("argument 3 .*f32.*int", *RUN, y, x, "f32:100")
        self.refused("argument 3 .*does not fit", *RUN, y, x, "i64:4294967296")


class Shapes(ScaleCase):
    def setUp(self):
        super().setUp()
        self.write("shape.cu", SHAPE)

    def shape_of(self, options):
        self.gpuspec("run", "shape.cu", *options.split(), "out:y.npy:u32:5")
        return list(self.load("y.npy"))

    def test_grid_covers_the_size(self):
        self.assertEqual(self.shape_of("--size 100,9 --block 16,4"), [7, 3, 16, 4, 0])
        self.assertEqual(self.shape_of("--size 100 --block 16 --tile 64"), [2, 1, 16, 1, 0])
        self.assertEqual(self.shape_of("--grid 5,2 --block 8 --shared 96"), [5, 2, 8, 1, 96])

    def test_expressions_read_the_config(self):
        config = "-s block_size_x=32 -s items=3 --size 200"
        self.assertEqual(self.shape_of(config), [7, 1, 32, 1, 0])
        shape = "--tile block_size_x*items --shared 4*items"
        self.assertEqual(self.shape_of(f"{config} {shape}"), [3, 1, 32, 1, 12])

    def test_size_0_runs_nothing(self):
        self.assertEqual(self.shape_of("--size 0"), [0] * 5)

    def test_impossible_shapes_give_the_numbers(self):
        causes = {
            "--size 1 --block 2048": "2048 .*too large",
            "--size 1 --block nothing": "no nothing",
            "--size 1 --block 7/2": "whole numbers.*3.5",
            "--size 1 --shared 1000000": "1000000 dynamic",
            "--size 1,70000 --block 1": "70000.*65535",
        }
        for options, cause in causes.items():
            self.refused(cause, "run", "shape.cu", *options.split(), "out:y.npy:u32:5")
