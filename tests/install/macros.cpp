// Field tables, option macros and checked launches from C++. test_headers.py checks the output.
#include <gpuspec/ops.h>

#include <cstdio>
#include <cstdlib>
#include <string>

namespace {

enum class edge : unsigned char { clamp, wrap };

struct point {
    int x, y;
};

struct settings {
    unsigned count;
    float taps[4];
    edge border;
    point origin;
    short matrix[2][2];
    const long *pointed;
    char label[8];
};

const gpuspec_enumerator edges[] = {{"clamp", 0}, {"wrap", 1}, {nullptr, 0}};
const gpuspec_field point_fields[] = {GPUSPEC_FIELD(point, x), GPUSPEC_FIELD(point, y),
                                      GPUSPEC_END};
const gpuspec_field fields[] = {GPUSPEC_ARRAY(settings, taps, count),
                                GPUSPEC_ENUM(settings, border, edges),
                                GPUSPEC_NESTED(settings, origin, point_fields),
                                GPUSPEC_MATRIX(settings, matrix),
                                GPUSPEC_POINTER(settings, pointed, count),
                                GPUSPEC_FIELD(settings, label),
                                GPUSPEC_END};

const char shown[] = "config: ${#option('taps')} ${lit(option('taps')[3], 'f64')} "
                     "${option('border')} ${option('origin').y} ${option('matrix')[2][2]} "
                     "${option('pointed')[3]} ${option('label')}";

const char kernels[] = R"(
struct point { int x, y; };
__global__ void take(long long *out, signed char small, float real, bool flag, unsigned char choice,
                     long long wide, point where, const float *nothing) {
  out[0] = small, out[1] = real, out[2] = flag, out[3] = choice + 2, out[4] = wide;
  out[5] = where.x + where.y, out[6] = !nothing;
}
__global__ void measure(long long *out) { out[0] = gridDim.x, out[1] = blockDim.x; }
)";

gpuspec_error *err;

void show_config(gpuspec_context *gs) {
    const long numbers[] = {5, 6, 7};
    const settings config = {
        3, {0.5F, 1.5F, 2.5F}, edge::wrap, {20, 30}, {{1, 2}, {3, 4}}, numbers, "tag"};
    // A temporary in the options lasts through the call.
    gpuspec_program *program =
        gpuspec_program_new(gs,
                            GPUSPEC_PROGRAM(.source = std::string(shown).c_str(),
                                            .is_template = true, .fields = fields),
                            &err);
    char *text = gpuspec_program_output(program, GPUSPEC_VARIANT(.config = &config), GPUSPEC_SOURCE,
                                        nullptr, &err);
    std::printf("%s", text ? text : "");
    std::free(text);
}

void show_results(gpuspec_context *gs, const char *title, const long long *out, size_t count) {
    long long results[8] = {};
    gpuspec_copy(gs, results, out, count * sizeof *out, &err);
    std::printf("%s:", title);
    for (size_t i = 0; i < count; i++)
        std::printf(" %lld", results[i]);
    std::printf("\n");
}

template <class Pointer> void launch_take(gpuspec_kernel *take, Pointer out, int small) {
    const size_t size = 1;
    GPUSPEC_LAUNCH(take, GPUSPEC_OVER(size), &err, out, small, 2.0, true, edge::wrap, 4U,
                   point{5, 6}, nullptr);
}

void show_error(const char *title) {
    std::printf("%s: %s\n", title, gpuspec_error_message(err));
    gpuspec_error_clear(&err);
}

} // namespace

int main() {
    gpuspec_context *gs = gpuspec_context_new(GPUSPEC_CONTEXT(.log = "warn"), &err);
    show_config(gs);

    gpuspec_program *program =
        gpuspec_program_new(gs, GPUSPEC_PROGRAM(.source = kernels, .allow_nvrtc = true), &err);
    gpuspec_kernel *take = gpuspec_kernel_get(program, "take", nullptr, &err);
    auto *out = static_cast<long long *>(gpuspec_alloc(gs, 8 * sizeof(long long), &err));
    launch_take(take, out, -1);
    show_results(gs, "arguments", out, 7);

    gpuspec_stream stream = gpuspec_stream_new(gs, &err);
    GPUSPEC_LAUNCH(gpuspec_kernel_get(program, "measure", nullptr, &err),
                   GPUSPEC_LAUNCH_OPTIONS(.size = GPUSPEC_SIZE(9), .stream = stream, .block = {8}),
                   &err, out);
    show_results(gs, "stream and grid", out, 2);
    gpuspec_stream_free(gs, stream);

    launch_take(take, reinterpret_cast<float *>(out), -1);
    show_error("wrong pointer");
    launch_take(take, out, 1000);
    show_error("too large");
    gpuspec_free(gs, out);
    gpuspec_context_free(gs);
}
