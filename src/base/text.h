/* Strings, growing buffers, and numbers that read and print the same under every locale. */
#ifndef SINEW_BASE_TEXT_H
#define SINEW_BASE_TEXT_H

#include "base/context.h"

#include <stdarg.h>
#include <string.h>

/* Starts zeroed. A zero byte always follows the data. */
typedef struct buffer {
    uint8_t *data;
    size_t size, capacity;
} buffer;

/* Makes room for `more` bytes, so that adding them does not move the data. */
void buffer_reserve(context *ctx, buffer *to, size_t more);
void buffer_add(context *ctx, buffer *to, const void *data, size_t size);
void buffer_add_text(context *ctx, buffer *to, const char *text);
/* Encodes a code point as UTF-8. */
void buffer_add_character(context *ctx, buffer *to, uint32_t code_point);
/* Adds the character at `text`, reading a byte that is not UTF-8 as Latin-1. Gives how many bytes it took. */
size_t buffer_add_utf8_or_latin1(context *ctx, buffer *to, const char *text, const char *end);
/* Pass fractions through text_number: %f and %g follow the locale. */
void buffer_format(context *ctx, buffer *to, const char *format, ...) PRINTF_LIKE(3, 4);
bytes buffer_bytes(const buffer *from);
const char *buffer_text(const buffer *from);

char *text_copy(context *ctx, const char *text, size_t length);
char *text_format(context *ctx, const char *format, ...) PRINTF_LIKE(2, 3);
char *text_format_list(context *ctx, const char *format, va_list arguments) PRINTF_LIKE(2, 0);
/* A copy with ? for each control character, so that a name from a file cannot steer a terminal. */
const char *text_printable(context *ctx, const char *text);

enum { NUMBER_TEXT_SIZE = 40 };
/* At most `digits` (1 to 17) significant digits, without trailing zeros. Returns `into`. */
char *number_print(char into[NUMBER_TEXT_SIZE], double value, int digits);
/* As a file for people has it: to three digits or so, and as 0 under half a thousandth. The second reads that back. */
char *number_print_short(char into[NUMBER_TEXT_SIZE], double value);
double number_as_printed(double value);
/* Four significant digits, for messages. */
const char *text_number(context *ctx, double value);
/* The same, to two decimals at most. */
const char *text_rounded(context *ctx, double value);
/* Reads a decimal such as 12, -.5 or 1e-3. Returns where it ends, or NULL if there is none. */
const char *number_parse(const char *text, const char *end, double *value);

/* The length of the well-formed UTF-8 sequence at `text`, or 0. */
size_t text_character_size(const char *text, const char *end);
/* The code point of such a sequence, whose length is `size`. */
uint32_t text_code_point(const char *text, size_t size);

static inline bytes bytes_of(const char *text)
{
    return (bytes){(const uint8_t *)text, strlen(text)};
}
static inline bool text_equal(const char *a, const char *b)
{
    return a && b && a[0] == b[0] && strcmp(a, b) == 0;
}
bool text_starts_with(const char *text, const char *start);
bool text_ends_with(const char *text, const char *ending);
/* Whether `text` holds the lower-case `word`, in any case. */
bool text_mentions(const char *text, const char *word);

/* `did you mean "x"?` if a choice is close to `word`, or else `use one of: a, b, c`. */
const char *text_suggest(context *ctx, const char *word, const char *const *choices, uint32_t count);

#endif
