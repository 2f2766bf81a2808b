/* NVRTC in helper processes. */
#include "core/context.h"
#include "support/library.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define BY_NVRTC(...) PROGRAM(.name = "t.cu.tpl", .allow_nvrtc = true, .source = __VA_ARGS__)

static const char stores_n[] = STORES("${option('n')}");

/* As if another thread were compiling. */
static gsp_nvrtc_farm *occupy_nvrtc(void) {
    need_nvrtc();
    gsp_nvrtc_farm *farm = &renew_context(GPUSPEC_CONTEXT(.cache_dir = "off"))->farm;
    farm->busy_here = 1;
    return farm;
}

static size_t idle_helpers(const gsp_nvrtc_farm *farm) {
    return GSP_BUFFER_COUNT(&farm->idle, int);
}

/* Descriptors' numbers are used again, so its socket's identity stands for it. */
static ino_t only_helper(const gsp_nvrtc_farm *farm) {
    struct stat status;
    ck_assert_uint_eq(idle_helpers(farm), 1);
    ck_assert_int_eq(fstat(*(const int *)farm->idle.data, &status), 0);
    return status.st_ino;
}

static int result_for(gpuspec_program *program, const char *json) {
    return result_of(kernel_of(program, "k", json));
}

TEST(helper_makes_the_same_code_and_is_used_again) {
    need_nvrtc();
    const char *made_here = ptx_of(BY_NVRTC(stores_n), "{\"n\": 7}");
    ck_assert_uint_eq(idle_helpers(&context()->farm), 0);
    const gsp_nvrtc_farm *farm = occupy_nvrtc();
    gpuspec_program *program = BY_NVRTC(stores_n);
    ck_assert_str_eq(ptx_of(program, "{\"n\": 7}"), made_here);
    ino_t first = only_helper(farm);
    ck_assert_str_ne(ptx_of(program, "{\"n\": 9}"), made_here);
    ck_assert_uint_eq(only_helper(farm), first);
    ck_assert_int_eq(result_for(program, "{\"n\": 8}"), 8);
}

TEST(helper_gets_the_headers_and_returns_the_log) {
    const gsp_nvrtc_farm *farm = occupy_nvrtc();
    const gpuspec_header headers[] = {{"nine.h", "#define NINE 9\n"}, {0}};
    gpuspec_program *program =
        BY_NVRTC("#include \"nine.h\"\n" STORES("${option('n')}"), .headers = headers);
    ck_assert_int_eq(result_for(program, "{\"n\": \"NINE\"}"), 9);
    kernel_of(program, "k", "{\"n\": \"TEN\"}");
    ASSERT_ERROR(err, GPUSPEC_ERROR_COMPILE, "TEN");
    ck_assert_uint_eq(idle_helpers(farm), 1);
}

TEST(helper_is_no_child_and_holds_none_of_our_pipes) {
    int ends[2];
    ck_assert_int_eq(pipe(ends), 0);
    int high = fcntl(ends[1], F_DUPFD, 50);
    close(ends[1]);
    const gsp_nvrtc_farm *farm = occupy_nvrtc();
    ck_assert_int_eq(result_for(BY_NVRTC(stores_n), "{\"n\": 1}"), 1);
    ck_assert_uint_eq(idle_helpers(farm), 1);
    ck_assert(waitpid(-1, NULL, WNOHANG) < 0 && errno == ECHILD);
    close(high);
    ck_assert_int_eq(poll(&(struct pollfd){.fd = ends[0], .events = POLLIN}, 1, 0), 1);
}

TEST(idle_helper_ends_and_is_replaced) {
    const gsp_nvrtc_farm *farm = occupy_nvrtc();
    gpuspec_program *program = BY_NVRTC(stores_n);
    ck_assert_int_eq(result_for(program, "{\"n\": 1}"), 1);
    ck_assert_uint_eq(idle_helpers(farm), 1);
    ck_assert_int_eq(recv(*(const int *)farm->idle.data, &(char){0}, 1, 0), 0);
    ck_assert_int_eq(result_for(program, "{\"n\": 2}"), 2);
    ck_assert_uint_eq(idle_helpers(farm), 1);
}

TEST_ROWS(missing_or_broken_helper_costs_no_build, 2) {
    setenv("GPUSPEC_WORKER", row ? "/bin/false" : "missing", true);
    const gsp_nvrtc_farm *farm = occupy_nvrtc();
    ck_assert_int_eq(result_for(BY_NVRTC(stores_n), "{\"n\": 3}"), 3);
    ck_assert(!idle_helpers(farm) && !farm->busy_helpers && farm->busy_here == 1);
}
