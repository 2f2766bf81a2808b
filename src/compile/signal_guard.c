#include "compile/signal_guard.h"

#include <dlfcn.h>
#include <link.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static uintptr_t dynamic_entry(const struct link_map *map, Elf64_Sxword tag) {
    for (const Elf64_Dyn *entry = map->l_ld; entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == tag)
            return entry->d_un.d_ptr;
    return 0;
}

/* labs is harmless whatever it is given, and stays loaded even if we do not. */
static void redirect(uintptr_t slot) {
    uintptr_t page = (uintptr_t)sysconf(_SC_PAGESIZE), harmless = (uintptr_t)labs;
    _Atomic uintptr_t *target = (_Atomic uintptr_t *)slot;
    if (*target != harmless &&
        mprotect((void *)(slot - slot % page), page, PROT_READ | PROT_WRITE) == 0)
        *target = harmless;
}

void gsp_guard_signals_from(void *library) {
    struct link_map *map;
    if (dlinfo(library, RTLD_DI_LINKMAP, &map) != 0)
        return;
    const Elf64_Rela *imports = (const Elf64_Rela *)dynamic_entry(map, DT_JMPREL);
    const Elf64_Sym *symbols = (const Elf64_Sym *)dynamic_entry(map, DT_SYMTAB);
    const char *names = (const char *)dynamic_entry(map, DT_STRTAB);
    size_t count =
        imports && symbols && names ? dynamic_entry(map, DT_PLTRELSZ) / sizeof *imports : 0;
    for (size_t i = 0; i < count; i++)
        if (strcmp(names + symbols[ELF64_R_SYM(imports[i].r_info)].st_name, "signal") == 0)
            redirect(map->l_addr + imports[i].r_offset);
}
