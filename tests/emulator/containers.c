/* Fat binaries, objects and archives, as nvcc and ar make them. */
#include "base/file.h"
#include "conformance/random.h"
#include "emulator/link.h"
#include "ptx/extract.h"

#define THE_FLAG "-gencode arch=compute_80,code=compute_80"

static void write_sources(void) {
    test_write_file("caller.cu", "extern __device__ int outer(int);\n"
                                 "extern \"C\" __global__ void kernel(int *out) {\n"
                                 "    *out = outer(20);\n"
                                 "}\n");
    test_write_file("outer.cu", "extern __device__ int inner(int);\n"
                                "__device__ int outer(int x) { return inner(x) + 1; }\n");
    test_write_file("inner.cu", "__device__ int inner(int x) { return 2 * x; }\n");
    test_write_file("whole.cu", "extern \"C\" __global__ void kernel(int *out) {\n"
                                "    *out = __CUDA_ARCH__;\n"
                                "}\n");
    start_emulator();
}

static CUresult add_file(linker *self, CUjitInputType type, const char *path) {
    return cuLinkAddFile(self->state, type, path, 0, NULL, NULL);
}

TEST(archive_members_are_linked_only_when_wanted) {
    write_sources();
    /* `clash.o` would define the kernel twice, and `host.o` has no device code. */
    run_shell("$NVCC -arch=sm_80 -dc caller.cu outer.cu && cp caller.o clash.o &&"
              "$NVCC -arch=sm_80 -dc inner.cu -o a_name_too_long_for_the_header.o &&"
              "echo 'int host;' | $CC -x c -c - -o host.o &&"
              "ar rcs libmaths.a a_name*.o host.o clash.o outer.o");
    linker self;
    linker_open(&self);
    SUCCEEDS(add_file(&self, CU_JIT_INPUT_LIBRARY, "libmaths.a"));
    SUCCEEDS(add_file(&self, CU_JIT_INPUT_OBJECT, "caller.o"));
    SUCCEEDS(add_file(&self, CU_JIT_INPUT_OBJECT, "host.o"));
    SUCCEEDS(add_file(&self, CU_JIT_INPUT_LIBRARY, "lib/libcudadevrt.a"));
    ck_assert_uint_eq(linker_run(&self), 41);

    gsp_ptx_contents contents = {0};
    gpuspec_error *err = NULL;
    gsp_buffer archive = {0};
    if (gsp_file_read("libmaths.a", &archive, &err))
        gsp_ptx_extract("libmaths.a", archive.data, archive.size, 80, &test_memory, &contents,
                        &err);
    gsp_buffer_free(&archive);
    ASSERT_OK(err);
    ck_assert(contents.is_archive && contents.count == 3);
    ck_assert_str_eq(contents.units[0].name, "libmaths.a(a_name_too_long_for_the_header.o)");
    ck_assert_str_eq(contents.units[2].name, "libmaths.a(outer.o)");
    ASSERT_CONTAINS(contents.units[0].text, "_Z5inneri");
}

TEST(fat_binaries_and_merged_objects_link) {
    write_sources();
    run_shell("$NVCC -arch=sm_80 -dc outer.cu inner.cu && ld -r outer.o inner.o -o both.o &&"
              "$NVCC -arch=compute_80 -rdc=true -fatbin caller.cu");
    linker self;
    size_t size;
    void *fat_binary = (void *)(uintptr_t)read_file("caller.fatbin", &size);
    linker_open(&self);
    SUCCEEDS(
        cuLinkAddData(self.state, CU_JIT_INPUT_FATBINARY, fat_binary, size, "", 0, NULL, NULL));
    SUCCEEDS(add_file(&self, CU_JIT_INPUT_OBJECT, "both.o"));
    ck_assert_uint_eq(linker_run(&self), 41);
}

static const struct {
    const char *flags, *reason;
} unusable[] = {
    {"-dc -gencode arch=compute_80,code=sm_80",
     " has only machine code, and no PTX; compile it with " THE_FLAG},
    {"-dc -arch=sm_90", " has no PTX older than compute_90; compile it with " THE_FLAG},
    {"-c -arch=sm_80", " has no relocatable device code; compile it with -dc"},
};

TEST_EACH(unusable_objects_name_the_flag, unusable) {
    write_sources();
    run_shell(gsp_arena_printf(&test_memory,
                               "$NVCC -arch=compute_80 -rdc=true -ptx caller.cu outer.cu &&"
                               "$NVCC %s inner.cu && ar rcs lib.a inner.o",
                               unusable[row].flags));
    linker self;
    linker_open(&self);
    ASSERT_RESULT(add_file(&self, CU_JIT_INPUT_OBJECT, "inner.o"), CUDA_ERROR_NO_BINARY_FOR_GPU);
    ck_assert_str_eq(self.log.text,
                     gsp_arena_printf(&test_memory, "inner.o%s", unusable[row].reason));
    SUCCEEDS(add_file(&self, CU_JIT_INPUT_PTX, "caller.ptx"));
    SUCCEEDS(add_file(&self, CU_JIT_INPUT_PTX, "outer.ptx"));
    SUCCEEDS(add_file(&self, CU_JIT_INPUT_LIBRARY, "lib.a"));
    ck_assert_ptr_null(linker_finish(&self));
    ck_assert_str_eq(self.log.text,
                     gsp_arena_printf(&test_memory,
                                      "inner(int) is undefined, and wanted by outer.ptx\n"
                                      "lib.a(inner.o)%s",
                                      unusable[row].reason));
}

TEST(module_takes_the_newest_ptx_that_runs) {
    write_sources();
    run_shell("$NVCC -fatbin whole.cu -gencode arch=compute_75,code=compute_75 " THE_FLAG
              " -gencode arch=compute_90,code=compute_90");
    CUdeviceptr out = allocate_zeroed(sizeof(int));
    SUCCEEDS(run_on(find_kernel(load_image(read_file("whole.fatbin", NULL)), "kernel"), 1, 1, out));
    ck_assert_uint_eq(read_word(out), 800);
}

TEST(machine_code_gets_a_message_about_ptx) {
    write_sources();
    run_shell("$NVCC -cubin -arch=sm_80 whole.cu &&"
              "$NVCC -fatbin -gencode arch=compute_80,code=sm_80 whole.cu");
    const char *const paths[] = {"whole.cubin", "whole.fatbin"};
    for (size_t i = 0; i < GSP_COUNT(paths); i++)
        ASSERT_CONTAINS(refusal_of(read_file(paths[i], NULL), CUDA_ERROR_NO_BINARY_FOR_GPU),
                        "only machine code, and no PTX; compile it with " THE_FLAG);
}

/* For an architecture that has no PTX, so that no round starts cuobjdump. */
TEST(damaged_archives_are_errors) {
    enum { ROUNDS = 3000, CHANGES = 8, ARCHITECTURE = 0 };
    write_sources();
    run_shell("$NVCC -arch=compute_80 -dc inner.cu -o a_name_too_long_for_the_header.o &&"
              "ar rcs lib.a a_name*.o");
    size_t size, errors = 0;
    const char *archive = read_file("lib.a", &size);
    uint64_t seed = 1;
    for (int round = 0; round < ROUNDS; round++) {
        gsp_arena arena = {0};
        size_t kept = round % 4 ? size : 1 + random_bits(&seed) % size;
        char *copy = gsp_arena_copy(&arena, archive, kept);
        for (int i = 0; i < CHANGES; i++)
            copy[random_bits(&seed) % kept] = (char)random_bits(&seed);
        gsp_ptx_contents contents;
        gpuspec_error *err = NULL;
        if (!gsp_ptx_extract("lib.a", copy, kept, ARCHITECTURE, &arena, &contents, &err)) {
            ASSERT_ERROR(err, GPUSPEC_ERROR_FILE, "lib.a");
            errors++;
        }
        gsp_arena_free(&arena);
    }
    ck_assert_uint_gt(errors, ROUNDS / 8);
}
