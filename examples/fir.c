#include <gpuspec.h>
#include <stdio.h>

struct fir {
    int ntaps;
    float taps[64];
    bool clamp;
};

static const gpuspec_field fir_fields[] = {
    GPUSPEC_ARRAY(struct fir, taps, ntaps),
    GPUSPEC_FIELD(struct fir, clamp),
    GPUSPEC_END,
};

int main(void) {
    float signal[6] = {0, 0, 4, 8, 0, 0}, smooth[4] = {0};
    struct fir config = {.ntaps = 3, .taps = {.25F, .5F, .25F}};

    gpuspec_error *err = NULL;
    gpuspec_context *gs = gpuspec_context_new(NULL, &err);
    gpuspec_program *program =
        gpuspec_program_new(gs, GPUSPEC_PROGRAM(.path = "fir.cu.tpl", .fields = fir_fields), &err);
    gpuspec_kernel *kernel = gpuspec_kernel_get(program, "fir", &config, &err);
    float *x = gpuspec_upload(gs, signal, sizeof signal, &err);
    float *y = gpuspec_alloc(gs, sizeof smooth, &err);
    GPUSPEC_LAUNCH(kernel, GPUSPEC_OVER(4), &err, y, x, 4);
    bool done = gpuspec_copy(gs, smooth, y, sizeof smooth, &err);

    if (done)
        printf("%g %g %g %g\n", smooth[0], smooth[1], smooth[2], smooth[3]);
    else
        fprintf(stderr, "%s\n%s", gpuspec_error_message(err), gpuspec_error_log(err));
    gpuspec_free(gs, x);
    gpuspec_free(gs, y);
    gpuspec_context_free(gs);
    gpuspec_error_clear(&err);
    return !done;
}
