/* What a program registers as it starts. A fat binary becomes a library at its first use, so one
 * with no PTX fails only the calls that need it. */
#include "base/buffer.h"
#include "base/demangle.h"
#include "base/map.h"
#include "cudart/generated.h"

#include <pthread.h>
#include <stdlib.h>

typedef enum symbol_kind { KERNEL, VARIABLE, MANAGED_VARIABLE } symbol_kind;

typedef struct symbol {
    const void *address; /* on the host; of a pointer to it, if it is managed */
    const char *name;
    symbol_kind kind;
    gsp_binary *binary;
    CUkernel kernel;
    const void *managed_address;
    struct symbol *next;
} symbol;

struct gsp_binary {
    const void *wrapper;
    CUlibrary library;
    CUresult failure; /* to load it, which is reported once */
    symbol *symbols;
    gsp_arena arena;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static gsp_map symbols; /* by `address`, and by `managed_address` */

gsp_binary *__cudaRegisterFatBinary(const void *wrapper) {
    gsp_binary *binary = calloc(1, sizeof *binary);
    if (binary)
        binary->wrapper = wrapper;
    return binary;
}

void __cudaRegisterFatBinaryEnd(GSP_UNUSED gsp_binary *binary) {}

static symbol *find(const void *address) {
    return gsp_map_get(&symbols, &address, sizeof address);
}

static void index_by(const void **key, symbol *entry) {
    if (!find(*key) && !gsp_map_put(&symbols, key, sizeof *key, entry))
        entry->binary->failure = CUDA_ERROR_OUT_OF_MEMORY;
}

static void forget(const void **key, const symbol *entry) {
    if (find(*key) == entry)
        gsp_map_remove(&symbols, key, sizeof *key);
}

static void add(gsp_binary *binary, const void *address, const char *name, symbol_kind kind) {
    pthread_mutex_lock(&lock);
    symbol *entry = binary ? gsp_arena_alloc(&binary->arena, 1, sizeof *entry) : NULL;
    if (entry) {
        *entry = (symbol){address, name, kind, binary, .next = binary->symbols};
        binary->symbols = entry;
        index_by(&entry->address, entry);
    }
    pthread_mutex_unlock(&lock);
}

void __cudaRegisterFunction(gsp_binary *binary, const void *address, GSP_UNUSED const char *unused,
                            const char *name) {
    add(binary, address, name, KERNEL);
}

void __cudaRegisterVar(gsp_binary *binary, const void *address, GSP_UNUSED const char *unused,
                       const char *name) {
    add(binary, address, name, VARIABLE);
}

void __cudaRegisterManagedVar(gsp_binary *binary, void **pointer, GSP_UNUSED const char *unused,
                              const char *name) {
    add(binary, pointer, name, MANAGED_VARIABLE);
}

void __cudaUnregisterFatBinary(gsp_binary *binary) {
    if (!binary)
        return;
    pthread_mutex_lock(&lock);
    for (symbol *entry = binary->symbols; entry; entry = entry->next) {
        forget(&entry->address, entry);
        forget(&entry->managed_address, entry);
    }
    pthread_mutex_unlock(&lock);
    if (binary->library)
        cuLibraryUnload(binary->library);
    gsp_arena_free(&binary->arena);
    free(binary);
}

static CUresult load(gsp_binary *binary) {
    if (!binary->library && binary->failure == CUDA_SUCCESS)
        binary->failure =
            cuLibraryLoadData(&binary->library, binary->wrapper, NULL, NULL, 0, NULL, NULL, 0);
    return binary->failure;
}

/* Files with PTX and files without may be device-linked together. */
static CUresult explain_if_absent(const symbol *entry, CUresult result) {
    if (result != CUDA_ERROR_NOT_FOUND)
        return result;
    gsp_arena arena = {0};
    const char *name = gsp_demangle(&arena, entry->name);
    gsp_runtime_explain(result,
                        "the program has no PTX for %s; compile its file with -gencode "
                        "arch=compute_80,code=compute_80",
                        name ? name : entry->name);
    gsp_arena_free(&arena);
    return CUDA_ERROR_NO_BINARY_FOR_GPU;
}

static CUresult locate(const symbol *entry, CUdeviceptr *start, size_t *size) {
    GSP_TRY(load(entry->binary));
    return explain_if_absent(entry,
                             cuLibraryGetGlobal(start, size, entry->binary->library, entry->name));
}

static CUresult point_at_managed_variables(gsp_binary *binary) {
    GSP_TRY(gsp_runtime_enter());
    for (symbol *entry = binary ? binary->symbols : NULL; entry; entry = entry->next) {
        CUdeviceptr start;
        if (entry->kind != MANAGED_VARIABLE || entry->managed_address)
            continue;
        GSP_TRY(locate(entry, &start, NULL));
        entry->managed_address = *(void **)(uintptr_t)entry->address = (void *)start;
        index_by(&entry->managed_address, entry);
    }
    return CUDA_SUCCESS;
}

CUresult gsp_runtime_reset(void) {
    CUresult result = cuDevicePrimaryCtxReset(0);
    gsp_buffer moved = {0};
    size_t position = 0;
    pthread_mutex_lock(&lock);
    for (symbol *entry; (entry = gsp_map_next(&symbols, &position));)
        if (entry->managed_address)
            gsp_buffer_append(&moved, &entry, sizeof(symbol *));
    symbol **entries = (symbol **)moved.data;
    for (size_t i = 0; i < GSP_BUFFER_COUNT(&moved, symbol *); i++) {
        forget(&entries[i]->managed_address, entries[i]);
        entries[i]->managed_address = NULL;
    }
    for (size_t i = 0; result == CUDA_SUCCESS && i < GSP_BUFFER_COUNT(&moved, symbol *); i++)
        result = point_at_managed_variables(entries[i]->binary);
    pthread_mutex_unlock(&lock);
    result = moved.failed ? CUDA_ERROR_OUT_OF_MEMORY : result;
    gsp_buffer_free(&moved);
    return result;
}

char __cudaInitModule(gsp_binary *binary) {
    pthread_mutex_lock(&lock);
    CUresult result = point_at_managed_variables(binary);
    pthread_mutex_unlock(&lock);
    return (char)(gsp_runtime_leave(result) == cudaSuccess);
}

static CUresult load_kernel(symbol *entry) {
    GSP_TRY(load(entry->binary));
    return explain_if_absent(
        entry, cuLibraryGetKernel(&entry->kernel, entry->binary->library, entry->name));
}

CUresult gsp_runtime_find_kernel(const void *address, CUkernel *kernel) {
    if (!kernel)
        return CUDA_ERROR_INVALID_VALUE;
    pthread_mutex_lock(&lock);
    symbol *entry = find(address);
    bool is_registered = entry && entry->kind == KERNEL;
    CUresult result = is_registered && !entry->kernel ? load_kernel(entry) : CUDA_SUCCESS;
    *kernel = is_registered ? entry->kernel : (CUkernel)(uintptr_t)address;
    pthread_mutex_unlock(&lock);
    return result;
}

CUresult gsp_runtime_find_variable(const void *address, CUdeviceptr *start, size_t *size) {
    pthread_mutex_lock(&lock);
    const symbol *entry = find(address);
    CUresult result = entry && entry->kind != KERNEL ? locate(entry, start, size)
                                                     : GSP_RUNTIME_ERROR(InvalidSymbol);
    pthread_mutex_unlock(&lock);
    return result;
}
