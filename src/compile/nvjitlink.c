/* The device link with optimisation across units. The entry points are declared here so that the
 * library builds without nvJitLink.h. */
#include "compile/link.h"

#include "base/neutral.h"
#include "ptx/fat_binary.h"

enum input_type { CUBIN = 1, LTO_IR = 3, FAT_BINARY, OBJECT, LIBRARY };

typedef struct linker linker;
typedef struct calls {
    int (*Create)(linker **handle, uint32_t option_count, const char *const *options);
    int (*Destroy)(linker **handle);
    int (*AddData)(linker *handle, enum input_type type, const void *data, size_t size,
                   const char *name);
    int (*AddFile)(linker *handle, enum input_type type, const char *path);
    int (*Complete)(linker *handle);
    int (*GetLinkedCubinSize)(linker *handle, size_t *size);
    int (*GetLinkedCubin)(linker *handle, void *cubin);
    int (*GetErrorLogSize)(linker *handle, size_t *size);
    int (*GetErrorLog)(linker *handle, void *log);
} calls;

/* Each major release keeps the names of its first minor one. */
#define ENTRY(name, release)                                                                       \
    { "__nvJitLink" #name release, offsetof(calls, name) }
#define ENTRIES(release)                                                                           \
    {                                                                                              \
        ENTRY(Create, release), ENTRY(Destroy, release), ENTRY(AddData, release),                  \
            ENTRY(AddFile, release), ENTRY(Complete, release), ENTRY(GetLinkedCubinSize, release), \
            ENTRY(GetLinkedCubin, release), ENTRY(GetErrorLogSize, release),                       \
            ENTRY(GetErrorLog, release), {                                                         \
            NULL, 0                                                                                \
        }                                                                                          \
    }
static const gsp_entry_point entries_12[] = ENTRIES("_12_0"), entries_13[] = ENTRIES("_13_0");

static enum input_type type_of(const gsp_link_input *input) {
    if (gsp_ends_with(input->name, ".a"))
        return LIBRARY;
    if (gsp_ends_with(input->name, ".o"))
        return OBJECT;
    if (gsp_starts_with(input->bytes, GSP_FAT_BINARY_MAGIC))
        return FAT_BINARY;
    return gsp_starts_with(input->bytes, "\177ELF") ? CUBIN : LTO_IR;
}

static void fetch(linker *handle, int (*get_size)(linker *, size_t *), int (*get)(linker *, void *),
                  gsp_buffer *bytes) {
    size_t size = 0;
    void *room = get_size(handle, &size) == 0 && size ? gsp_buffer_extend(bytes, size) : NULL;
    if (room)
        get(handle, room);
}

static bool link_with(const calls *call, linker *handle, gsp_link *link, const char *runtime) {
    int result = 0;
    for (const gsp_link_input *input = link->inputs;
         result == 0 && input < link->inputs + link->input_count; input++)
        result = call->AddData(handle, type_of(input), input->bytes, input->size, input->name);
    if (result == 0 && runtime)
        result = call->AddFile(handle, LIBRARY, runtime);
    if (result == 0)
        result = call->Complete(handle);
    fetch(handle, call->GetErrorLogSize, call->GetErrorLog, &link->log);
    gsp_buffer_truncate(&link->log, strlen(gsp_buffer_text(&link->log)));
    if (result != 0) {
        gsp_buffer_printf(&link->log, "\nnvJitLink ended with code %d\n", result);
        return false;
    }
    fetch(handle, call->GetLinkedCubinSize, call->GetLinkedCubin, &link->code.cubin);
    return true;
}

static int create(const calls *call, linker **handle, const gsp_texts *list) {
    const char *const *options = (const char *const *)list->items.data;
    uint32_t count = (uint32_t)gsp_texts_count(list);
    int result = call->Create(handle, count, options);
    return result != 0 && (!*handle || call->Destroy(handle) == 0)
               ? call->Create(handle, count - 1, options)
               : result;
}

static bool run(const calls *call, gsp_link *link, const char *runtime, gpuspec_error **err) {
    linker *handle = NULL;
    gsp_arena arena = {0};
    gsp_texts options = {0};
    gsp_texts_add(&options, gsp_arena_printf(&arena, "-arch=%s", link->target->name));
    gsp_texts_add(&options, "-lto");
    gsp_lto_settings_spell(&link->lto, &arena, &options);
    /* Its own cache would start the driver. Only newer releases take this, so it is the last. */
    gsp_texts_add(&options, "-no-cache");
    int result = gsp_buffer_ok(&options.items, err) ? create(call, &handle, &options) : -1;
    bool linked = result == 0 ? link_with(call, handle, link, runtime)
                              : gsp_fail(err, GPUSPEC_ERROR_TOOLKIT, "%s cannot link for %s",
                                         link->lto_library, link->target->name);
    if (handle)
        call->Destroy(&handle);
    gsp_buffer_free(&options.items);
    gsp_arena_free(&arena);
    return linked;
}

bool gsp_run_nvjitlink(gsp_link *link, const char *runtime, gpuspec_error **err) {
    calls call;
    if (!gsp_toolkit_bind(link->lto_library,
                          gsp_ends_with(link->lto_library, ".12") ? entries_12 : entries_13, &call,
                          "an ordinary link", err))
        return false;
    gsp_neutral outer = gsp_neutral_enter();
    bool linked = run(&call, link, runtime, err);
    gsp_neutral_leave(&outer);
    return linked;
}
