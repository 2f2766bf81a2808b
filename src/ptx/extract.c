#include "ptx/extract.h"

#include "base/file.h"
#include "ptx/fat_binary.h"

#include <ar.h>
#include <elf.h>

enum { NVIDIA_MACHINE = 190 };

typedef struct span {
    const char *bytes;
    size_t size;
} span;

typedef struct extractor {
    unsigned architecture;
    gsp_arena *arena;
    gsp_buffer units;
    gpuspec_error **err;
} extractor;

static bool starts_with(span whole, const char *magic) {
    return whole.size >= strlen(magic) && memcmp(whole.bytes, magic, strlen(magic)) == 0;
}

/* Empty, with NULL bytes, unless all of it is inside. */
static span part_of(span whole, uint64_t offset, uint64_t size) {
    bool fits = whole.bytes && offset <= whole.size && size <= whole.size - offset;
    return fits ? (span){whole.bytes + offset, size} : (span){0};
}

static bool copy_out(span whole, uint64_t offset, void *record, size_t size) {
    span part = part_of(whole, offset, size);
    return part.bytes && memcpy(record, part.bytes, size);
}

static bool fail_damaged(extractor *self, const char *name, const char *kind) {
    return gsp_fail(self->err, GPUSPEC_ERROR_FILE, "%s is a damaged %s", name, kind);
}

const char *gsp_ptx_describe_lack(gsp_arena *arena, const char *name, const char *reason,
                                  unsigned architecture) {
    return gsp_arena_printf(arena,
                            "%s %s; compile it with -gencode arch=compute_%u,code=compute_%u", name,
                            reason, architecture, architecture);
}

static bool add(extractor *self, gsp_ptx_unit unit) {
    gsp_buffer_append(&self->units, &unit, sizeof unit);
    return gsp_arena_ok(self->arena, self->err);
}

static bool add_lacking(extractor *self, const char *name, unsigned oldest_target) {
    const char *reason =
        oldest_target
            ? gsp_arena_printf(self->arena, "has no PTX older than compute_%u", oldest_target)
            : "has only machine code, and no PTX";
    const char *lack =
        reason ? gsp_ptx_describe_lack(self->arena, name, reason, self->architecture) : NULL;
    return add(self, (gsp_ptx_unit){name, .lack = lack});
}

/* An object that `ld -r` made has several, with padding between. */
static bool read_fat_binaries(extractor *self, const char *name, span rest) {
    while (rest.size) {
        size_t size = *rest.bytes ? gsp_fat_binary_size(rest.bytes, rest.size) : 1;
        gsp_fat_binary_ptx ptx;
        if (!size)
            return fail_damaged(self, name, "fat binary");
        if (*rest.bytes) {
            if (!gsp_fat_binary_read(rest.bytes, size, self->architecture, self->arena, &ptx,
                                     self->err)) {
                gsp_error_prefix(self->err, "%s: ", name);
                return false;
            }
            if (!(ptx.text ? add(self, (gsp_ptx_unit){name, .text = ptx.text})
                           : add_lacking(self, name, ptx.oldest_target)))
                return false;
        }
        rest = part_of(rest, size, rest.size - size);
    }
    return true;
}

static bool read_section_header(span object, const Elf64_Ehdr *header, uint64_t index,
                                Elf64_Shdr *section) {
    return header->e_shoff <= object.size &&
           copy_out(object, header->e_shoff + index * sizeof *section, section, sizeof *section);
}

/* False if the object is damaged. A section that is absent has NULL bytes. */
static bool find_section(span object, const Elf64_Ehdr *header, const char *name, span *found) {
    Elf64_Shdr first, names, section;
    *found = (span){0};
    /* Numbers too large for the file's header are in the first section's. */
    if (!read_section_header(object, header, 0, &first) ||
        !read_section_header(object, header,
                             header->e_shstrndx == SHN_XINDEX ? first.sh_link : header->e_shstrndx,
                             &names))
        return false;
    span table = part_of(object, names.sh_offset, names.sh_size);
    for (uint64_t i = 0; i < (header->e_shnum ? header->e_shnum : first.sh_size); i++) {
        if (!read_section_header(object, header, i, &section))
            return false;
        span spelling = part_of(table, section.sh_name, strlen(name) + 1);
        if (spelling.bytes && memcmp(spelling.bytes, name, spelling.size) == 0) {
            *found = part_of(object, section.sh_offset, section.sh_size);
            return found->bytes != NULL;
        }
    }
    return true;
}

static bool read_object(extractor *self, const char *name, span object) {
    Elf64_Ehdr header;
    span relocatable, finished;
    if (!copy_out(object, 0, &header, sizeof header) || header.e_ident[EI_CLASS] != ELFCLASS64)
        return gsp_fail(self->err, GPUSPEC_ERROR_FILE, "%s is not a 64-bit object", name);
    if (header.e_machine == NVIDIA_MACHINE)
        return add_lacking(self, name, 0);
    if (!find_section(object, &header, "__nv_relfatbin", &relocatable) ||
        !find_section(object, &header, ".nv_fatbin", &finished))
        return fail_damaged(self, name, "object");
    if (relocatable.bytes || !finished.bytes)
        return read_fat_binaries(self, name, relocatable);
    const char *lack = gsp_arena_printf(
        self->arena, "%s has no relocatable device code; compile it with -dc", name);
    return add(self, (gsp_ptx_unit){name, .lack = lack});
}

static uint64_t read_decimal(const char *digits, size_t most) {
    uint64_t number = 0;
    for (size_t i = 0; i < most && gsp_is_digit(digits[i]); i++)
        number = 10 * number + (uint64_t)(digits[i] - '0');
    return number;
}

/* A name ends with a slash. One too long for the header is written there as "/OFFSET". */
static const char *name_member(extractor *self, const char *archive, const struct ar_hdr *header,
                               span long_names) {
    span name = {header->ar_name, sizeof header->ar_name};
    if (name.bytes[0] == '/') {
        uint64_t offset = read_decimal(name.bytes + 1, name.size - 1);
        name = part_of(long_names, offset, long_names.size - offset);
    }
    int length = 0;
    while ((size_t)length < name.size && name.bytes[length] != '/')
        length++;
    return gsp_arena_printf(self->arena, "%s(%.*s)", archive, length, length ? name.bytes : "");
}

static bool read_archive(extractor *self, const char *name, span archive) {
    span long_names = {0};
    for (size_t at = SARMAG; at < archive.size;) {
        struct ar_hdr header;
        span member = {0};
        if (copy_out(archive, at, &header, sizeof header) && header.ar_fmag[0] == ARFMAG[0])
            member = part_of(archive, at + sizeof header,
                             read_decimal(header.ar_size, sizeof header.ar_size));
        if (!member.bytes)
            return fail_damaged(self, name, "archive");
        if (memcmp(header.ar_name, "//", 2) == 0) {
            long_names = member;
        } else if (starts_with(member, ELFMAG)) {
            const char *member_name = name_member(self, name, &header, long_names);
            if (!gsp_arena_ok(self->arena, self->err) || !read_object(self, member_name, member))
                return false;
        }
        at += sizeof header + gsp_round_up(member.size, 2);
    }
    return true;
}

static bool read_any(extractor *self, const char *name, span input) {
    if (starts_with(input, ARMAG))
        return read_archive(self, name, input);
    if (starts_with(input, ELFMAG))
        return read_object(self, name, input);
    if (starts_with(input, GSP_FAT_BINARY_MAGIC))
        return read_fat_binaries(self, name, input);
    if (starts_with(input, "!<thin>"))
        return gsp_fail(self->err, GPUSPEC_ERROR_FILE,
                        "%s is a thin archive; make it without ar's T", name);
    size_t length = strnlen(input.bytes, input.size);
    if (!memmem(input.bytes, length, ".version", strlen(".version")))
        return gsp_fail(self->err, GPUSPEC_ERROR_FILE,
                        "%s is no fat binary, object or archive, nor PTX, which has a .version",
                        name);
    if (*input.bytes == '#')
        return gsp_fail(self->err, GPUSPEC_ERROR_FILE,
                        "%s has a # line before its .version, so no driver takes it for PTX", name);
    return add(self,
               (gsp_ptx_unit){name, .text = gsp_arena_copy(self->arena, input.bytes, length)});
}

bool gsp_ptx_extract(const char *name, const void *bytes, size_t size, unsigned architecture,
                     gsp_arena *arena, gsp_ptx_contents *contents, gpuspec_error **err) {
    extractor self = {architecture, arena, .err = err};
    span input = {bytes, size};
    name = gsp_arena_text(arena, name);
    bool read = !gsp_failed(err) && gsp_arena_ok(arena, err) && read_any(&self, name, input);
    contents->is_archive = starts_with(input, ARMAG);
    contents->count = GSP_BUFFER_COUNT(&self.units, gsp_ptx_unit);
    contents->units = gsp_arena_take(arena, &self.units);
    return read && gsp_arena_ok(arena, err);
}
