#include "compile/nvrtc_call.h"

#include "base/neutral.h"

static void fetch(gsp_nvrtc_program *program, gsp_nvrtc_size_getter *get_size,
                  gsp_nvrtc_getter *get, gsp_buffer *bytes) {
    size_t size = 0;
    gsp_buffer_truncate(bytes, 0);
    char *room = get_size(program, &size) == GSP_NVRTC_SUCCESS && size
                     ? gsp_buffer_extend(bytes, size)
                     : NULL;
    if (room)
        get(program, room);
}

static void fetch_text(gsp_nvrtc_program *program, gsp_nvrtc_size_getter *get_size,
                       gsp_nvrtc_getter *get, gsp_buffer *text) {
    fetch(program, get_size, get, text);
    gsp_buffer_truncate(text, strlen(gsp_buffer_text(text)));
}

int gsp_nvrtc_run(const gsp_nvrtc *nvrtc, const gsp_nvrtc_call *call,
                  const gsp_nvrtc_output *output) {
    if (!gsp_nvrtc_call_is_whole(call))
        return GSP_NVRTC_OUT_OF_MEMORY;
    gsp_nvrtc_program *program;
    int result = nvrtc->CreateProgram(
        &program, call->text, call->name, (int)gsp_texts_count(&call->header_names),
        (const char **)call->header_texts.items.data, (const char **)call->header_names.items.data);
    if (result != GSP_NVRTC_SUCCESS)
        return result;
    gsp_neutral outer = gsp_neutral_enter();
    result = nvrtc->CompileProgram(program, (int)gsp_texts_count(&call->options),
                                   (const char **)call->options.items.data);
    gsp_neutral_leave(&outer);
    fetch_text(program, nvrtc->GetProgramLogSize, nvrtc->GetProgramLog, output->log);
    if (result == GSP_NVRTC_SUCCESS && call->makes_lto) {
        fetch(program, nvrtc->GetLTOIRSize, nvrtc->GetLTOIR, output->cubin);
    } else if (result == GSP_NVRTC_SUCCESS) {
        fetch_text(program, nvrtc->GetPTXSize, nvrtc->GetPTX, output->ptx);
        fetch(program, nvrtc->GetCUBINSize, nvrtc->GetCUBIN, output->cubin);
    }
    nvrtc->DestroyProgram(&program);
    return result;
}

void gsp_nvrtc_call_free(gsp_nvrtc_call *call) {
    gsp_buffer_free(&call->options.items);
    gsp_buffer_free(&call->header_names.items);
    gsp_buffer_free(&call->header_texts.items);
}
