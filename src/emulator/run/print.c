/* printf in kernels. Each conversion is handed to the host's, with its argument read from the
 * packed list that the kernel made. */
#include "emulator/run/access.h"
#include "emulator/run/service.h"

#include <stdio.h>
#include <stdlib.h>

enum { FLUSH_SIZE = 1 << 20, WIDEST_FIELD = 1 << 16 };

typedef struct printer {
    const gsp_service_call *call;
    const char *format;
    uint64_t next_argument;
    unsigned argument_count;
    bool faulted;
    gsp_buffer output;
} printer;

static uint64_t take_argument(printer *self, unsigned size) {
    const gsp_service_call *call = self->call;
    gsp_touch touch = {GSP_PTX_GENERIC, gsp_round_up(self->next_argument, size), size, size,
                       .use = GSP_READ};
    const void *host =
        self->faulted ? NULL : gsp_warp_touch(call->warp, call->step, call->lane, touch);
    uint64_t bits = 0;
    if (host)
        memcpy(&bits, host, size);
    self->faulted = !host;
    self->next_argument = touch.address + size;
    self->argument_count++;
    return bits;
}

/* A width or a precision. */
static int take_number(printer *self) {
    long number = 0;
    if (*self->format == '*') {
        self->format++;
        number = (int32_t)take_argument(self, 4);
    }
    for (; gsp_is_digit(*self->format); self->format++)
        number = GSP_MIN(10 * labs(number) + (*self->format - '0'), WIDEST_FIELD);
    return (int)GSP_MAX(GSP_MIN(number, WIDEST_FIELD), -WIDEST_FIELD);
}

typedef struct conversion {
    const char *flags;
    int flag_count, width, precision;
    bool is_long;
    int short_count;
    char letter;
} conversion;

static conversion parse_conversion(printer *self) {
    conversion parsed = {self->format, (int)strspn(self->format, "-+ #0"), .precision = -1};
    self->format += parsed.flag_count;
    parsed.width = take_number(self);
    if (*self->format == '.') {
        self->format++;
        parsed.precision = take_number(self);
    }
    for (; *self->format && strchr("hlLzjt", *self->format); self->format++) {
        parsed.short_count += *self->format == 'h';
        parsed.is_long |= *self->format != 'h';
    }
    parsed.letter = *self->format;
    self->format += parsed.letter != '\0';
    return parsed;
}

/* The arguments are the width, the precision and the value. */
static void print_as(printer *self, const conversion *parsed, const char *length, ...) {
    char format[32];
    va_list values;
    (void)snprintf(format, sizeof format, "%%%.*s*.*%s%c", GSP_MIN(parsed->flag_count, 16),
                   parsed->flags, length, parsed->letter);
    va_start(values, length);
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
    gsp_buffer_vprintf(&self->output, format, values);
#pragma GCC diagnostic pop
    va_end(values);
}

static void print_string(printer *self, const conversion *parsed) {
    uint64_t address = take_argument(self, 8);
    gsp_buffer text = {0};
    size_t most = parsed->precision < 0 ? SIZE_MAX : (size_t)parsed->precision;
    if (address && !gsp_service_read_string(self->call, address, most, &text))
        self->faulted = true;
    print_as(self, parsed, "", parsed->width, parsed->precision,
             address ? gsp_buffer_text(&text) : "(null)");
    gsp_buffer_free(&text);
}

static void print_conversion(printer *self) {
    const char *start = self->format++;
    conversion parsed = parse_conversion(self);
    int width = parsed.width, precision = parsed.precision;
    bool is_integer = parsed.letter && strchr("diouxX", parsed.letter);
    if (parsed.letter == '%') {
        gsp_buffer_putc(&self->output, '%');
    } else if (parsed.letter == 's') {
        print_string(self, &parsed);
    } else if (parsed.letter == 'p') {
        print_as(self, &parsed, "", width, -1, (void *)take_argument(self, 8));
    } else if (is_integer && parsed.is_long) {
        print_as(self, &parsed, "ll", width, precision, (long long)take_argument(self, 8));
    } else if (is_integer || parsed.letter == 'c') {
        const char *length = !is_integer || !parsed.short_count ? ""
                             : parsed.short_count == 1          ? "h"
                                                                : "hh";
        print_as(self, &parsed, length, width, precision, (int)take_argument(self, 4));
    } else if (parsed.letter && strchr("fFeEgGaA", parsed.letter)) {
        uint64_t bits = take_argument(self, 8);
        double value;
        memcpy(&value, &bits, sizeof value);
        print_as(self, &parsed, "", width, precision, value);
    } else {
        gsp_buffer_append(&self->output, start, (size_t)(self->format - start));
    }
}

void gsp_grid_flush_printed(gsp_grid *grid) {
    if (grid->printed.size) {
        (void)fwrite(grid->printed.data, 1, grid->printed.size, stdout);
        (void)fflush(stdout);
    }
    gsp_buffer_free(&grid->printed);
}

bool gsp_service_print(gsp_service_call *call) {
    gsp_grid *grid = call->warp->worker->grid;
    gsp_buffer format = {0};
    printer self = {.call = call, .next_argument = call->arguments[1]};
    self.faulted =
        call->arguments[0] && !gsp_service_read_string(call, call->arguments[0], SIZE_MAX, &format);
    for (self.format = gsp_buffer_text(&format); *self.format && !self.faulted;) {
        if (*self.format == '%')
            print_conversion(&self);
        else
            gsp_buffer_putc(&self.output, *self.format++);
    }
    pthread_mutex_lock(&grid->lock);
    if (!self.faulted)
        gsp_buffer_append(&grid->printed, gsp_buffer_text(&self.output), self.output.size);
    if (grid->printed.size > FLUSH_SIZE)
        gsp_grid_flush_printed(grid);
    pthread_mutex_unlock(&grid->lock);
    /* Unlike the host's, it returns the number of arguments. */
    call->result = call->arguments[0] ? self.argument_count : UINT64_MAX;
    gsp_buffer_free(&format);
    gsp_buffer_free(&self.output);
    return !self.faulted;
}
