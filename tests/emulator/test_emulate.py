"""gpuspec emulate, and what it says to programs that it cannot run. Always on the emulator."""

from sandbox import CC
from user_case import BUILD_DIR, configured
from workshop import EXAMPLES, NVCC, Workshop

THE_FLAG = "-gencode arch=compute_80,code=compute_80"
KERNEL = 'extern "C" __global__ void answer(int *out) { *out = 42; }\n'

DRIVER_PROGRAM = """
#include <cuda.h>
#include <stdio.h>
int main(int argc, char **argv) {
    CUcontext context; CUmodule module; CUfunction kernel; CUdeviceptr out; CUgraph graph;
    int answer = 0;
    cuInit(0);
    cuDevicePrimaryCtxRetain(&context, 0);
    cuCtxSetCurrent(context);
    if (cuModuleLoad(&module, argv[1]))
        return 3;
    cuModuleGetFunction(&kernel, module, "answer");
    cuMemAlloc(&out, sizeof answer);
    cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, 0, (void *[]){&out}, 0);
    cuMemcpyDtoH(&answer, out, sizeof answer);
    printf("%d %d\\n", answer, cuGraphCreate(&graph, 0) == CUDA_ERROR_NOT_SUPPORTED);
}
"""

RUNTIME_PROGRAM = """
#include <cstdio>
__global__ void nothing() {}
int main(int argc, char **) {
    cudaGraph_t graph;
    if (argc > 1)
        cudaGraphCreate(&graph, 0);
    else
        nothing<<<1, 1>>>();
    puts(cudaGetErrorName(cudaGetLastError()));
}
"""

PLUGIN = """
__device__ int total = 40;
__global__ void add() { atomicAdd(&total, 1); }
extern "C" int count() {
    int value = 0;
    add<<<1, 2>>>();
    cudaMemcpyFromSymbol(&value, total, sizeof value);
    return value;
}
"""

PLUGIN_USER = """
#include <dlfcn.h>
#include <stdio.h>
int main(void) {
    for (int i = 0; i < 2; i++) {
        void *plugin = dlopen("./plugin.so", RTLD_NOW);
        printf("%d ", ((int (*)(void))dlsym(plugin, "count"))());
        dlclose(plugin);
    }
}
"""


class CommandLine(Workshop):
    def test_arguments_and_exit_status_pass_through(self) -> None:
        output = self.emulate("sh", "-c", 'echo "$1"; exit 7', "sh", "--a b", status=7)
        self.assertEqual(output, "--a b\n")

    def test_missing_program(self) -> None:
        self.emulate("./absent", status=127)
        self.assertIn("cannot start ./absent", self.messages)
        self.emulate(status=2)
        self.assertIn("usage: gpuspec emulate", self.messages)

    def test_driver_api_program(self) -> None:
        stand_in = BUILD_DIR / "src/emulator/.libs"
        source = self.write("main.c", DRIVER_PROGRAM)
        flags = *configured("CUDA_CFLAGS"), f"-L{stand_in}", "-lcuda"
        self.execute(*CC, source, *flags, "-o", "main")
        self.execute(NVCC, "-arch=sm_80", "-fatbin", self.write("kernel.cu", KERNEL))
        output = self.emulate("./main", "kernel.fatbin")
        self.assertEqual(output, "42 1\n")
        self.assertEqual(self.messages, "gpuspec emulator: cuGraphCreate is not supported\n")
        self.execute(NVCC, "-arch=sm_80", "-cubin", "kernel.cu")
        self.emulate("./main", "kernel.cubin", status=3)
        self.assertIn(THE_FLAG, self.messages)


class SharedLibrary(Workshop):
    def test_loaded_and_unloaded_twice(self) -> None:
        flags = ["-cudart", "shared", "-shared", "-Xcompiler", "-fPIC", "-rdc=true"]
        self.execute(NVCC, *flags, self.write("plugin.cu", PLUGIN), "-o", "plugin.so")
        self.execute(*CC, self.write("main.c", PLUGIN_USER), "-ldl", "-o", "main")
        self.assertEqual(self.emulate("./main"), "42 42 ")


class OffByOne(Workshop):
    source = EXAMPLES / "off_by_one.cu"

    def assert_reported(self, file: str) -> None:
        report = self.messages
        line = self.source.read_text().splitlines().index("    image[row * columns + column] = 1;")
        self.assertIn("out-of-bounds write of 4 bytes", report)
        self.assertIn("0 bytes past the end of a 6000-byte allocation", report)
        self.assertIn("in kernel fill, block (0,1,0), thread (0,14,0)", report)
        self.assertIn(f"{file}:{line + 1} ", report)

    def test_as_a_program(self) -> None:
        self.nvcc("-lineinfo", self.source)
        output = self.emulate("./program", status=1)
        self.assertEqual(output, "cudaErrorIllegalAddress\n")
        self.assert_reported("off_by_one.cu")

    def test_once_mended(self) -> None:
        mended = self.source.read_text().replace("row > rows", "row >= rows")
        self.nvcc(self.write("mended.cu", mended))
        self.assertEqual(self.emulate("./program"), "cudaSuccess\n")

    def test_as_a_kernel_of_the_library(self) -> None:
        self.env["GPUSPEC_DEVICE"] = "cpu"
        shape = ["--size", "50,30", "--block", "16,16", "--flag", "-lineinfo"]
        arguments = ["out:image.npy:f32:30x50", "i32:30", "i32:50"]
        self.gpuspec("run", self.source, *shape, *arguments, status=1)
        # The library compiles its own copy, which it keeps in the cache.
        self.assert_reported(".cu")


class Refusals(Workshop):
    def build(self, *flags: str) -> None:
        self.nvcc(self.write("main.cu", RUNTIME_PROGRAM), *flags)

    def test_call_outside_the_set_is_named(self) -> None:
        self.build()
        output = self.emulate("./program", "graph")
        self.assertEqual(output, "cudaErrorNotSupported\n")
        self.assertEqual(self.messages, "gpuspec emulator: cudaGraphCreate is not supported\n")

    def test_static_runtime(self) -> None:
        self.execute(NVCC, "-o", "program", self.write("main.cu", RUNTIME_PROGRAM))
        output = self.emulate("./program")
        self.assertNotEqual(output, "cudaSuccess\n")
        self.assertEqual(self.messages.count("link it with -cudart shared"), 1, self.messages)

    def assert_asks_for_ptx(self, reason: str, *flags: str) -> None:
        self.build(*flags)
        output = self.emulate("./program")
        self.assertEqual(output, "cudaErrorNoKernelImageForDevice\n")
        self.assertIn(reason, self.messages)
        self.assertIn(THE_FLAG, self.messages)

    def test_machine_code_only(self) -> None:
        self.assert_asks_for_ptx("only machine code", "-gencode=arch=compute_80,code=sm_80")

    def test_ptx_too_new_in_a_device_link(self) -> None:
        self.assert_asks_for_ptx("no PTX older than compute_90", "-arch=sm_90", "-rdc=true")

    def test_one_file_of_a_device_link_lacks_ptx(self) -> None:
        self.execute(NVCC, "-arch=sm_80", "-dc", self.write("other.cu", KERNEL))
        flags = ["-gencode=arch=compute_80,code=sm_80", "-rdc=true", "other.o"]
        self.assert_asks_for_ptx("no PTX for nothing()", *flags)
