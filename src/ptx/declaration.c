/* Variables, parameters and their initialisers. */
#include "ptx/grammar.h"

enum { MOST_DIMENSIONS = 16, MOST_IMPLIED_MIB = 64, LARGEST_VARIABLE_TIB = 64 };

typedef struct initializer {
    gsp_lexer *lexer;
    const gsp_ptx_type *type;
    size_t extents[MOST_DIMENSIONS + 1]; /* a vector is the last dimension; 0 is unknown */
    size_t strides[MOST_DIMENSIONS + 1];
    size_t dimensions;
    gsp_buffer bytes, relocations;
} initializer;

gsp_ptx_linkage gsp_ptx_parse_linkage(gsp_lexer *lexer) {
    if (gsp_lexer_accept(lexer, ".visible"))
        return GSP_PTX_VISIBLE;
    if (gsp_lexer_accept(lexer, ".weak") || gsp_lexer_accept(lexer, ".common"))
        return GSP_PTX_WEAK;
    return gsp_lexer_accept(lexer, ".extern") ? GSP_PTX_EXTERN : GSP_PTX_INTERNAL;
}

static gsp_ptx_space space_here(const gsp_lexer *lexer) {
    if (lexer->token.kind != GSP_TOKEN_DOTTED)
        return GSP_PTX_GENERIC;
    const char *name = lexer->token.text + 1, *colon = memchr(name, ':', lexer->token.length - 1);
    return gsp_ptx_space_find(name, colon ? (size_t)(colon - name) : lexer->token.length - 1);
}

bool gsp_ptx_at_declaration(const gsp_lexer *lexer) {
    return space_here(lexer) != GSP_PTX_GENERIC;
}

static size_t parse_alignment(gsp_lexer *lexer) {
    unsigned alignment = gsp_ptx_parse_unsigned(lexer);
    if (!alignment || (alignment & (alignment - 1)))
        gsp_lexer_fail(lexer, "the alignment %u is not a power of two", alignment);
    return alignment;
}

static void parse_attributes(gsp_lexer *lexer, gsp_ptx_variable *variable) {
    gsp_lexer_expect(lexer, "(");
    do {
        variable->is_managed |= gsp_token_is(gsp_lexer_take(lexer), ".managed");
        if (gsp_lexer_at(lexer, "("))
            gsp_lexer_skip_group(lexer, "(", ")");
    } while (gsp_lexer_accept(lexer, ","));
    gsp_lexer_expect(lexer, ")");
}

static void parse_qualifier(gsp_lexer *lexer, gsp_ptx_variable *variable) {
    gsp_token token = lexer->token;
    const gsp_ptx_type *type = gsp_ptx_type_find(token.text + 1, token.length - 1);
    if (gsp_lexer_accept(lexer, ".align")) {
        /* After .ptr, the alignment and the space are those of what is pointed at. */
        size_t alignment = parse_alignment(lexer);
        variable->alignment = variable->is_pointer ? variable->alignment : alignment;
    } else if (gsp_lexer_accept(lexer, ".ptr")) {
        variable->is_pointer = true;
        if (gsp_ptx_at_declaration(lexer))
            gsp_lexer_take(lexer);
    } else if (gsp_lexer_accept(lexer, ".attribute")) {
        parse_attributes(lexer, variable);
    } else if (gsp_lexer_accept(lexer, ".v2") || gsp_lexer_accept(lexer, ".v4") ||
               gsp_lexer_accept(lexer, ".v8")) {
        variable->vector = (unsigned)(token.text[2] - '0');
    } else if (type && (!variable->type || variable->is_pointer)) {
        variable->type = variable->type ? variable->type : type;
        gsp_lexer_take(lexer);
    } else {
        gsp_lexer_fail_expected(lexer, variable->type ? "a name" : "a type");
    }
}

/* Everything before the name. */
static bool parse_qualifiers(gsp_lexer *lexer, gsp_ptx_variable *variable) {
    *variable =
        (gsp_ptx_variable){.place = lexer->token.place, .space = space_here(lexer), .vector = 1};
    if (variable->space == GSP_PTX_GENERIC)
        gsp_lexer_fail_expected(lexer, "a state space");
    gsp_lexer_take(lexer);
    while (lexer->token.kind == GSP_TOKEN_DOTTED)
        parse_qualifier(lexer, variable);
    if (!variable->type) {
        gsp_lexer_fail_expected(lexer, "a type");
        return false;
    }
    size_t natural = (size_t)variable->type->size * variable->vector;
    variable->alignment = GSP_MAX(variable->alignment, natural);
    return true;
}

static size_t scaled(gsp_lexer *lexer, size_t size, size_t count) {
    if (!__builtin_mul_overflow(size, count, &size) && size <= (size_t)LARGEST_VARIABLE_TIB << 40)
        return size;
    gsp_lexer_fail(lexer, "this variable is too large: the limit is %d TiB", LARGEST_VARIABLE_TIB);
    return 0;
}

/* Short rows are filled with zeros, so a few characters could ask for any amount of memory. */
static void put_element(initializer *self, size_t offset, uint64_t bits) {
    size_t end = offset + self->type->size, had = self->bytes.size;
    if (self->lexer->error || self->bytes.failed)
        return;
    if ((self->lexer->implied_zeros += offset - had) > MOST_IMPLIED_MIB << 20) {
        gsp_lexer_fail(self->lexer, "the gaps in initialisers pass the limit of %d MiB",
                       MOST_IMPLIED_MIB);
        return;
    }
    char *added = gsp_buffer_extend(&self->bytes, end - had);
    if (!added)
        return;
    memset(added, 0, end - had);
    for (size_t i = 0; i < GSP_MIN(self->type->size, sizeof bits); i++)
        self->bytes.data[offset + i] = (char)(bits >> (8 * i));
}

static void parse_address(initializer *self, size_t offset, unsigned size, unsigned shift) {
    gsp_lexer *lexer = self->lexer;
    gsp_ptx_relocation address = {
        .symbol = gsp_lexer_name(lexer), .offset = offset, .size = size, .shift = shift};
    if (gsp_equal(address.symbol, "generic") && gsp_lexer_accept(lexer, "(")) {
        address.generic = true;
        address.symbol = gsp_lexer_name(lexer);
        gsp_lexer_expect(lexer, ")");
    }
    address.addend = gsp_ptx_parse_offset(lexer);
    gsp_buffer_append(&self->relocations, &address, sizeof address);
}

/* A constant, an address, or one byte of either, written `0xFF00(...)`. */
static void parse_element(initializer *self, size_t offset) {
    gsp_lexer *lexer = self->lexer;
    gsp_ptx_constant value = {0};
    if (gsp_ptx_at_expression(lexer))
        value = gsp_ptx_parse_expression(lexer);
    else
        parse_address(self, offset, GSP_MIN(self->type->size, 8), 0);
    if (value.bits && gsp_lexer_accept(lexer, "(")) {
        unsigned shift = (unsigned)__builtin_ctzll(value.bits);
        value.bits = 0;
        if (gsp_ptx_at_expression(lexer))
            value.bits = (gsp_ptx_parse_expression(lexer).bits >> shift) & 0xff;
        else
            parse_address(self, offset, 1, shift);
        gsp_lexer_expect(lexer, ")");
    }
    put_element(self, offset, gsp_ptx_constant_bits(value, self->type->kind, self->type->size));
}

/* Returns the number of items in the outermost braces. */
static size_t parse_items(initializer *self, size_t dimension, size_t offset) {
    if (dimension == self->dimensions) {
        parse_element(self, offset);
        return 1;
    }
    size_t count = 0;
    gsp_lexer_expect(self->lexer, "{");
    if (gsp_lexer_accept(self->lexer, "}"))
        return 0;
    do {
        if (count && count == self->extents[dimension])
            gsp_lexer_fail(self->lexer, "the initialiser has more than %zu elements", count);
        else
            parse_items(self, dimension + 1,
                        offset + scaled(self->lexer, self->strides[dimension], count++));
    } while (gsp_lexer_accept(self->lexer, ","));
    gsp_lexer_expect(self->lexer, "}");
    return count;
}

static void parse_dimensions(initializer *self, gsp_ptx_variable *variable) {
    gsp_lexer *lexer = self->lexer;
    while (self->dimensions < MOST_DIMENSIONS && gsp_lexer_accept(lexer, "[")) {
        size_t extent = gsp_lexer_at(lexer, "]") ? 0 : gsp_ptx_parse_expression(lexer).bits;
        if (!extent && self->dimensions)
            gsp_lexer_fail(lexer, "only an array's first dimension can be left open");
        self->extents[self->dimensions++] = extent;
        variable->is_array = true;
        gsp_lexer_expect(lexer, "]");
    }
    if (gsp_lexer_at(lexer, "["))
        gsp_lexer_fail(lexer, "an array can have at most %d dimensions", MOST_DIMENSIONS);
    if (variable->vector > 1)
        self->extents[self->dimensions++] = variable->vector;
    variable->size = variable->type->size;
    for (size_t i = self->dimensions; i-- > 0;) {
        self->strides[i] = variable->size;
        variable->size = scaled(lexer, variable->size, self->extents[i]);
    }
}

/* The name and all that follows it. */
static void parse_declarator(gsp_lexer *lexer, gsp_ptx_variable *variable) {
    initializer self = {.lexer = lexer, .type = variable->type};
    variable->name = gsp_lexer_name(lexer);
    if (gsp_lexer_accept(lexer, "<")) {
        variable->range = gsp_ptx_parse_unsigned(lexer);
        gsp_lexer_expect(lexer, ">");
    }
    parse_dimensions(&self, variable);
    variable->has_initializer = gsp_lexer_accept(lexer, "=");
    if (!variable->has_initializer)
        return;
    if (variable->type->kind == GSP_PTX_OPAQUE) {
        gsp_lexer_skip_group(lexer, "{", "}");
        return;
    }
    size_t count = parse_items(&self, 0, 0);
    if (!variable->size)
        variable->size = scaled(lexer, self.strides[0], count);
    variable->initial_bytes = gsp_lexer_keep(lexer, &self.bytes, 1, &variable->initial_size);
    variable->relocations = gsp_lexer_keep(lexer, &self.relocations, sizeof(gsp_ptx_relocation),
                                           &variable->relocation_count);
}

void gsp_ptx_parse_variables(gsp_lexer *lexer, gsp_ptx_linkage linkage, gsp_buffer *variables) {
    gsp_ptx_variable common;
    if (!parse_qualifiers(lexer, &common))
        return;
    common.linkage = linkage;
    do {
        gsp_ptx_variable variable = common;
        parse_declarator(lexer, &variable);
        gsp_buffer_append(variables, &variable, sizeof variable);
    } while (gsp_lexer_accept(lexer, ","));
    gsp_lexer_expect(lexer, ";");
    if (variables->failed)
        gsp_lexer_fail_memory(lexer);
}

const gsp_ptx_variable *gsp_ptx_parse_parameters(gsp_lexer *lexer, size_t *count) {
    gsp_buffer parameters = {0};
    if (gsp_lexer_accept(lexer, "(") && !gsp_lexer_accept(lexer, ")")) {
        do {
            gsp_ptx_variable parameter;
            if (!parse_qualifiers(lexer, &parameter))
                break;
            parse_declarator(lexer, &parameter);
            if (parameter.space != GSP_PTX_PARAM && parameter.space != GSP_PTX_REG)
                gsp_lexer_fail(lexer, "the parameter %s must be .param or .reg", parameter.name);
            gsp_buffer_append(&parameters, &parameter, sizeof parameter);
        } while (gsp_lexer_accept(lexer, ","));
        gsp_lexer_expect(lexer, ")");
    }
    return gsp_lexer_keep(lexer, &parameters, sizeof(gsp_ptx_variable), count);
}

static gsp_ptx_position parse_position(gsp_lexer *lexer) {
    gsp_ptx_position position;
    position.file = gsp_ptx_parse_unsigned(lexer);
    position.line = gsp_ptx_parse_unsigned(lexer);
    position.column = gsp_ptx_parse_unsigned(lexer);
    return position;
}

void gsp_ptx_parse_loc(gsp_lexer *lexer, gsp_ptx_position *position, gsp_ptx_position *inlined_at) {
    *position = parse_position(lexer);
    *inlined_at = (gsp_ptx_position){0};
    while (gsp_lexer_accept(lexer, ",")) {
        if (gsp_lexer_accept(lexer, "inlined_at")) {
            *inlined_at = parse_position(lexer);
        } else {
            gsp_lexer_expect(lexer, "function_name");
            gsp_lexer_take(lexer);
            gsp_ptx_parse_offset(lexer);
        }
    }
}
